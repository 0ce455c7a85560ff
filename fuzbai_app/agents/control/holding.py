"""Keeping a slow ball at one rod: touches that settle it where a kick is clean, or roll it along the rod."""

import math
from enum import Enum, auto

from fuzbai_app.agents.control import footwork
from fuzbai_app.agents.control.footwork import BEHIND, IN_FRONT
from fuzbai_app.agents.path import Path
from fuzbai_app.table.commands import Command
from fuzbai_app.table.drives import Drive

MOVE_SPEED = 0.28  # m/s along the rod
_NEAREST, _HOME, _FURTHEST = 0.006, 0.02, 0.036  # m ahead of the rod, where the ball should come to rest
_DEEP = -0.036  # behind this a foot from behind only pins the ball
_STILL = 0.025  # m/s
_HOMING = 0.14  # m/s
_PATIENCE = 45  # ticks for one touch
_LEAN = 0.17  # rad


class _Touch(Enum):
    ACROSS = auto()
    ALONG = auto()


class Holder:
    def __init__(self) -> None:
        self.goal: float | None = None  # the y that the ball is being moved to
        self._touch: _Touch | None = None
        self._way = 0.0  # in which the touch changes the ball's velocity
        self._ticks = 0

    def command(self, drive: Drive, ball: Path) -> Command | None:
        """None while the ball needs no touch."""
        ahead = ball.x - drive.rod.x
        vx, vy = _wanted_across(ahead, ball.vx), self._wanted_along(drive, ball)
        self._ticks += 1
        if self._is_over(ball, ahead, vx, vy):
            self._choose(drive, ball, vx, vy)
        if self._touch is _Touch.ACROSS:
            return footwork.touch_across(drive, ball, BEHIND if self._way > 0 else IN_FRONT, vx * self._way)
        if self._touch is _Touch.ALONG:
            rest = ahead + ball.vx * 0.4
            lean = _LEAN if rest < _DEEP + 0.01 else -_LEAN if rest > 0.048 else 0.0
            return footwork.touch_along(drive, ball, self._way, vy * self._way, lean)
        return None

    def _wanted_along(self, drive: Drive, ball: Path) -> float:
        rod = drive.rod
        if self.goal is None and ball.x - rod.x < _DEEP and abs(ball.vx) < 0.02 and abs(ball.vy) < 0.06:
            return math.copysign(0.12, ball.table.middle - ball.y)  # only a leaning foot digs it out
        if self.goal is None:
            return 0.0
        # A foot must fit beyond the ball, to stop it and to bring it back.
        room = rod.side_reach + 0.016
        way = min(rod.figure_y(1.0, rod.figures - 1) - room, max(rod.first + room, self.goal)) - ball.y
        if abs(way) < 0.008 + 0.11 * max(0.0, ball.vy * math.copysign(1.0, way)):
            self.goal = None
            return 0.0
        return math.copysign(min(MOVE_SPEED, 0.05 + 4 * abs(way)), way)

    def _is_over(self, ball: Path, ahead: float, vx: float, vy: float) -> bool:
        if self._touch is None or self._ticks > _PATIENCE:
            return True
        if self._touch is _Touch.ACROSS:
            return (vx - ball.vx) * self._way < 0.012 or (ahead < _DEEP and self._way > 0 and ball.vx > -0.02)
        return (vy - ball.vy) * self._way < 0.015 + 0.2 * abs(vy) or _time_left(ahead, ball.vx) < 0.14

    def _choose(self, drive: Drive, ball: Path, vx: float, vy: float) -> None:
        ahead, self._ticks = ball.x - drive.rod.x, 0
        across, along = vx - ball.vx, vy - ball.vy
        needs_across = abs(across) > 0.015 and not (ahead < _DEEP and across > 0 and ball.vx > -0.02)
        needs_along = abs(along) > _STILL + 0.35 * abs(vy)
        needs_along = needs_along and footwork.place_beside(drive, ball, math.copysign(1.0, along)) is not None
        if needs_across and (not needs_along or _time_left(ahead, ball.vx) < 0.4):
            self._touch, self._way = _Touch.ACROSS, math.copysign(1.0, across)
        elif needs_along:
            self._touch, self._way = _Touch.ALONG, math.copysign(1.0, along)
        else:
            self._touch = None


def _time_left(ahead: float, vx: float) -> float:
    """Seconds until the ball is too far from the rod for an easy touch."""
    return max(0.0, ((0.042 if vx > 0 else -0.03) - ahead) / vx) if abs(vx) > 0.02 else math.inf


def _wanted_across(ahead: float, vx: float) -> float:
    """The ball's own speed, if that will do."""
    rest = ahead + vx * abs(vx) / (0.06 + 0.14 * abs(vx))  # on a floor like FuzbAI's
    if _NEAREST < rest < _FURTHEST:
        return vx
    way = _HOME - ahead
    if way > 0.022:  # quickly forward, to be stopped from in front
        return vx if 0.04 < vx < 1.5 * _HOMING else _HOMING
    if _NEAREST < ahead < _FURTHEST or (way * vx < 0 and abs(vx) > 0.04):
        return 0.0
    return math.copysign(math.sqrt(0.07 * abs(way)), way) if way * vx < 0 or abs(vx) < 0.05 else 0.0
