"""A competition's folder: one SQLite file, and its logs. Every change is one transaction."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fuzbai_app.competition import schema
from fuzbai_app.competition.model import (
    MAX_TEAMS,
    Competition,
    CompetitionGame,
    Entrant,
    Format,
    GameState,
    KnockoutRound,
    Reason,
    TeamStatus,
)
from fuzbai_app.runtime.closing import Closable
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import replacing
from fuzbai_app.runtime.locations import locate, reference, without_folders
from fuzbai_app.runtime.names import plain

FILE = "competition.sqlite"
_MAX_GAME_ROWS = 100_000  # far above the 4,032 games of 64 teams
_Row = tuple[Any, ...]


def _team_row(team: Entrant, folder: Path) -> _Row:
    agent = reference(Path(team.agent), folder) if Path(team.agent).is_absolute() else team.agent
    return team.id, team.name, agent, team.port, team.standing


def _team(row: _Row, folder: Path) -> Entrant:
    number, name, agent, port, standing = row
    return Entrant(number, plain(str(name)), locate(str(agent), folder), port, TeamStatus(standing))


def _game_row(game: CompetitionGame) -> _Row:
    tie, state, reason = game.tie.value, game.state.value, game.reason.value
    error = without_folders(game.error)
    return game.red, game.blue, tie, state, *(game.score or (None, None)), game.log, reason, error, game.attempt


def _game(row: _Row) -> CompetitionGame:
    red, blue, tie, state, red_goals, blue_goals, log, reason, error, attempt = row
    score = None if red_goals is None else (int(red_goals), int(blue_goals))
    return CompetitionGame(
        red, blue, KnockoutRound(tie), GameState(state), score, Path(log).name, Reason(reason), str(error), attempt
    )


def create(folder: Path, format_: Format, teams: list[Entrant]) -> None:
    if (folder / FILE).exists():
        raise FuzbaiError(f"{folder} already holds a competition. Choose another folder.")
    with replacing(folder / FILE) as scratch, closing(sqlite3.connect(":memory:")) as database:
        database.executescript(schema.CREATE)
        with database:
            database.execute("INSERT INTO format VALUES (?)", [json.dumps(asdict(format_))])
            database.executemany(schema.PUT_TEAM, [_team_row(team, folder) for team in teams])
        scratch.write_bytes(database.serialize())


class Store(Closable):
    """Several processes may have it open: a window, its runner, and commands."""

    def __init__(self, folder: Path) -> None:
        self.folder = (folder.parent if folder.name == FILE else folder).absolute()
        self.logs, self._path = self.folder / "logs", self.folder / FILE
        if not self._path.is_file():
            raise FuzbaiError(f"{folder} holds no competition: it has no {FILE}.")
        self._seen: tuple[int, int] | None = None
        with self._errors_explained():
            self._database = sqlite3.connect(self._path, timeout=10, isolation_level=None)
            application, version = (schema.pragma(self._database, name) for name in ("application_id", "user_version"))
        if application != schema.APPLICATION_ID:
            raise FuzbaiError(f"{self._path} is not a FuzbAI competition.")
        if version > schema.VERSION:
            raise FuzbaiError(f"{self._path} is of the newer version {version}. Update FuzbAI to open it.")
        self.read()

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            yield
        except FuzbaiError:
            raise
        except (sqlite3.Error, ValueError, TypeError, KeyError) as error:
            raise FuzbaiError(f"Cannot use {self._path}: {error}.") from None

    def read(self) -> Competition:
        """Returns the same object for as long as nothing changes."""
        with self._errors_explained():
            if (version := (schema.pragma(self._database, "data_version"), self._database.total_changes)) != self._seen:
                self._competition, self._seen = self._load(), version
        return self._competition

    def _load(self) -> Competition:
        self._database.execute("SAVEPOINT reading")  # so that no change falls between the tables
        try:
            with schema.migrated(self._database) as database:
                format_ = Format(**json.loads(database.execute("SELECT json FROM format").fetchone()[0]))
                rows = database.execute("SELECT * FROM teams ORDER BY id LIMIT ?", [MAX_TEAMS])
                teams = [_team(row, self.folder) for row in rows]
                games = map(_game, database.execute("SELECT * FROM games LIMIT ?", [_MAX_GAME_ROWS]))
                return Competition(format_, {team.id: team for team in teams}, {game.key: game for game in games})
        finally:
            self._database.execute("RELEASE reading")

    @contextmanager
    def changing(self) -> Iterator[Competition]:
        """Yields the competition as it stands. Nobody else changes it within the block."""
        with self._errors_explained(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            try:
                schema.migrate(self._database)
                yield self.read()
            finally:
                self._seen = None

    def put_team(self, team: Entrant) -> None:
        self._database.execute(schema.PUT_TEAM, _team_row(team, self.folder))

    def files(self) -> list[Path]:
        """Lists the competition's database, its teams' agent files and its logs."""
        return [self._path, *(Path(team.agent) for team in self.read().teams.values()), *self.logs.glob("*.h5")]

    def put_game(self, game: CompetitionGame) -> None:
        self._database.execute(schema.PUT_GAME, _game_row(game))

    @contextmanager
    def sole_runner(self) -> Iterator[None]:
        """The system drops the lock with its process, so a kill leaves none behind."""
        with self._errors_explained():
            lock = sqlite3.connect(self.folder / ".running", timeout=2, isolation_level=None)
        try:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                raise FuzbaiError(f"{self.folder} is already being run by another window or command.") from None
            yield
        finally:
            lock.close()
