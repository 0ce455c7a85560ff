"""Judging a rally. The referee keeps the clock and the score, and asks a judge about each frame of play."""

import math
from abc import ABC, abstractmethod

from fuzbai_app.core.rules import goal_inference
from fuzbai_app.core.rules.possession import PossessionRule
from fuzbai_app.core.rules.rally import RallyRules
from fuzbai_app.core.rules.reasons import event_for
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.rules.rulings import NOBODY
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team


class Judge(ABC):
    possession: PossessionRule | None = None  # if it times how long a rod keeps the ball

    @abstractmethod
    def new_rally(self) -> None:
        """The ball was put into play."""

    @abstractmethod
    def watch(self, frame: Frame, seconds: float) -> Event | None:
        """The call for a frame that came `seconds` after the one before, if any."""

    @property
    def scorer(self) -> Team | None:
        """Who will have scored, while the ball is in a goal."""
        return None

    def ending(self, score: tuple[int, int]) -> str | None:
        """After each rally: why there is no next one, apart from the rules' limits."""
        return None


class GameJudge(Judge):
    """The rules of the game, for frames that may lose the ball."""

    def __init__(self, rules: Rules, table: Table, spins: bool = True) -> None:
        self._table, self._rally = table, RallyRules(rules, spins)
        self.possession = self._rally.possession if rules.calls_fouls else None
        self._last_seen: Frame | None = None

    def new_rally(self) -> None:
        self._rally.new_rally()
        self._last_seen = None

    @property
    def scorer(self) -> Team | None:
        scorer = self._rally.goal.scorer
        return None if scorer == NOBODY else Team(scorer)

    def watch(self, frame: Frame, seconds: float) -> Event | None:
        row = frame.packed().tolist()
        if not math.isnan(row[0] + row[1]):
            self._last_seen = frame
        elif (last := self._last_seen) and self.scorer is None:
            (x, y, _), (vx, vy, _) = last.ball_position.tolist(), last.ball_velocity.tolist()
            if goal_inference.went_in(self._table, x, y, vx, vy):
                self._rally.goal.enter(self._table, last.time, x)
            elif frame.time - last.time >= goal_inference.LOST:
                return Event(frame.time, Call.OUT, f"The ball has not been seen for {goal_inference.LOST:g} s")
        return event_for(self._rally.watch(self._table, frame.time, seconds, row), frame.time)
