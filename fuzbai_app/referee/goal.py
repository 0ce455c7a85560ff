"""Goals, balls that come back out of the goal, and balls that leave the table."""

import math

from fuzbai_app.table import geometry as g
from fuzbai_app.table.events import Call, Event
from fuzbai_app.table.teams import Team

SETTLE = 0.4  # s that a ball must stay in the goal
LOST = 3.0  # s that a ball may go unseen on the field
_LOOK_AHEAD = 0.03  # a camera loses a shot up to three frames before the line


class GoalRule:
    def __init__(self) -> None:
        self.scorer: Team | None = None  # while the ball is in a goal
        self._since = 0.0
        self._seen_inside = False
        self._last: tuple[float, float, float, float, float] | None = None

    def watch(self, time: float, x: float, y: float, z: float, vx: float, vy: float) -> Event | None:
        if math.isnan(x + y):
            return self._unseen(time)
        self._last = time, x, y, vx, vy
        if 0.0 <= x <= g.LENGTH and 0.0 <= y <= g.WIDTH:
            scorer, self.scorer = self.scorer, None
            if scorer is not None and self._seen_inside:
                return Event(time, Call.NO_GOAL, "The ball bounced back out of the goal", scorer)
            return None
        depth = max(-x, x - g.LENGTH)
        if 0 < depth < g.GOAL_DEPTH + g.BALL_RADIUS and _between_posts(y) and not z > g.GOAL_HEIGHT:
            if self.scorer is None:
                self._enter(time, x)
            self._seen_inside |= depth > g.BALL_RADIUS
            return self._settled(time)
        if max(depth, -y, y - g.WIDTH) > g.BALL_RADIUS:
            return Event(time, Call.OUT, "The ball left the table")
        return None

    def _unseen(self, time: float) -> Event | None:
        if self._last is None:
            return None
        seen, x, y, vx, vy = self._last
        if self.scorer is None:
            to_line = x if x < g.LENGTH / 2 else g.LENGTH - x
            closing = -vx if x < g.LENGTH / 2 else vx
            at_the_line = closing > 0 and to_line < g.BALL_RADIUS + closing * _LOOK_AHEAD
            if at_the_line and _between_posts(y + vy * max(0.0, to_line) / closing):
                self._enter(seen, x)
        if self.scorer is None and time - seen >= LOST:
            return Event(time, Call.OUT, f"The ball has not been seen for {LOST:g} s")
        return self._settled(time)

    def _enter(self, time: float, x: float) -> None:
        self.scorer, self._since, self._seen_inside = Team.BLUE if x < g.LENGTH / 2 else Team.RED, time, False

    def _settled(self, time: float) -> Event | None:
        if self.scorer is None or time - self._since < SETTLE:
            return None
        return Event(time, Call.GOAL, f"The ball is in {self.scorer.opponent.label}'s goal", self.scorer)


def _between_posts(y: float) -> bool:
    return abs(y - g.WIDTH / 2) < g.GOAL_WIDTH / 2
