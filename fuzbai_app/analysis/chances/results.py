"""What the twin says of a log: plain data, in red's view."""

import math
from dataclasses import dataclass
from enum import StrEnum

from fuzbai_app.analysis.match import WHOLE, Range, within
from fuzbai_app.core.table.teams import Team

Point = tuple[float, float]


@dataclass(frozen=True)
class ShotChance:
    time: float
    team: Team
    rod: int
    chance: float
    scored: bool


@dataclass(frozen=True)
class Chances:
    shots: tuple[ShotChance, ...]  # one for each of the analysis's measured shots, in their order
    assumed: str = ""  # what the log lacked and the twin made up, in words

    def expected_goals(self, span: Range = WHOLE) -> tuple[float, float]:
        red, blue = (sum(shot.chance for shot in within(self.shots, span) if shot.team is team) for team in Team)
        return float(red), float(blue)


@dataclass(frozen=True)
class Lane:
    path: tuple[Point, ...]  # the ball, the wall if it is a bank shot, and the goal line
    speed: float
    chance: float

    @property
    def direction(self) -> float:
        """The lane starts in this direction, in rad from +x."""
        (x, y), (next_x, next_y) = self.path[:2]
        return math.atan2(next_y - y, next_x - x)

    @property
    def bank(self) -> bool:
        return len(self.path) > 2


@dataclass(frozen=True)
class ShotOptions:
    """These are the shots that a rod had at one moment."""

    time: float
    team: Team
    rod: int
    lanes: tuple[Lane, ...]  # best first; none if all were shut

    @property
    def best(self) -> Lane | None:
        return self.lanes[0] if self.lanes else None


@dataclass(frozen=True)
class Cover:
    """Says where a rod should have stood against a shot that went in."""

    rod: int
    stood: float  # its position at the kick
    position: float
    spot: Point  # where its figure then meets the ball
    distance: float  # m to slide
    needed: float  # s, to react and to slide
    available: float  # s from the kick until the ball was there
    person: bool  # whose limits those are: a person's, or a motor's
    chance: float  # the shot's, with the rod there

    @property
    def in_time(self) -> bool:
        return self.needed <= self.available


@dataclass(frozen=True)
class ShotReview:
    """This is a goal or a wasted chance, looked at closely."""

    shot: ShotChance
    options: ShotOptions | None
    cover: Cover | None  # only for a goal


class Turn(StrEnum):
    GOAL = "goal"
    OWN_GOAL = "own goal"
    MISS = "miss"  # a good chance that didn't go in
    WASTED = "wasted"  # a much better lane was open


@dataclass(frozen=True)
class TurningPoint:
    time: float  # of the kick
    retry_time: float  # from where it plays, and can be tried again
    end: float
    team: Team  # who got the goal, or had the chance
    kind: Turn
    caption: str
    verdict: ShotReview | None = None

    @property
    def shown_time(self) -> float:
        """A goal is always shown with the time of its call."""
        return self.end if self.kind in (Turn.GOAL, Turn.OWN_GOAL) else self.time


@dataclass(frozen=True)
class Judgement:
    chances: Chances
    verdicts: tuple[ShotReview, ...]
    turning_points: tuple[TurningPoint, ...]  # in order of time
