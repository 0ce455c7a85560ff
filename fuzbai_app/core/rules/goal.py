"""Goals, balls that come back out of the goal, and balls that leave the table."""

import math

from fuzbai_app.core.rules.rulings import NOBODY, PLAY_ON, Decision, Ruling
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team

SETTLE = 0.4  # s that a ball must stay in the goal


class GoalRule:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.scorer = NOBODY  # a team, while the ball is in a goal
        self._entered_at = 0.0
        self._seen_inside = False

    def watch(self, table: Table, time: float, x: float, y: float, z: float) -> Ruling:
        """A ball that is lost from sight in a goal is still in it."""
        if math.isnan(x + y):
            return self._goal_if_settled(time)
        if 0.0 <= x <= table.length and 0.0 <= y <= table.width:
            scorer, self.scorer = self.scorer, NOBODY
            if scorer != NOBODY and self._seen_inside:
                return Ruling(Decision.BOUNCED_OUT, scorer, NOBODY, False)
            return PLAY_ON
        depth = max(-x, x - table.length)
        if 0 < depth < table.goal_depth + table.ball_radius and table.between_posts(y) and not z > table.goal_height:
            if self.scorer == NOBODY:
                self.scorer = Team.BLUE.value if x < table.length / 2 else Team.RED.value
                self._entered_at, self._seen_inside = time, False
            self._seen_inside |= depth > table.ball_radius
            return self._goal_if_settled(time)
        if max(depth, -y, y - table.width) > table.ball_radius:
            return Ruling(Decision.OUT, NOBODY, NOBODY, False)
        return PLAY_ON

    def _goal_if_settled(self, time: float) -> Ruling:
        if self.scorer == NOBODY or time - self._entered_at < SETTLE:
            return PLAY_ON
        return Ruling(Decision.GOAL, self.scorer, NOBODY, False)
