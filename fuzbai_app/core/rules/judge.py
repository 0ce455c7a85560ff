"""Judging a rally. The referee keeps the clock and the score, and asks a judge about each frame of play."""

import math
from abc import ABC, abstractmethod

from fuzbai_app.core.rules.goal import GoalRule
from fuzbai_app.core.rules.possession import PossessionRule
from fuzbai_app.core.rules.rest import RestRule
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.rules.spin import SpinRule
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
    """Asks each rule of the game."""

    def __init__(self, rules: Rules, table: Table, spins: bool = True) -> None:
        self._rules, self._table, self._spins = rules, table, spins
        self.new_rally()

    def new_rally(self) -> None:
        self._goal, self._spin = GoalRule(self._table), SpinRule(self._table)
        self.possession = PossessionRule() if self._rules.calls_fouls else None
        self._rest = RestRule(in_reach_too=self._rules.kind is RuleSet.QUALIFICATION)

    @property
    def scorer(self) -> Team | None:
        """Who will have scored, while the ball is in a goal."""
        return self._goal.scorer

    def watch(self, frame: Frame, seconds: float) -> Event | None:
        time = frame.time
        x, y, z = frame.ball_position.tolist()
        vx, vy, _ = frame.ball_velocity.tolist()
        rod = self._table.rod_in_reach(x, y) if math.isfinite(x + y) else None
        event = self._goal.watch(time, x, y, z, vx, vy)
        if self.possession:
            foul = (self._spin.watch(frame) if self._spins else None) or self.possession.watch(time, seconds, rod)
            event = self._weigh(event, foul, time)
        if event is None and self._goal.scorer is None:
            event = self._rest.watch(time, seconds, math.hypot(vx, vy), rod)
        return event

    def _weigh(self, goal: Event | None, foul: Event | None, time: float) -> Event | None:
        """A foul cancels the goal scored with it, so a goal waits for the swing to end."""
        if foul is None:
            return None if goal and goal.call is Call.GOAL and self._spin.following_through(time) else goal
        if self._goal.scorer is None:
            return foul
        if self._goal.scorer is not foul.team:
            return goal  # a team can't undo a goal against it by fouling
        return Event(time, Call.FOUL, f"{foul.reason}, so the goal is cancelled", foul.team, foul.rod)
