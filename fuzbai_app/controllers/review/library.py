"""What the library says of each log."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.drills.catalogue import title_of
from fuzbai_app.recording.library import Entry
from fuzbai_app.recording.log import Header
from fuzbai_app.recording.players import participants
from fuzbai_app.runtime.wording import clock_text, counted

COLUMNS = ("Date", "Red", "Score", "Blue", "Length", "Table", "Source", "Size", "State")


class Cell(NamedTuple):
    text: str
    order: str | float  # what it sorts by


def cells(entry: Entry) -> list[Cell]:
    header, size = entry.header, Cell(_megabytes(entry.size), entry.size)
    if header is None or entry.table is None:
        blank, fault = _words(""), _words(entry.fault.replace(str(entry.path), "This file"))
        return [blank, _words(entry.path.name), blank, blank, Cell("", 0.0), blank, blank, size, fault]
    return [
        Cell(header.date, header.started_at),
        _words(header.titles[Team.RED]),
        _words(_result(entry)),
        _words(header.titles[Team.BLUE]),
        Cell(clock_text(entry.played), entry.played),
        _words(entry.table.name),
        _words(header.source),
        size,
        _words(_state(entry)),
    ]


def totals_line(entries: Sequence[Entry], folder: Path) -> str:
    return f"{counted(len(entries), 'log')}, {_megabytes(sum(entry.size for entry in entries))}, in {folder}"


def likely_player(selected: Sequence[Header], played: Sequence[Header]) -> str:
    """Whose page is wanted: a person before an agent, and from the selection before the latest game. Or empty."""
    latest = sorted((header for header in played if not header.drill), key=lambda header: header.started_at)
    for header in selected or latest[::-1]:
        if header.human_teams:
            return next(player.name for player in participants(header) if header.is_person(player.team))
    return participants(selected[0])[0].name if selected else ""


def _words(text: str) -> Cell:
    return Cell(text, text.casefold())


def _result(entry: Entry) -> str:
    if entry.games:
        return counted(len(entry.games), "game")
    return "{} : {}".format(*entry.score) if entry.score else "–"


def _megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"


def _state(entry: Entry) -> str:
    if entry.recording:
        return "Recording"
    if entry.header and entry.header.drill:
        return f"Drill: {title_of(entry.header.drill).lower()}"
    if entry.abandoned:
        return "Abandoned" if entry.finished else "Interrupted, so abandoned"
    return "" if entry.finished else "Interrupted"
