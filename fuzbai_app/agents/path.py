"""Where a rolling ball is going."""

from typing import NamedTuple

from fuzbai_app.table.geometry import WIDTH

_TURNS_AT = 0.028  # from the wall, partway up the ramp
_REBOUND = 0.45  # what a rolling ball keeps of its sideways speed


class Path(NamedTuple):
    x: float
    y: float
    vx: float
    vy: float

    def y_after(self, seconds: float) -> float:
        y = self.y + self.vy * seconds
        if y < _TURNS_AT:
            return min(_TURNS_AT + (_TURNS_AT - y) * _REBOUND, WIDTH - _TURNS_AT)
        if y > WIDTH - _TURNS_AT:
            return max(WIDTH - _TURNS_AT - (y - WIDTH + _TURNS_AT) * _REBOUND, _TURNS_AT)
        return y

    def after(self, seconds: float) -> "Path":
        x, y, vx, vy = self
        bounces = not _TURNS_AT <= y + vy * seconds <= WIDTH - _TURNS_AT and (y - WIDTH / 2) * vy > 0
        return Path(x + vx * seconds, self.y_after(seconds), vx, -vy * _REBOUND if bounces else vy)

    def time_to(self, x: float, most: float) -> float:
        """Seconds until the ball gets to x; `most` if that is later, or never."""
        way = x - self.x
        return way / self.vx if way * self.vx > 0.0 and abs(way) < abs(self.vx) * most else most
