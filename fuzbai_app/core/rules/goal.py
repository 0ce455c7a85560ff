"""Goals, balls that come back out of the goal, and balls that leave the table."""

import math

from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team

SETTLE = 0.4  # s that a ball must stay in the goal
LOST = 3.0  # s that a ball may go unseen on the field
_LOOK_AHEAD = 0.03  # a camera loses a shot up to three frames before the line


class GoalRule:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.scorer: Team | None = None  # while the ball is in a goal
        self._since = 0.0
        self._seen_inside = False
        self._last: tuple[float, float, float, float, float] | None = None

    def watch(self, time: float, x: float, y: float, z: float, vx: float, vy: float) -> Event | None:
        if math.isnan(x + y):
            return self._unseen(time)
        table, self._last = self._table, (time, x, y, vx, vy)
        if 0.0 <= x <= table.length and 0.0 <= y <= table.width:
            scorer, self.scorer = self.scorer, None
            if scorer is not None and self._seen_inside:
                return Event(time, Call.NO_GOAL, "The ball bounced back out of the goal", scorer)
            return None
        depth = max(-x, x - table.length)
        if 0 < depth < table.goal_depth + table.ball_radius and table.between_posts(y) and not z > table.goal_height:
            if self.scorer is None:
                self._enter(time, x)
            self._seen_inside |= depth > table.ball_radius
            return self._settled(time)
        if max(depth, -y, y - table.width) > table.ball_radius:
            return Event(time, Call.OUT, "The ball left the table")
        return None

    def _unseen(self, time: float) -> Event | None:
        if self._last is None:
            return None
        table, (seen, x, y, vx, vy) = self._table, self._last
        if self.scorer is None:
            to_line = x if x < table.length / 2 else table.length - x
            closing = -vx if x < table.length / 2 else vx
            at_the_line = closing > 0 and to_line < table.ball_radius + closing * _LOOK_AHEAD
            if at_the_line and table.between_posts(y + vy * max(0.0, to_line) / closing):
                self._enter(seen, x)
        if self.scorer is None and time - seen >= LOST:
            return Event(time, Call.OUT, f"The ball has not been seen for {LOST:g} s")
        return self._settled(time)

    def _enter(self, time: float, x: float) -> None:
        self.scorer = Team.BLUE if x < self._table.length / 2 else Team.RED
        self._since, self._seen_inside = time, False

    def _settled(self, time: float) -> Event | None:
        if self.scorer is None or time - self._since < SETTLE:
            return None
        return Event(time, Call.GOAL, f"The ball is in {self.scorer.opponent.label}'s goal", self.scorer)
