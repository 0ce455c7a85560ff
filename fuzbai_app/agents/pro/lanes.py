"""What a kick is worth: the chance that it passes each rival rod, and then goes in."""

import math
from typing import NamedTuple

from fuzbai_app.agents.path import Path
from fuzbai_app.agents.pro.rivals import RIVAL_RODS, Rivals
from fuzbai_app.agents.pro.style import Style
from fuzbai_app.table import geometry as g
from fuzbai_app.table.teams import Role

SHOT_SPEED, PASS_SPEED = 6.0, 2.4  # m/s
PASS_POWER = 0.22
_FLAT = 0.009  # m beside the ball's centre within which the flat of the foot sends it straight
_MIDDLE, _MOUTH = g.WIDTH / 2, g.GOAL_WIDTH / 2 - g.BALL_RADIUS + 0.004
_AIMS = [_MIDDLE + 0.017 * n for n in range(-4, 5)]


class Option(NamedTuple):
    worth: float
    offset: float  # of the ball from the foot's middle, toward +y
    passes: bool


def _chance(margin: float, doubt: float) -> float:
    return 0.5 + 0.5 * math.erf(margin / doubt * 0.7071)


class Lanes:
    """For a ball as it will be when the foot meets it, `wait` seconds after the cameras' last frame."""

    def __init__(self, style: Style, rivals: Rivals, rod: g.Rod, ball: Path, wait: float) -> None:
        self._style, self._rod, self._ball = style, rod, ball
        # Measured in the twin: a foot's corner turns a ball more when it meets it in front of the rod.
        front = min(1.0, max(0.0, (ball.x - rod.x + 0.013) / 0.02))
        self._gain, self._widest = 27 + 25 * front, 0.0145 + 0.006 * front
        self._corner_doubt = 0.018 + 0.09 * front * (1 - front) + 0.06 * math.hypot(ball.vx / 2, ball.vy)
        self._ahead = [
            (r, r.x - ball.x, rivals.position(r, wait + (r.x - ball.x) / SHOT_SPEED), rivals.is_up(r), rivals.speed(r))
            for r in RIVAL_RODS
            if r.x > ball.x
        ]

    def _slope(self, offset: float, speed: float) -> float:
        turned = math.copysign(self._gain * max(0.0, abs(offset) - _FLAT), offset)
        return turned + 0.65 * self._ball.vy / speed

    def landing(self, offset: float) -> float:
        """Where a pass reaches the attack's wedge."""
        return self._ball.y + self._slope(offset, PASS_SPEED) * (g.OWN_RODS[3].x + 0.03 - self._ball.x)

    def worth(self, offset: float, passes: bool) -> float:
        style, (x, y, _, vy), size = self._style, self._ball, abs(offset)
        if size > self._widest:
            return 0.0
        speed = PASS_SPEED if passes else SHOT_SPEED
        slope = self._slope(offset, speed)
        doubt = style.scatter * (0.008 + 0.03 * abs(vy) + (self._corner_doubt if size > _FLAT - 0.001 else 0.0))
        width, through, worth = g.FOOT_WIDTH / 2 + g.BALL_RADIUS * math.hypot(1, slope), 1.0, 0.0
        for number, (rod, way, position, is_up, sliding) in enumerate(self._ahead):
            crossing = y + slope * way
            if not 0.02 < crossing < g.WIDTH - 0.02:
                return worth
            feared = style.reaction * (way / speed + 0.05) ** 2 / 2
            clear = _chance(
                abs(rod.beside(position, crossing)) - width - feared, 0.002 + doubt * way + 0.03 * sliding + feared
            )
            through *= 0.5 + clear / 2 if is_up else clear
            if passes:
                reachable = abs(self.landing(offset) - _MIDDLE) < 0.28
                return through * style.passing * reachable / (1 + abs(slope))
            if number < 2 and self._rod.role is not Role.ATTACK:
                worth += style.clearance * through * (0.5 if number else 1.0)
        way = g.LENGTH - x
        return worth + (1 - worth) * through * _chance(_MOUTH - abs(y + slope * way - _MIDDLE), doubt * way + 0.002)

    def best(self, now: float, reach: float, passing: bool) -> Option:
        """Of those within about `reach` of the foot's offset `now`."""
        x, y, _, vy = self._ball
        slopes = [(aim - y) / (g.LENGTH - x) - 0.65 * vy / SHOT_SPEED for aim in _AIMS]
        choices = [
            (math.copysign(_FLAT + abs(slope) / self._gain, slope), False) for slope in slopes if abs(slope) > 0.02
        ]
        choices.append((0.0, False))
        if self._rod.role is not Role.ATTACK:
            passes = self._rod.role is Role.MIDFIELD
            choices += [(offset, soft) for offset in (-0.016, -0.013, 0.013, 0.016) for soft in {False, passes}]
            choices += [(0.0, True)] * passes
        best, highest = Option(0.0, 0.0, False), -1.0
        for offset, soft in choices:
            worth = self.worth(offset, soft)
            way = max(0.0, abs(offset - now) - (0.0 if offset else _FLAT))
            rank = worth * (1.3 if soft and passing else 1.0) / (1 + (way / reach) ** 2) - way  # a pass takes preparing
            if rank > highest and abs(offset) <= self._widest:
                best, highest = Option(worth, offset, soft), rank
        return best
