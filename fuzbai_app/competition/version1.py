"""The rows of a version 1 file, which held the screen's words, as those of today."""

from typing import Any

Row = tuple[Any, ...]

_STANDINGS = {"in": "in", "withdrawn in the qualification": "struck", "withdrawn in the knock-out": "retired"}
_STATES = {
    "to play": "pending",
    "to play, without waiting": "forced",
    "finished": "finished",
    "void": "void",
    "failed": "failed",
}
_ROUNDS = {
    "": "",
    "Last 16": "last_16",
    "Quarter-final": "quarter_final",
    "Semi-final": "semi_final",
    "Third place": "third_place",
    "Final": "final",
}
_REASONS = {"": "", "entered by hand": "by_hand", "The table's process stopped unexpectedly.": "table_stopped"}


def team_row(row: Row) -> Row:
    *same, standing = row
    return *same, _STANDINGS[standing]


def game_row(row: Row) -> Row:
    """A failed game stays failed, since the file doesn't say whose fault it was."""
    red, blue, tie, state, red_goals, blue_goals, log, note, attempt = row
    reason, error = (_REASONS[note], "") if note in _REASONS else ("error", note)
    return red, blue, _ROUNDS[tie], _STATES[state], red_goals, blue_goals, log, reason, error, attempt
