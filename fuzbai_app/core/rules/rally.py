"""All the rules of a rally together. Both engines' games are judged by this."""

import math

from fuzbai_app.core.rules.goal import GoalRule
from fuzbai_app.core.rules.possession import PossessionRule
from fuzbai_app.core.rules.rest import RestRule
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.rules.rulings import NOBODY, PLAY_ON, Decision, Ruling
from fuzbai_app.core.rules.spin import SpinRule
from fuzbai_app.core.table.frames import Row
from fuzbai_app.core.table.table import Table


class RallyRules:
    def __init__(self, rules: Rules, spins: bool = True) -> None:
        """Without `spins`, no spin fouls are called: a live table's frames are too few to count turns."""
        self.calls_fouls, self._calls_spins = rules.calls_fouls, rules.calls_fouls and spins
        self.goal, self.spin, self.possession = GoalRule(), SpinRule(), PossessionRule()
        self.rest = RestRule(in_reach_too=rules.kind is RuleSet.QUALIFICATION)

    def new_rally(self) -> None:
        self.goal.reset()
        self.spin.reset()
        self.possession.reset()
        self.rest.reset()

    def watch(self, table: Table, time: float, seconds: float, frame: Row) -> Ruling:
        """`frame` is packed, and came `seconds` after the one before."""
        x, y, z, vx, vy = frame[0], frame[1], frame[2], frame[3], frame[4]
        rod = table.rod_in_reach(x, y) if math.isfinite(x + y) else None
        in_reach = NOBODY if rod is None else rod.index
        ruling = self.goal.watch(table, time, x, y, z)
        if self.calls_fouls:
            foul = self.spin.watch(table, time, frame) if self._calls_spins else PLAY_ON
            if foul.decision == Decision.PLAY_ON:
                foul = self.possession.watch(table, seconds, in_reach)
            ruling = self._goal_or_foul(time, ruling, foul)
        if ruling.decision == Decision.PLAY_ON and self.goal.scorer == NOBODY:
            return self.rest.watch(seconds, math.sqrt(vx * vx + vy * vy), in_reach)
        return ruling

    def _goal_or_foul(self, time: float, goal: Ruling, foul: Ruling) -> Ruling:
        """A foul cancels the goal scored with it, so a goal waits for the swing to end."""
        if foul.decision == Decision.PLAY_ON:
            must_wait = goal.decision == Decision.GOAL and self._calls_spins and self.spin.following_through(time)
            return PLAY_ON if must_wait else goal
        if self.goal.scorer == NOBODY:
            return foul
        if self.goal.scorer != foul.team:
            return goal  # a team can't undo a goal against it by fouling
        return Ruling(foul.decision, foul.team, foul.rod, True)
