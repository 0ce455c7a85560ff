"""Keeping a slow ball at one rod: touches that settle it where a kick is clean, or roll it along the rod."""

import math
from enum import Enum, auto

from fuzbai_app.agents.control import footwork
from fuzbai_app.agents.path import Path
from fuzbai_app.table.commands import Command
from fuzbai_app.table.drives import Drive

_MOVE_SPEED = 0.28  # m/s along the rod
_NEAREST, _HOME, _FURTHEST = 0.004, 0.02, 0.041  # m ahead of the rod, where the ball should come to rest
_WEDGE = 0.036  # m from the rod, where a foot stops a ball dead
_STILL = 0.025  # m/s
_PATIENCE = 45  # ticks for one touch
_LEAN = 0.13  # rad
_SKIDDING = 0.012  # m/s lost in a tick


class _Touch(Enum):
    BLOCK = auto()
    PUSH = auto()
    ALONG = auto()


class Holder:
    def __init__(self) -> None:
        self.goal: float | None = None  # the y that the ball is being moved to
        self._touch: _Touch | None = None
        self._way = 0.0  # in which the touch changes the ball's velocity
        self._ticks = 0
        self._block_at = self._last_vx = 0.0

    def command(self, drive: Drive, ball: Path) -> Command | None:
        """None while the ball needs no touch."""
        ahead, vy = ball.x - drive.rod.x, self._wanted_along(drive, ball)
        self._ticks += 1
        if self._is_over(ball, ahead, vy):
            self._choose(drive, ball, vy)
        self._last_vx = ball.vx
        if self._touch is _Touch.BLOCK:
            if (ahead - self._block_at) * self._way < 0.0 and not footwork.is_on_side(drive, ball, self._way):
                self._block_at = ahead + ball.vx * 0.03
            return footwork.block(drive, ball, self._way, self._block_at)
        if self._touch is _Touch.PUSH:
            return footwork.push_across(drive, ball, self._way, _homing_speed(ahead))
        if self._touch is _Touch.ALONG:
            later = ahead + ball.vx * 0.4
            lean = _LEAN if later < -0.01 else -_LEAN if later > 0.032 else 0.0
            return footwork.touch_along(drive, ball, self._way, vy * self._way, lean)
        return None

    def _wanted_along(self, drive: Drive, ball: Path) -> float:
        if self.goal is None:
            return 0.0
        # A foot must fit beyond the ball, to stop it and to bring it back.
        rod = drive.rod
        room = rod.side_reach + 0.016
        way = min(rod.figure_y(1.0, rod.figures - 1) - room, max(rod.first + room, self.goal)) - ball.y
        if abs(way) < 0.008 + 0.11 * max(0.0, ball.vy * math.copysign(1.0, way)):
            self.goal = None
            return 0.0
        return math.copysign(min(_MOVE_SPEED, 0.05 + 4 * abs(way)), way)

    def _is_over(self, ball: Path, ahead: float, vy: float) -> bool:
        if self._touch is None or self._ticks > _PATIENCE:
            return True
        if self._touch is _Touch.BLOCK:
            can_wait = ball.time_to(ball.x - ahead + self._block_at, 0.5) == 0.5 and _time_left(ahead, ball.vx) > 0.5
            return ball.vx * self._way > -0.012 or can_wait
        if self._touch is _Touch.PUSH:
            return ball.vx * self._way > 0.7 * _homing_speed(ahead) or ball.vx * self._way < -0.04
        return (vy - ball.vy) * self._way < 0.015 + 0.2 * abs(vy) or _time_left(ahead, ball.vx) < 0.16

    def _choose(self, drive: Drive, ball: Path, vy: float) -> None:
        ahead, vx, along = ball.x - drive.rod.x, ball.vx, vy - ball.vy
        rest, left = _rest(ahead, vx), _time_left(ahead, vx)
        runs_off = (rest > _FURTHEST and vx > 0.015) or (rest < _NEAREST and vx < -0.015)
        falls_short = not runs_off and not _NEAREST < rest < _FURTHEST + 0.003
        needs_along = abs(along) > _STILL + 0.35 * abs(vy)
        needs_along = needs_along and footwork.place_beside(drive, ball, math.copysign(1.0, along)) is not None
        skids = _SKIDDING < abs(self._last_vx) - abs(vx) < 3 * _SKIDDING and left > 0.12
        self._touch, self._ticks = None, 0
        if runs_off and not skids and (left < 0.4 or not needs_along):
            self._touch, self._way = _Touch.BLOCK, -math.copysign(1.0, vx)
            self._block_at = _where_to_block(ahead, vx)
        elif falls_short and (not needs_along or (abs(rest) > _FURTHEST and abs(ball.vy) < 0.08)):
            self._touch, self._way = _Touch.PUSH, math.copysign(1.0, _HOME - rest)
        elif needs_along and left > 0.16:
            self._touch, self._way = _Touch.ALONG, math.copysign(1.0, along)


def _rest(ahead: float, vx: float) -> float:
    """Where the ball would come to rest, on a floor like FuzbAI's."""
    return ahead + vx * abs(vx) / (0.06 + 0.14 * abs(vx))


def _homing_speed(ahead: float) -> float:
    """From far behind it is quicker to push the ball too hard, and block it."""
    return 0.12 if ahead < -0.005 else math.sqrt(0.07 * abs(_HOME - ahead))


def _where_to_block(ahead: float, vx: float) -> float:
    """A slow ball stops at any foot; a quick one would bounce off all but a wedge."""
    way = math.copysign(1.0, vx)
    wanted = way * _WEDGE if abs(vx) > 0.16 else _HOME + way * 0.008
    return way * max(way * wanted, way * ahead + 0.002)


def _time_left(ahead: float, vx: float) -> float:
    """Seconds until the ball is too far from the rod for an easy touch."""
    return max(0.0, (math.copysign(_WEDGE + 0.004, vx) - ahead) / vx) if abs(vx) > 0.015 else math.inf
