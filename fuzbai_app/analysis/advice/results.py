"""What the advice and a player's page hold: plain data."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from fuzbai_app.analysis.coaching import Count
from fuzbai_app.analysis.sight import TimeSeen
from fuzbai_app.core.table.teams import Role, Team


@dataclass(frozen=True)
class RodStatistics:
    """A value is None if the logs can't tell it."""

    role: Role
    shots_faced: int = 0
    blocked: int = 0
    let_through: int = 0
    won: int = 0
    lost: int = 0
    passes_tried: int = 0
    passes_completed: int = 0
    shots: int = 0
    goals: int = 0
    own_goals: int = 0
    reactions: int = 0  # how many were timed
    reaction: float | None = None  # s, their mean
    chances_made: float | None = None  # expected goals
    chances_given: float | None = None


@dataclass(frozen=True)
class LogMoment:
    log: Path | None
    time: float
    team: Team  # the player's colour in that log


class PracticeKind(StrEnum):
    """Says which drill a finding's moments make."""

    CONCEDED = "conceded"  # balls that came at the rod
    WASTED = "wasted"  # balls that the rod had


@dataclass(frozen=True)
class RodFinding:
    player: str
    role: Role
    measure: str
    text: str
    advice: str  # what to practise; empty for a strength
    count: int
    out_of: int
    evidence: float  # standard deviations from the usual
    moments: tuple[LogMoment, ...]  # in the order in which they were played
    practice: PracticeKind | None = None
    person: bool = False


@dataclass(frozen=True)
class Advice:
    player: str
    person: bool
    games: int
    findings: tuple[RodFinding, ...]  # weaknesses, strongest first
    strengths: tuple[RodFinding, ...]
    basis: str  # what the player was compared with, or why there is nothing to say


@dataclass(frozen=True)
class Point:
    """This is a stretch of games, numbered from 1, and its statistic with a 95% interval."""

    first: int
    last: int
    value: float
    low: float
    high: float
    usual: float | None = None  # for this player's level against those opponents


@dataclass(frozen=True)
class Series:
    key: str
    title: str
    unit: str  # `%` for a share from 0 to 1
    points: tuple[Point, ...]
    role: Role | None = None


@dataclass(frozen=True)
class Change:
    role: Role | None
    text: str
    evidence: float


@dataclass(frozen=True)
class GameLine:
    log: Path | None
    started_at: str
    team: Team
    opponent: str
    opponent_rating: float | None
    score: tuple[int, int] | None  # for and against
    expected_goals: tuple[float, float] | None


@dataclass(frozen=True)
class Progress:
    player: str
    games: tuple[GameLine, ...]  # oldest first
    left_out: int  # drills and abandoned games
    rating: Series  # it has no points without an opponent of known level
    expected_for: Series
    expected_against: Series
    rod_series: tuple[Series, ...]
    rods: tuple[RodStatistics, ...]  # over all the games
    advice: Advice  # from the latest games
    improved: tuple[Change, ...]
    worsened: tuple[Change, ...]
    practise_next: str
    unreadable: tuple[str, ...] = ()  # why a log was passed over, for each such log
    copies: int = 0  # logs that were left out because another holds the same game
    in_sight: TimeSeen = field(default_factory=TimeSeen)  # over all the games
    coaching: dict[Count, list[LogMoment]] = field(default_factory=dict)  # likewise; empty if no log can tell
