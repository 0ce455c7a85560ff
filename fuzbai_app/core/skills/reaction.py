"""A reaction time, for the weaker agents."""

import math

from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.core.table.table import Table

_SLOWEST = 31  # ticks


class Reaction:
    """The ball as someone has it who notices each change of course late."""

    def __init__(self, ticks: int) -> None:
        self._ticks, self._count = ticks, 0
        self._noticed = [[math.nan] * 4 for _ in range(_SLOWEST + 1)]

    def follow(self, table: Table, ball: BallTrajectory | None) -> BallTrajectory | None:
        if not self._ticks:
            return ball
        newest = self._noticed[self._count % len(self._noticed)]
        if ball is None:
            newest[0] = math.nan
        else:
            newest[0], newest[1], newest[2], newest[3] = ball.x, ball.y, ball.vx, ball.vy
        x, y, vx, vy = self._noticed[max(0, self._count - self._ticks) % len(self._noticed)]
        self._count += 1
        return None if math.isnan(x) else BallTrajectory(table, x, y, vx, vy).after(self._ticks * TICK)
