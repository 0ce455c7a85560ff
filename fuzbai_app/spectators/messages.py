"""What the page's process is told. It answers only with the number of viewers."""

from dataclasses import dataclass

from fuzbai_app.competition.model import Competition, GameKey
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table

MAX_VIEWERS = 100


@dataclass(frozen=True)
class ShownTable:
    """All that is shown of one table. Each message is complete, so any of them may be dropped."""

    title: str  # also tells it from the other tables
    names: tuple[str, str]
    table: Table
    stamp: float  # the frame's perf_counter, which all processes share
    frame: Frame
    board: Scoreboard
    calls: tuple[Event, ...]  # the latest, oldest first
    stale: bool = False  # a live table that sends nothing
    unpaced: bool = False
    early_end: str = ""  # why its game was not played to the end


@dataclass(frozen=True)
class ShownCompetition:
    name: str
    competition: Competition
    starting: list[GameKey]  # the games for which a table is kept
    blocked: list[GameKey]  # the games that wait for a remote team
    awaited: list[int]  # those teams


@dataclass(frozen=True)
class CompetitionChanged:
    view: ShownCompetition | None


News = list[ShownTable] | CompetitionChanged
