"""What a kick is worth: the chance that it passes each rival rod, and then goes in."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from fuzbai_app.core.skills.rivals import Rivals
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.rod import RIVAL_INDICES, Rod
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Role
from fuzbai_app.core.tactics.pro.style import Style
from fuzbai_app.core.value import Value

SHOT_SPEED, PASS_SPEED = 6.0, 2.4  # m/s
PASS_POWER = 0.22
_FLAT = 0.009  # m beside the ball's centre within which the flat of the foot sends it straight
_AIM_STEP = 0.017 / FUZBAI.goal_width  # of the goal's width, between two of its nine aims
_ANGLED = (-0.016, -0.013, 0.013, 0.016)  # offsets for a clearance or a pass


class Option(NamedTuple):
    worth: float
    offset: float  # of the ball from the foot's middle, toward +y
    passes: bool


def _chance(margin: float, doubt: float) -> float:
    return 0.5 + 0.5 * math.erf(margin / doubt * 0.7071)


def lanes_for(style: Style, rivals: Rivals, rod: Rod, ball: BallTrajectory, wait: float) -> "Lanes":
    """For a ball as it will be when the foot meets it, `wait` seconds after the cameras' last frame."""
    # Measured in the twin: a foot's corner turns a ball more when it meets it in front of the rod.
    front = min(1.0, max(0.0, (ball.x - rod.x + 0.013) / 0.02))
    corner_doubt = 0.018 + 0.09 * front * (1 - front) + 0.06 * math.hypot(ball.vx / 2, ball.vy)
    return Lanes(style, rivals, rod, ball, wait, 27 + 25 * front, 0.0145 + 0.006 * front, corner_doubt)


@dataclass(slots=True)
class Lanes(Value):
    style: Style
    rivals: Rivals
    rod: Rod
    ball: BallTrajectory
    wait: float
    gain: float  # of a kick's slope, for each metre of offset beyond the flat of the foot
    widest: float  # offset
    corner_doubt: float

    def slope(self, offset: float, speed: float) -> float:
        turned = math.copysign(self.gain * max(0.0, abs(offset) - _FLAT), offset)
        return turned + 0.65 * self.ball.vy / speed

    def landing(self, offset: float) -> float:
        """Where a pass reaches the attack's wedge."""
        ball = self.ball
        return ball.y + self.slope(offset, PASS_SPEED) * (ball.table.own_rods[3].x + 0.03 - ball.x)

    def worth(self, offset: float, passes: bool) -> float:
        style, rivals, size = self.style, self.rivals, abs(offset)
        table, x, y, vy = self.ball.table, self.ball.x, self.ball.y, self.ball.vy
        if size > self.widest:
            return 0.0
        speed = PASS_SPEED if passes else SHOT_SPEED
        slope = self.slope(offset, speed)
        doubt = style.scatter * (0.008 + 0.03 * abs(vy) + (self.corner_doubt if size > _FLAT - 0.001 else 0.0))
        width = table.figure.foot_width / 2 + table.ball_radius * math.hypot(1.0, slope)
        through, worth, passed = 1.0, 0.0, 0
        for index in RIVAL_INDICES:
            rod = table.rods[index]
            way = rod.x - x
            if way <= 0.0:
                continue
            crossing = y + slope * way
            if not 0.02 < crossing < table.width - 0.02:
                return worth
            feared = style.reaction * (way / speed + 0.05) ** 2 / 2
            gap = abs(rod.beside(rivals.position(rod, self.wait + way / SHOT_SPEED), crossing)) - width - feared
            clear = _chance(gap, 0.002 + doubt * way + 0.03 * abs(rivals.velocity(rod)) + feared)
            through *= 0.5 + clear / 2 if rivals.is_up(rod) else clear
            if passes:
                reachable = abs(self.landing(offset) - table.middle) < table.middle - 0.07
                return through * style.passing / (1 + abs(slope)) if reachable else 0.0
            if passed < 2 and self.rod.role != Role.ATTACK:
                worth += style.clearance * through * (0.5 if passed else 1.0)
            passed += 1
        way, mouth = table.length - x, table.goal_width / 2 - table.ball_radius + 0.004
        return worth + (1 - worth) * through * _chance(mouth - abs(y + slope * way - table.middle), doubt * way + 0.002)

    def best(self, now: float, reach: float, passing: bool) -> Option:
        """Of those within about `reach` of the foot's offset `now`."""
        table, x, y, vy = self.ball.table, self.ball.x, self.ball.y, self.ball.vy
        best = -1.0, Option(0.0, 0.0, False)
        for step in range(-4, 5):
            aim = table.middle + _AIM_STEP * table.goal_width * step
            slope = (aim - y) / (table.length - x) - 0.65 * vy / SHOT_SPEED
            if abs(slope) > 0.02:
                offset = math.copysign(_FLAT + abs(slope) / self.gain, slope)
                best = self.better(best, offset, False, now, reach, passing)
        best = self.better(best, 0.0, False, now, reach, passing)
        may_pass = self.rod.role == Role.MIDFIELD
        if self.rod.role != Role.ATTACK:
            for offset in _ANGLED:
                best = self.better(best, offset, False, now, reach, passing)
                if may_pass:
                    best = self.better(best, offset, True, now, reach, passing)
        if may_pass:
            best = self.better(best, 0.0, True, now, reach, passing)
        return best[1]

    def better(
        self, best: tuple[float, Option], offset: float, soft: bool, now: float, reach: float, passing: bool
    ) -> tuple[float, Option]:
        """This kick with its rank, if that is above the best so far."""
        if abs(offset) > self.widest:
            return best
        worth = self.worth(offset, soft)
        way = max(0.0, abs(offset - now) - (0.0 if offset else _FLAT))
        rank = worth * (1.3 if soft and passing else 1.0) / (1 + (way / reach) ** 2) - way  # a pass takes preparing
        return (rank, Option(worth, offset, soft)) if rank > best[0] else best
