"""What a kick is worth: the chance that it passes each rival rod, and then goes in."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from fuzbai_app.core.skills import aiming
from fuzbai_app.core.skills.aiming import FLAT, KEPT_SIDEWAYS, SHOT_SPEED
from fuzbai_app.core.skills.rivals import Rivals
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.rod import RIVAL_INDICES, Rod
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Role
from fuzbai_app.core.tactics.pro.style import Style
from fuzbai_app.core.value import Value

_PASS_SPEED = 2.4  # m/s
_STRAIGHT = 0.02  # a smaller slope is left to the flat of the foot
_WALL = 0.02  # m from a wall, at which a lane ends
_OUT_OF_REACH = 0.07  # m from a wall, within which the attack catches no pass
_KEEP_PASSING = 1.3  # favours a pass that is planned already, since it takes preparing
_AIM_STEP = 0.017 / FUZBAI.goal_width  # of the goal's width, between two of its nine aims
_ANGLED = (-0.016, -0.013, 0.013, 0.016)  # offsets for a clearance or a pass


class Option(NamedTuple):
    worth: float
    offset: float  # of the ball from the foot's middle, toward +y
    passes: bool


def _chance(margin: float, error: float) -> float:
    """The chance that a normally distributed error stays under the margin."""
    return 0.5 + 0.5 * math.erf(margin / error * 0.7071)


def lanes_for(style: Style, rivals: Rivals, rod: Rod, ball: BallTrajectory, wait: float) -> "Lanes":
    """For a ball as it will be when the foot meets it, `wait` seconds after the cameras' last frame."""
    front, gain = aiming.frontness(ball.x - rod.x), aiming.corner_gain(ball.x - rod.x)
    corner_error = 0.018 + 0.09 * front * (1 - front) + 0.06 * math.hypot(ball.vx / 2, ball.vy)
    return Lanes(style, rivals, rod, ball, wait, gain, 0.0145 + 0.006 * front, corner_error)


@dataclass(slots=True)
class Lanes(Value):
    style: Style
    rivals: Rivals
    rod: Rod
    ball: BallTrajectory
    wait: float
    gain: float  # of a kick's slope, for each metre of offset beyond the flat of the foot
    widest: float  # m of offset for which that gain holds
    corner_error: float  # the standard deviation that the corner adds to a slope

    def slope(self, offset: float, speed: float) -> float:
        return aiming.slope_for(offset, self.gain) + KEPT_SIDEWAYS * self.ball.vy / speed

    def landing(self, offset: float) -> float:
        """Where a pass reaches the attack's wedge."""
        ball = self.ball
        return ball.y + self.slope(offset, _PASS_SPEED) * (ball.table.own_rods[3].x + 0.03 - ball.x)

    def worth(self, offset: float, passes: bool) -> float:
        style, rivals, size = self.style, self.rivals, abs(offset)
        table, x, y, vy = self.ball.table, self.ball.x, self.ball.y, self.ball.vy
        if size > self.widest:
            return 0.0
        speed = _PASS_SPEED if passes else SHOT_SPEED
        slope = self.slope(offset, speed)
        error = style.scatter * (0.008 + 0.03 * abs(vy) + (self.corner_error if size > FLAT - 0.001 else 0.0))
        width = table.figure.foot_width / 2 + table.ball_radius * math.hypot(1.0, slope)
        unblocked, worth, passed = 1.0, 0.0, 0
        for index in RIVAL_INDICES:
            rod = table.rods[index]
            way = rod.x - x
            if way <= 0.0:
                continue
            crossing = y + slope * way
            if not _WALL < crossing < table.width - _WALL:
                return worth
            closed = style.reaction * (way / speed + 0.05) ** 2 / 2
            gap = abs(rod.beside(rivals.position(rod, self.wait + way / SHOT_SPEED), crossing)) - width - closed
            clear = _chance(gap, 0.002 + error * way + 0.03 * abs(rivals.velocity(rod)) + closed)
            unblocked *= 0.5 + clear / 2 if rivals.is_up(rod) else clear
            if passes:
                reachable = abs(self.landing(offset) - table.middle) < table.middle - _OUT_OF_REACH
                return unblocked * style.passing / (1 + abs(slope)) if reachable else 0.0
            if passed < 2 and self.rod.role != Role.ATTACK:
                worth += style.clearance * unblocked * (0.5 if passed else 1.0)
            passed += 1
        way, mouth = table.length - x, table.goal_width / 2 - table.ball_radius + 0.004
        return worth + (1 - worth) * unblocked * _chance(
            mouth - abs(y + slope * way - table.middle), error * way + 0.002
        )

    def best(self, now: float, reach: float, passing: bool) -> Option:
        """Of those within about `reach` of the foot's offset `now`."""
        table, x, y, vy = self.ball.table, self.ball.x, self.ball.y, self.ball.vy
        best = -1.0, Option(0.0, 0.0, False)
        for step in range(-4, 5):
            aim = table.middle + _AIM_STEP * table.goal_width * step
            slope = (aim - y) / (table.length - x) - KEPT_SIDEWAYS * vy / SHOT_SPEED
            offset = aiming.offset_for(slope, self.gain, _STRAIGHT)
            if offset:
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
        way = max(0.0, abs(offset - now) - (0.0 if offset else FLAT))
        rank = worth * (_KEEP_PASSING if soft and passing else 1.0) / (1 + (way / reach) ** 2) - way
        return (rank, Option(worth, offset, soft)) if rank > best[0] else best
