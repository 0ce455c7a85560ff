"""What the referee calls. The score is derived from these."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from fuzbai_app.core.table.teams import Team


class Call(StrEnum):
    START = "start"
    SERVE = "serve"
    GOAL = "goal"
    PENALTY_GOAL = "penalty goal"
    NO_GOAL = "no goal"
    FOUL = "foul"
    DEAD_BALL = "dead ball"
    AT_REST = "at rest"
    OUT = "out"
    NEW_SERVE = "new serve"
    PAUSE = "pause"
    RESUME = "resume"
    FINISH = "finish"
    NOTE = "note"


GOALS = frozenset({Call.GOAL, Call.PENALTY_GOAL})
# After these the ball is out of play until the next serve.
STOPPAGES = frozenset({Call.GOAL, Call.FOUL, Call.DEAD_BALL, Call.AT_REST, Call.OUT, Call.NEW_SERVE, Call.FINISH})


@dataclass(frozen=True, slots=True)
class Event:
    time: float
    call: Call
    reason: str = ""
    team: Team | None = None  # who gets the goal, or who fouled
    rod: int | None = None
    played: float = field(default=0.0, compare=False)  # s on the scoreboard's clock; a log has `MatchLog.clock`


def tally(events: Iterable[Event], calls: frozenset[Call] = GOALS) -> tuple[int, int]:
    """Red's and blue's number of these calls: by default, the score."""
    teams = [event.team for event in events if event.call in calls]
    return teams.count(Team.RED), teams.count(Team.BLUE)


def fouls(events: Iterable[Event]) -> tuple[int, int]:
    return tally(events, frozenset({Call.FOUL}))
