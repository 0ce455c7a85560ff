"""Keeping a slow ball at one rod, with touches that settle it where a kick is clean, or roll it along the rod."""

import math
from enum import Enum, auto

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills import footwork, sliding
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command

_MOVE_SPEED, _DETOUR = 0.28, 0.14  # m/s along the rod
_NEAREST, _HOME, _FURTHEST = 0.004, 0.02, 0.041  # m ahead of the rod, where the ball should come to rest
_WEDGE = 0.036  # m from the rod, where a foot stops a ball dead
_STILL = 0.03  # m/s
_PATIENCE = 45  # ticks for one touch
_LEAN = 0.13  # rad
_CREEPING, _QUICK = 0.015, 0.16  # m/s; a quick ball would bounce off anything but a wedge
_TOUCH_TAKES, _SOON = 0.16, 0.4  # s
_ROOM = 0.016  # m beyond the ball, where a foot must fit to stop it and to bring it back
_SKIDDING = 0.012  # m/s lost in a tick


class _Move(Enum):
    BLOCK = auto()
    PUSH = auto()
    ALONG = auto()


class Holder:
    def __init__(self) -> None:
        self.goal: float | None = None  # the y that the ball is being moved to
        self._touch: _Move | None = None
        self._way = 0.0  # in which the touch changes the ball's velocity
        self._ticks = 0
        self._block_at = self._last_speed = 0.0
        self._planted: float | None = None  # the position at which the foot came down beside the ball

    def command(self, drive: Drive, ball: BallTrajectory) -> Command | None:
        """None while the ball needs no touch."""
        ahead, vy = ball.x - drive.rod.x, self._wanted_along(drive, ball)
        self._ticks += 1
        if self._is_over(ball, ahead, vy):
            self._choose(drive, ball, vy)
        self._last_speed = math.hypot(ball.vx, ball.vy)
        if self._touch is _Move.BLOCK:
            lined_up = abs(drive.rod.beside(drive.slide.place, ball.y)) < 0.012
            if not (lined_up and footwork.is_on_side(drive, ball, self._way)):
                self._block_at = _where_to_block(ahead + ball.vx * 0.02, ball.vx)
            return footwork.block(drive, ball, self._way, self._block_at)
        if self._touch is _Move.PUSH:
            return footwork.push_across(drive, ball, self._way, _homing_speed(ahead))
        if self._touch is _Move.ALONG:
            return self._touch_along(drive, ball, vy * self._way)
        return None

    def _touch_along(self, drive: Drive, ball: BallTrajectory, speed: float) -> Command | None:
        """A foot that pushes leans a little, so that the ball also goes toward its home."""
        rod, slide, way = drive.rod, drive.slide, self._way
        ahead = ball.x - rod.x
        later = ahead + ball.vx * _SOON
        lean = 0.0 if speed <= 0.0 else _LEAN if later < -0.005 else -_LEAN if later > 0.03 else 0.0
        angle = ball.table.bearing(ahead + ball.vx * 0.03) + lean
        if self._planted is None:
            position = footwork.place_beside(drive, ball, way, speed > 0.0)
            if math.isinf(position):
                self._touch = None
                return None
            if step := footwork.step_beside(drive, ball, way, position, angle):
                return step
            self._planted = slide.place
        if speed <= 0.0:
            return Command(rod.role, self._planted, angle)
        if not 0.0 < slide.place + way * 0.001 < 1.0:
            self._touch = None
        return sliding.push(drive, way, speed, angle)

    def _wanted_along(self, drive: Drive, ball: BallTrajectory) -> float:
        if self.goal is None:
            return 0.0
        rod = drive.rod
        room = rod.side_reach + _ROOM
        way = min(rod.figure_y(1.0, rod.figures - 1) - room, max(rod.first + room, self.goal)) - ball.y
        if abs(way) < 0.008 + 0.11 * max(0.0, ball.vy * math.copysign(1.0, way)):
            self.goal = None
            return 0.0
        toward = math.copysign(1.0, way)
        if ball.vy * toward < 0.05 and math.isinf(footwork.place_beside(drive, ball, toward, pushes=True)):
            return -toward * _DETOUR  # between two figures' ranges: back to where one can get behind it
        return toward * min(_MOVE_SPEED, 0.05 + 4 * abs(way))

    def _is_over(self, ball: BallTrajectory, ahead: float, vy: float) -> bool:
        if self._touch is None or self._ticks > _PATIENCE:
            return True
        if self._touch is _Move.BLOCK:
            can_wait = abs(vy - ball.vy) > 0.06 and _time_left(ahead, ball.vx) > 0.5
            return ball.vx * self._way > -0.012 or can_wait
        if self._touch is _Move.PUSH:
            return ball.vx * self._way > 0.7 * _homing_speed(ahead) or ball.vx * self._way < -0.04
        return (vy - ball.vy) * self._way < 0.015 + 0.2 * abs(vy) or _time_left(ahead, ball.vx) < _TOUCH_TAKES

    def _choose(self, drive: Drive, ball: BallTrajectory, vy: float) -> None:
        ahead, vx, along = ball.x - drive.rod.x, ball.vx, vy - ball.vy
        rest, left = _rest(ahead, vx), _time_left(ahead, vx)
        runs_off = (rest > _FURTHEST and vx > _CREEPING) or (rest < _NEAREST and vx < -_CREEPING)
        falls_short = not runs_off and not _NEAREST < rest < _FURTHEST + 0.003
        needs_along = abs(along) > _STILL + 0.35 * abs(vy)
        way = math.copysign(1.0, along)
        needs_along = needs_along and math.isfinite(footwork.place_beside(drive, ball, way, vy * way > 0.0))
        skids = _SKIDDING < self._last_speed - math.hypot(vx, ball.vy) < 3 * _SKIDDING and left > 0.12
        self._touch, self._planted, self._ticks = None, None, 0
        if skids:  # it is not yet known how it will roll
            return
        if runs_off and (left < _SOON or not needs_along):
            self._touch, self._way = _Move.BLOCK, -math.copysign(1.0, vx)
            self._block_at = _where_to_block(ahead, vx)
        elif falls_short and (not needs_along or (abs(rest) > _FURTHEST and abs(ball.vy) < 0.08)):
            self._touch, self._way = _Move.PUSH, math.copysign(1.0, _HOME - rest)
        elif needs_along and left > _TOUCH_TAKES:
            self._touch, self._way = _Move.ALONG, way


def _rest(ahead: float, vx: float) -> float:
    """Where the ball would come to rest, on a floor like FuzbAI's."""
    return ahead + vx * abs(vx) / (0.06 + 0.14 * abs(vx))


def _homing_speed(ahead: float) -> float:
    """From far behind it is quicker to push the ball too hard, and block it."""
    return 0.12 if ahead < -0.005 else math.sqrt(0.07 * abs(_HOME - ahead))


def _where_to_block(ahead: float, vx: float) -> float:
    """How far ahead the foot should meet the ball."""
    way = math.copysign(1.0, vx)
    wanted = way * _WEDGE if abs(vx) > _QUICK else _HOME + way * 0.008
    return way * max(way * wanted, way * ahead + 0.002)


def _time_left(ahead: float, vx: float) -> float:
    """Seconds until the ball is too far from the rod for an easy touch."""
    return max(0.0, (math.copysign(_WEDGE + 0.004, vx) - ahead) / vx) if abs(vx) > _CREEPING else math.inf
