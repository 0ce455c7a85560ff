"""What the page's process is told, and what it answers."""

from dataclasses import dataclass

from fuzbai_app.competition.model import Competition
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table

MAX_VIEWERS = 100


@dataclass(frozen=True)
class ShownTable:
    """All that is shown of one table. It is whole each time, so any may be dropped."""

    title: str  # also tells it from the other tables
    names: tuple[str, str]
    table: Table
    stamp: float  # the frame's perf_counter, which all processes share
    frame: Frame
    board: Scoreboard
    calls: tuple[Event, ...]  # the latest, oldest first
    stale: bool = False  # a live table that sends nothing
    unpaced: bool = False


@dataclass(frozen=True)
class ShownCompetition:
    name: str
    competition: Competition


@dataclass(frozen=True)
class ShownTables:
    views: tuple[ShownTable, ...]


@dataclass(frozen=True)
class CompetitionChanged:
    view: ShownCompetition | None


@dataclass(frozen=True)
class Viewers:
    count: int


News = ShownTables | CompetitionChanged
