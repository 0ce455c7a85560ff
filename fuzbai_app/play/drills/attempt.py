"""What happened in one attempt at a drill, in the trainee's own view."""

import math
from typing import NamedTuple

from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.table import Table

KICKED = 0.45  # m/s forward, which a ball that only rolls or is settled doesn't reach
RESTING = 0.05  # m/s
_FEET_DOWN = 0.7  # rad from upright, beyond which a ball rolls under a foot


class BallSample(NamedTuple):
    x: float
    y: float
    vx: float = 0.0
    vy: float = 0.0

    @property
    def speed(self) -> float:
        return math.hypot(self.vx, self.vy)

    def y_at(self, x: float) -> float:
        """Returns the y at which the ball would cross this x if it went straight on."""
        return self.y + self.vy * (x - self.x) / self.vx if self.vx else self.y


class AttemptFrame(NamedTuple):
    ball: BallSample
    frame: Frame

    def position(self, rod: Rod) -> float:
        return float(self.frame.rod_position[rod.index])

    def beside(self, rod: Rod) -> float:
        """Returns how far the ball's path lies beyond the middle of the rod's nearest figure."""
        y = self.ball.y_at(rod.x) if abs(self.ball.vx) > KICKED else self.ball.y
        return rod.beside(self.position(rod), y)

    def feet_up(self, rod: Rod) -> bool:
        return abs(wrap_angle(float(self.frame.rod_angle[rod.index]))) > _FEET_DOWN


class Attempt:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.moments: list[AttemptFrame] = []
        self.seconds = 0.0
        self.at_attack = 0.0  # for how long the ball has been in the attack's reach
        self.at_rest = 0.0  # and for how long it has lain still

    def add(self, frame: Frame, seconds: float) -> None:
        (x, y, _), (vx, vy, _) = frame.ball_position.tolist(), frame.ball_velocity.tolist()
        ball = BallSample(x, y, vx, vy)
        self.moments.append(AttemptFrame(ball, frame))
        self.seconds += seconds
        self.at_attack = self.at_attack + seconds if self.table.own_rods[-1].reaches(x, y) else 0.0
        self.at_rest = self.at_rest + seconds if ball.speed < RESTING else 0.0

    @property
    def ball(self) -> BallSample:
        return self.moments[-1].ball

    def arrival(self, rod: Rod) -> AttemptFrame | None:
        """Returns the last moment before the ball first came within a foot's length of the rod, from either side."""
        face = self.table.figure.foot_depth / 2 + self.table.ball_radius
        side = math.copysign(1.0, self.moments[0].ball.x - rod.x)
        for before, after in zip(self.moments, self.moments[1:], strict=False):
            reached = min(side * (after.ball.x - rod.x), side * (before.ball.x + before.ball.vx * 0.01 - rod.x))
            if reached < face:
                return before
        return None

    def kick(self, rod: Rod) -> BallSample | None:
        """Returns the ball as it first left the rod's reach forward, if it did so at a kick's speed."""
        return next((b for b, _ in self.moments if b.x > rod.x + 0.8 * rod.reach and b.vx > KICKED), None)
