"""The ball's state, and the floor's effect on it in closed form."""

import math

from fuzbai_app.table.geometry import BALL_RADIUS, GRAVITY
from fuzbai_app.table.params import Params

# Of a solid ball's slip, friction takes this share out of its velocity and the rest out of its spin.
_SLIP_SHARE = 2 / 7


class Ball:
    __slots__ = ("vx", "vy", "vz", "wx", "wy", "wz", "x", "y", "z")

    def __init__(self) -> None:
        self.x = self.y = self.z = self.vx = self.vy = self.vz = math.nan
        self.wx = self.wy = self.wz = 0.0


class Rolling:
    """Rolling resistance is ours everywhere: Bullet's depends on direction and on sliding friction."""

    def __init__(self, params: Params) -> None:
        floor = params.floor
        self._deceleration, self._drag = floor.rolling_deceleration, floor.drag
        self._slip_loss = floor.friction * GRAVITY / _SLIP_SHARE
        self._spin_loss = floor.spin_friction * GRAVITY / (0.4 * BALL_RADIUS**2)
        self._gx = GRAVITY * math.sin(params.table.tilt_x)
        self._gy = GRAVITY * math.sin(params.table.tilt_y)

    def resist(self, ball: Ball, seconds: float) -> None:
        """Slow the ball's rolling and its spin about the vertical, and leave its slip as it is."""
        # The velocity that the ball will have once it no longer slips.
        rx = ball.vx - _SLIP_SHARE * (ball.vx - BALL_RADIUS * ball.wy)
        ry = ball.vy - _SLIP_SHARE * (ball.vy + BALL_RADIUS * ball.wx)
        if speed := math.hypot(rx, ry):
            lost = (self._deceleration / speed + self._drag) * seconds / (1 + self._drag * seconds / 2)
            if lost > 1.0:
                lost = 1.0
            ball.vx -= rx * lost
            ball.vy -= ry * lost
            ball.wy -= rx * lost / BALL_RADIUS
            ball.wx += ry * lost / BALL_RADIUS
        if ball.wz:
            ball.wz = math.copysign(max(0.0, abs(ball.wz) - self._spin_loss * seconds), ball.wz)

    def roll(self, ball: Ball, seconds: float) -> None:
        """Advance a ball that touches nothing but the flat floor."""
        vx, vy = ball.vx, ball.vy
        ball.vx += self._gx * seconds
        ball.vy += self._gy * seconds
        sx, sy = ball.vx - BALL_RADIUS * ball.wy, ball.vy + BALL_RADIUS * ball.wx
        if (slip := math.hypot(sx, sy)) > 1e-12:
            gripped = min(1.0, self._slip_loss * seconds / slip)
            ball.vx -= _SLIP_SHARE * gripped * sx
            ball.vy -= _SLIP_SHARE * gripped * sy
            ball.wy = (ball.vx - (1 - gripped) * sx) / BALL_RADIUS
            ball.wx = ((1 - gripped) * sy - ball.vy) / BALL_RADIUS
        self.resist(ball, seconds)
        ball.x += (vx + ball.vx) / 2 * seconds
        ball.y += (vy + ball.vy) / 2 * seconds
        ball.z, ball.vz = BALL_RADIUS, 0.0
