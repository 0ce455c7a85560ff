"""A competition's folder: one SQLite file, and its logs. Every change is one transaction."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Self

from fuzbai_app.competition import version1
from fuzbai_app.competition.model import (
    MAX_TEAMS,
    Competition,
    CompetitionGame,
    Entrant,
    Format,
    GameState,
    KnockoutRound,
    Reason,
    Standing,
)
from fuzbai_app.competition.version1 import Row
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import replacing
from fuzbai_app.runtime.names import plain

FILE = "competition.sqlite"
VERSION = 2
_APPLICATION = 0x465A4149  # FZAI
_GAMES = """CREATE TABLE games (red INTEGER NOT NULL, blue INTEGER NOT NULL, tie TEXT NOT NULL, state TEXT NOT NULL,
    red_goals INTEGER, blue_goals INTEGER, log TEXT NOT NULL, reason TEXT NOT NULL, error TEXT NOT NULL,
    attempt INTEGER NOT NULL, PRIMARY KEY (tie, red, blue))"""
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
CREATE TABLE format (json TEXT NOT NULL);
CREATE TABLE teams (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, port INTEGER UNIQUE,
    standing TEXT NOT NULL);
{_GAMES};
"""
_PUT_TEAM = "INSERT OR REPLACE INTO teams VALUES (?, ?, ?, ?, ?)"
_PUT_GAME = "INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"


def _team_row(team: Entrant) -> Row:
    return team.id, team.name, team.agent, team.port, team.standing.value


def _team(row: Row) -> Entrant:
    number, name, agent, port, standing = row
    return Entrant(number, plain(str(name)), str(agent), port, Standing(standing))


def _game_row(game: CompetitionGame) -> Row:
    goals = game.score or (None, None)
    return (
        game.red,
        game.blue,
        game.tie.value,
        game.state.value,
        *goals,
        game.log,
        game.reason.value,
        game.error,
        game.attempt,
    )


def _game(row: Row) -> CompetitionGame:
    red, blue, tie, state, red_goals, blue_goals, log, reason, error, attempt = row
    score = None if red_goals is None else (int(red_goals), int(blue_goals))
    return CompetitionGame(
        red, blue, KnockoutRound(tie), GameState(state), score, Path(log).name, Reason(reason), str(error), attempt
    )


def create(folder: Path, format_: Format, teams: list[Entrant]) -> None:
    if (folder / FILE).exists():
        raise FuzbaiError(f"{folder} already holds a competition. Choose another folder.")
    with replacing(folder / FILE) as scratch:
        database = sqlite3.connect(":memory:")
        database.executescript(_SCHEMA)
        with database:
            database.execute("INSERT INTO format VALUES (?)", [json.dumps(asdict(format_))])
            database.executemany(_PUT_TEAM, map(_team_row, teams))
        scratch.write_bytes(database.serialize())
        database.close()


class Store:
    """Several processes may have it open: a window, its runner, and commands."""

    def __init__(self, folder: Path) -> None:
        self.folder = (folder.parent if folder.name == FILE else folder).absolute()
        self.logs, self._path = self.folder / "logs", self.folder / FILE
        if not self._path.is_file():
            raise FuzbaiError(f"{folder} holds no competition: it has no {FILE}.")
        self._seen: tuple[int, int] | None = None
        with self._explained():
            self._database = sqlite3.connect(self._path, timeout=10, isolation_level=None)
            application, version = (self._pragma(name) for name in ("application_id", "user_version"))
        if application != _APPLICATION:
            raise FuzbaiError(f"{self._path} is not a FuzbAI competition.")
        if version > VERSION:
            raise FuzbaiError(
                f"{self._path} is of the newer version {version}, and this FuzbAI reads {VERSION}. Update FuzbAI."
            )
        self.read()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def _pragma(self, name: str) -> int:
        return int(self._database.execute(f"PRAGMA {name}").fetchone()[0])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except FuzbaiError:
            raise
        except (sqlite3.Error, ValueError, TypeError, KeyError) as error:
            raise FuzbaiError(f"Cannot use {self._path}: {error}.") from None

    def read(self) -> Competition:
        """The same object for as long as nothing changes."""
        with self._explained():
            if (version := (self._pragma("data_version"), self._database.total_changes)) != self._seen:
                self._competition, self._seen = self._load(), version
        return self._competition

    def _load(self) -> Competition:
        self._database.execute("SAVEPOINT reading")  # so that no change falls between the tables
        try:
            team_rows, game_rows = self._rows()
            format_ = Format(**json.loads(self._database.execute("SELECT json FROM format").fetchone()[0]))
        finally:
            self._database.execute("RELEASE reading")
        teams, games = map(_team, team_rows), map(_game, game_rows)
        return Competition(format_, {team.id: team for team in teams}, {game.key: game for game in games})

    def _rows(self) -> tuple[list[Row], list[Row]]:
        """The teams and the games, as today's version holds them."""
        teams = self._database.execute("SELECT * FROM teams ORDER BY id LIMIT ?", [MAX_TEAMS]).fetchall()
        games = self._database.execute("SELECT * FROM games LIMIT 100000").fetchall()
        if self._pragma("user_version") == 1:
            return list(map(version1.team_row, teams)), list(map(version1.game_row, games))
        return teams, games

    def _migrate(self) -> None:
        """Part of the first change, so that merely reading an old file leaves it as it is."""
        teams, games = self._rows()
        for statement in ("DROP TABLE games", _GAMES, f"PRAGMA user_version = {VERSION}"):
            self._database.execute(statement)
        self._database.executemany(_PUT_TEAM, teams)
        self._database.executemany(_PUT_GAME, games)

    @contextmanager
    def changing(self) -> Iterator[Competition]:
        """Yields the competition as it stands. Nobody else changes it within the block."""
        with self._explained(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            try:
                if self._pragma("user_version") < VERSION:
                    self._migrate()
                yield self.read()
            finally:
                self._seen = None

    def put_team(self, team: Entrant) -> None:
        self._database.execute(_PUT_TEAM, _team_row(team))

    def files(self) -> list[Path]:
        """Its database, its teams' agent files and its logs."""
        return [self._path, *(Path(team.agent) for team in self.read().teams.values()), *self.logs.glob("*.h5")]

    def put_game(self, game: CompetitionGame) -> None:
        self._database.execute(_PUT_GAME, _game_row(game))

    @contextmanager
    def sole_runner(self) -> Iterator[None]:
        """The system drops the lock with its process, so a kill leaves none behind."""
        with self._explained():
            lock = sqlite3.connect(self.folder / ".running", timeout=2, isolation_level=None)
        try:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                raise FuzbaiError(
                    f"The competition in {self.folder} is already being run by another window or command."
                ) from None
            yield
        finally:
            lock.close()
