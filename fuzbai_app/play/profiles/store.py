"""All profiles, in one SQLite file. Each change is a transaction of its own."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from fuzbai_app.play.profiles.rating import FIRST_RATING, Rating, rated
from fuzbai_app.recording.log import now
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.folders import data_folder
from fuzbai_app.runtime.names import name_key

VERSION = 1
_LONGEST_WAIT = 3.0  # s for another window's write
# The column `doubt` holds a rating's uncertainty.
_SCHEMA = (
    """CREATE TABLE games (profile TEXT NOT NULL, name TEXT NOT NULL, ended_at TEXT NOT NULL, opponent TEXT NOT NULL,
    opponent_rating REAL NOT NULL, scored INTEGER NOT NULL, conceded INTEGER NOT NULL, weight REAL NOT NULL,
    speed REAL NOT NULL, assist TEXT NOT NULL, log TEXT NOT NULL, points REAL NOT NULL, doubt REAL NOT NULL)""",
    """CREATE TABLE rounds (profile TEXT NOT NULL, name TEXT NOT NULL, ended_at TEXT NOT NULL, drill TEXT NOT NULL,
    score INTEGER NOT NULL, attempts INTEGER NOT NULL, counts INTEGER NOT NULL, log TEXT NOT NULL)""",
    "CREATE INDEX games_of ON games (profile)",
    "CREATE INDEX rounds_of ON rounds (profile)",
    f"PRAGMA user_version = {VERSION}",
)
_LATEST = "SELECT points, doubt FROM games WHERE profile = ? ORDER BY rowid DESC LIMIT 1"


class RatedGame(NamedTuple):
    """This is a finished game, from one person's side."""

    opponent: str  # a name from the roster
    opponent_rating: float  # as this game met it, after allowing for speed and assist
    scored: int
    conceded: int
    weight: float = 1.0  # the share of a whole game that it counts as
    speed: float = 1.0
    assist: str = ""
    log: str = ""


class PlayedGame(NamedTuple):
    when: str
    result: RatedGame
    rating: Rating  # after it


class DrillResult(NamedTuple):
    when: str
    drill: str
    score: int
    attempts: int
    counts: bool  # toward the best
    log: str


class WinRecord(NamedTuple):
    won: int = 0
    drawn: int = 0
    lost: int = 0


def _rate_anew(database: sqlite3.Connection, key: str) -> None:
    query = "SELECT rowid, opponent_rating, scored - conceded, weight FROM games WHERE profile = ? ORDER BY rowid"
    rating = FIRST_RATING
    for row, *game in database.execute(query, [key]).fetchall():
        rating = rated(rating, *game)
        database.execute("UPDATE games SET points = ?, doubt = ? WHERE rowid = ?", [*rating, row])


class Profiles:
    """Holds nothing in memory, so that windows see each other's games."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "profiles.sqlite"

    def names(self) -> list[str]:
        """Lists the names as they were last spelt, the latest first."""
        both = "SELECT profile, name, ended_at FROM games UNION ALL SELECT profile, name, ended_at FROM rounds"
        rows = self._read(f"SELECT name, max(ended_at) FROM ({both}) GROUP BY profile ORDER BY 2 DESC")
        return [name for name, _ in rows]

    def games(self, name: str) -> list[PlayedGame]:
        """Lists the player's games, the oldest first."""
        columns = f"ended_at, {', '.join(RatedGame._fields)}, points, doubt"
        rows = self._read(f"SELECT {columns} FROM games WHERE profile = ? ORDER BY rowid", name_key(name))
        return [PlayedGame(row[0], RatedGame(*row[1:-2]), Rating(*row[-2:])) for row in rows]

    def rating(self, name: str) -> Rating | None:
        rows = self._read(_LATEST, name_key(name))
        return Rating(*rows[0]) if rows else None

    def records(self, name: str) -> dict[str, WinRecord]:
        """Counts the wins, draws and losses against each opponent."""
        sums = "sum(scored > conceded), sum(scored = conceded), sum(scored < conceded)"
        rows = self._read(f"SELECT opponent, {sums} FROM games WHERE profile = ? GROUP BY opponent", name_key(name))
        return {opponent: WinRecord(*counts) for opponent, *counts in rows}

    def add_game(self, name: str, result: RatedGame) -> tuple[Rating, Rating]:
        """Stores a game, and returns the rating before and after it."""
        key = name_key(name)
        with self._writing() as database:
            latest = database.execute(_LATEST, [key]).fetchone()
            before = Rating(*latest) if latest else FIRST_RATING
            after = rated(before, result.opponent_rating, result.scored - result.conceded, result.weight)
            row = key, name, now(), *result, *after
            database.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        return before, after

    def rename(self, old: str, new: str) -> list[Path]:
        """Gives all of one name's results to another, and returns their logs. Two histories are rated anew, as one."""
        old_key, key = name_key(old), name_key(new)
        with self._writing() as database:
            merges = database.execute(_LATEST, [key]).fetchone()
            logs = []
            for table in ("games", "rounds"):
                logs += database.execute(f"SELECT log FROM {table} WHERE profile = ?", [old_key]).fetchall()
                database.execute(f"UPDATE {table} SET profile = ?, name = ? WHERE profile = ?", [key, new, old_key])
            if merges:
                _rate_anew(database, key)
        return [Path(log) for (log,) in logs if log]

    def rounds(self, name: str) -> list[DrillResult]:
        """Lists the rounds of drills, the oldest first."""
        query = "SELECT ended_at, drill, score, attempts, counts, log FROM rounds WHERE profile = ? ORDER BY rowid"
        rows = self._read(query, name_key(name))
        return [DrillResult(when, drill, score, of, bool(counts), log) for when, drill, score, of, counts, log in rows]

    def best(self, name: str, drill: str) -> int | None:
        return max((each.score for each in self.rounds(name) if each.drill == drill and each.counts), default=None)

    def add_round(
        self, name: str, drill: str, score: int, attempts: int, counts: bool = True, log: Path | None = None
    ) -> None:
        with self._writing() as database:
            row = name_key(name), name, now(), drill, score, attempts, counts, str(log or "")
            database.execute("INSERT INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=_LONGEST_WAIT, isolation_level=None)) as database:
                yield database
        except (sqlite3.Error, OSError, UnicodeError) as error:
            raise FuzbaiError(f"Cannot use the profiles in {self.path}: {error}.") from None

    def _has_tables(self, database: sqlite3.Connection) -> bool:
        version: int = database.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise FuzbaiError(f"{self.path} is of the newer version {version}. Update FuzbAI to use your profiles.")
        return version > 0

    def _read(self, query: str, *values: object) -> list[Any]:
        if not os.path.exists(self.path):
            return []
        with self._opened() as database:
            return database.execute(query, values).fetchall() if self._has_tables(database) else []

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._opened() as database:
            database.execute("BEGIN IMMEDIATE")  # so that no other window's game falls between reading and writing
            if not self._has_tables(database):
                for statement in _SCHEMA:
                    database.execute(statement)
            yield database
            database.execute("COMMIT")
