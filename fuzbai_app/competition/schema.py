"""The tables of a competition's file, and the migration of an older file to them."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

VERSION = 3  # version 2 named agent files by their whole paths, which are still read
APPLICATION_ID = 0x465A4149  # FZAI
_GAMES = """CREATE TABLE games (red INTEGER NOT NULL, blue INTEGER NOT NULL, tie TEXT NOT NULL, state TEXT NOT NULL,
    red_goals INTEGER, blue_goals INTEGER, log TEXT NOT NULL, reason TEXT NOT NULL, error TEXT NOT NULL,
    attempt INTEGER NOT NULL, PRIMARY KEY (tie, red, blue))"""
CREATE = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE format (json TEXT NOT NULL);
CREATE TABLE teams (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, port INTEGER UNIQUE,
    standing TEXT NOT NULL);
{_GAMES};
"""
PUT_TEAM = "INSERT OR REPLACE INTO teams VALUES (?, ?, ?, ?, ?)"
PUT_GAME = "INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"

# Version 1 stored the screen's words. These are the codes for them.
_STANDINGS = {"withdrawn in the qualification": "struck", "withdrawn in the knock-out": "retired"}
_STATES = {"to play": "pending", "to play, without waiting": "forced"}
_REASONS = {"": "", "entered by hand": "by_hand", "The table's process stopped unexpectedly.": "table_stopped"}


def pragma(database: sqlite3.Connection, name: str) -> int:
    return int(database.execute(f"PRAGMA {name}").fetchone()[0])


def migrate(database: sqlite3.Connection) -> None:
    """Brings it to today's version. A failed game stays failed, since version 1 doesn't say whose fault it was."""
    if (version := pragma(database, "user_version")) < VERSION:
        database.execute(f"PRAGMA user_version = {VERSION}")
    if version > 1:
        return
    database.executemany("UPDATE teams SET standing = ? WHERE standing = ?", [(b, a) for a, b in _STANDINGS.items()])
    games = database.execute("SELECT * FROM games").fetchall()
    for statement in ("DROP TABLE games", _GAMES):
        database.execute(statement)
    for red, blue, round_name, state, red_goals, blue_goals, log, note, attempt in games:
        tie = str(round_name).lower().replace(" ", "_").replace("-", "_")
        reason, error = (_REASONS[note], "") if note in _REASONS else ("error", note)
        state = _STATES.get(state, state)
        database.execute(PUT_GAME, (red, blue, tie, state, red_goals, blue_goals, log, reason, error, attempt))


@contextmanager
def migrated(database: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """Yields the database for reading. An older file is migrated in memory, so it may be read-only."""
    if pragma(database, "user_version") >= VERSION:
        yield database
        return
    with closing(sqlite3.connect(":memory:")) as copy:
        copy.deserialize(database.serialize())
        migrate(copy)
        yield copy
