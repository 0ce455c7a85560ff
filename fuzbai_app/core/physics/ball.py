"""The ball's state, and the floor's effect on it in closed form."""

import math

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.physics.motion import GRAVITY

MAX_BALL_SPEED = 30.0  # m/s, twice the hardest shot on record
ROOM_FLOOR = -0.8  # m, where a ball that has left the table comes to rest
# Of a solid ball's slip, friction takes this share out of its velocity and the rest out of its spin.
_SLIP_SHARE = 2 / 7


class Ball:
    __slots__ = ("vx", "vy", "vz", "wx", "wy", "wz", "x", "y", "z")

    def __init__(self) -> None:
        self.x = self.y = self.z = self.vx = self.vy = self.vz = math.nan
        self.wx = self.wy = self.wz = 0.0


class Rolling:
    """Rolling resistance is ours everywhere: Bullet's depends on direction and on sliding friction."""

    def __init__(self, params: Params, radius: float) -> None:
        floor, self._radius = params.floor, radius
        self._deceleration, self._drag = float(floor.rolling_deceleration), float(floor.drag)
        self._slip_loss = floor.friction * GRAVITY / _SLIP_SHARE
        self._spin_loss = floor.spin_friction * GRAVITY / (0.4 * radius**2)
        self._gx = GRAVITY * math.sin(params.table.tilt_x)
        self._gy = GRAVITY * math.sin(params.table.tilt_y)

    def resist(self, ball: Ball, seconds: float) -> None:
        """Slow the ball's rolling and its spin about the vertical, and leave its slip as it is."""
        radius = self._radius
        # The velocity that the ball will have once it no longer slips.
        rx = ball.vx - _SLIP_SHARE * (ball.vx - radius * ball.wy)
        ry = ball.vy - _SLIP_SHARE * (ball.vy + radius * ball.wx)
        speed = math.sqrt(rx * rx + ry * ry)
        if speed:
            lost = (self._deceleration / speed + self._drag) * seconds / (1 + self._drag * seconds / 2)
            if lost > 1.0:
                lost = 1.0
            ball.vx -= rx * lost
            ball.vy -= ry * lost
            ball.wy -= rx * lost / radius
            ball.wx += ry * lost / radius
        if ball.wz:
            ball.wz = math.copysign(max(0.0, abs(ball.wz) - self._spin_loss * seconds), ball.wz)

    def roll(self, ball: Ball, seconds: float) -> None:
        """Advance a ball that touches nothing but the flat floor."""
        vx, vy, radius = ball.vx, ball.vy, self._radius
        ball.vx += self._gx * seconds
        ball.vy += self._gy * seconds
        sx, sy = ball.vx - radius * ball.wy, ball.vy + radius * ball.wx
        slip = math.sqrt(sx * sx + sy * sy)
        if slip > 1e-12:
            gripped = min(1.0, self._slip_loss * seconds / slip)
            ball.vx -= _SLIP_SHARE * gripped * sx
            ball.vy -= _SLIP_SHARE * gripped * sy
            ball.wy = (ball.vx - (1 - gripped) * sx) / radius
            ball.wx = ((1 - gripped) * sy - ball.vy) / radius
        self.resist(ball, seconds)
        ball.x += (vx + ball.vx) / 2 * seconds
        ball.y += (vy + ball.vy) / 2 * seconds
        ball.z, ball.vz = radius, 0.0
