"""The rule sets and play modes."""

from dataclasses import dataclass
from enum import StrEnum

from fuzbai_app.runtime.errors import FuzbaiError

MAX_SECONDS = 24 * 3600.0
MAX_GOALS = 10**9


class PlayMode(StrEnum):
    WAITING = "waiting"
    SERVE = "serve"
    PLAYING = "playing"
    PAUSED = "paused"
    FINISHED = "finished"


class RuleSet(StrEnum):
    TOURNAMENT = "tournament"
    QUALIFICATION = "qualification"
    FREE = "free"


@dataclass(frozen=True)
class Rules:
    kind: RuleSet = RuleSet.TOURNAMENT
    seconds: float = 120.0
    goals: int = 5  # 0 for no limit
    golden_goal: bool = False  # whether a game that is level when time is up goes on until the next goal

    def __post_init__(self) -> None:
        if not 0 < self.seconds <= MAX_SECONDS:
            raise FuzbaiError(f"A game's seconds must be above 0 and at most {MAX_SECONDS:.0f}, not {self.seconds}.")
        if not 0 <= self.goals <= MAX_GOALS:
            raise FuzbaiError(f"A game's goals must be from 0 (no limit) to {MAX_GOALS:,}, not {self.goals}.")

    @property
    def calls_fouls(self) -> bool:
        return self.kind is RuleSet.TOURNAMENT

    @property
    def ends(self) -> bool:
        return self.kind is not RuleSet.FREE
