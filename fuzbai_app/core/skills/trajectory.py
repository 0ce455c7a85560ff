"""Where a rolling ball is going."""

from dataclasses import dataclass

from fuzbai_app.core.table.table import Table
from fuzbai_app.core.value import Value

_UP_THE_RAMP = 0.028  # m from the wall at which a ball turns, on a table with ramps
_REBOUND = 0.45  # what a rolling ball keeps of its sideways speed


@dataclass(slots=True)
class BallTrajectory(Value):
    table: Table
    x: float
    y: float
    vx: float
    vy: float

    def y_after(self, seconds: float) -> float:
        table, y = self.table, self.y + self.vy * seconds
        edge = _UP_THE_RAMP if table.ramps else table.ball_radius
        if y < edge:
            return min(edge + (edge - y) * _REBOUND, table.width - edge)
        if y > table.width - edge:
            return max(table.width - edge - (y - table.width + edge) * _REBOUND, edge)
        return y

    def after(self, seconds: float) -> "BallTrajectory":
        table, x, y, vx, vy = self.table, self.x, self.y, self.vx, self.vy
        turned = self.y_after(seconds)
        bounces = turned != y + vy * seconds and (y - table.middle) * vy > 0
        return BallTrajectory(table, x + vx * seconds, turned, vx, -vy * _REBOUND if bounces else vy)

    def time_to(self, x: float, most: float) -> float:
        """Seconds until the ball gets to x; `most` if that is later, or never."""
        way = x - self.x
        return way / self.vx if way * self.vx > 0.0 and abs(way) < abs(self.vx) * most else most


def near_middle(table: Table, y: float, most: float) -> float:
    """The y, but no further than `most` from the middle of the field."""
    return min(table.middle + most, max(table.middle - most, y))
