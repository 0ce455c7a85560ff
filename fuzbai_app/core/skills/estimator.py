"""Estimates the ball and an agent's own rods, from late and noisy cameras and from what the agent ordered."""

import math

from fuzbai_app.core.config.params import Drives
from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.angles import turn_between
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import TICK, Row
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.tracking.merge import merge_ball

_LONGEST_DELAY = 15  # ticks
_KEPT = _LONGEST_DELAY + 2
_USUAL_DELAY = 4  # ticks
_COAST = 30  # ticks for which an unseen ball is taken to roll on
_JUMP = 0.008  # m; a ball this far from where it should be was hit
_SMOOTHING = 0.25  # the weight of a new sighting against the prediction
_SWINGING = 0.3  # rad that a rod must have turned for its angle to tell the delay, and the most that one misfit counts
_MEMORY = 0.98  # the share of each delay's misfit that is kept from one comparison to the next
_DISPLACED = 0.03  # share of its travel by which a rod is off when it was held back, or moved by someone else


class StateEstimator:
    """The delay isn't told: it is the lag at which the cameras best match the agent's own swings."""

    def __init__(self, table: Table, limits: Drives | None = None) -> None:
        self.drives = [Drive(rod, limits or Drives()) for rod in table.own_rods]
        self.lag = _USUAL_DELAY
        # The ball, as late as the cameras have it.
        self.seen_x = self.seen_y = self._vx = self._vy = 0.0
        self.unseen = _COAST  # ticks
        # Each drive's last positions and angles, in rings that `_ticks` goes round.
        self._positions = [[0.5] * _KEPT for _ in self.drives]
        self._angles = [[0.0] * _KEPT for _ in self.drives]
        self._misfit = [0.02 * abs(lag - _USUAL_DELAY) for lag in range(_LONGEST_DELAY + 1)]
        self._ticks = 0

    def ordered(self, command: Command) -> None:
        drive, position, angle, slide_speed, turn_speed = command
        self.drives[drive - 1].order(position, angle, slide_speed, turn_speed)

    def update(self, table: Table, first: Row, second: Row) -> BallTrajectory | None:
        """Take in a tick's report, and give the ball as it should be by now."""
        self._follow_rods(first, second)
        sighting = merge_ball(table, first, second)
        if sighting is None:
            return self._coast(table, first, second)
        x, y, _, vx, vy = sighting
        if math.isnan(vx + vy):
            return self._coast(table, first, second)
        due_x, due_y = self.seen_x + (self._vx + vx) * TICK / 2, self.seen_y + (self._vy + vy) * TICK / 2
        if not self.unseen and abs(x - due_x) + abs(y - due_y) < _JUMP:
            x, y = due_x + (x - due_x) * _SMOOTHING, due_y + (y - due_y) * _SMOOTHING
        self.seen_x, self.seen_y, self._vx, self._vy, self.unseen = x, y, vx, vy, 0
        return BallTrajectory(table, x, y, vx, vy).after(self.lag * TICK)

    def _coast(self, table: Table, first: Row, second: Row) -> BallTrajectory | None:
        self.unseen += 1
        if self.unseen > _COAST or (math.isnan(first[0]) and math.isnan(second[0])):
            return None
        self.seen_x += self._vx * TICK
        self.seen_y += self._vy * TICK
        return BallTrajectory(table, self.seen_x, self.seen_y, self._vx, self._vy).after(self.lag * TICK)

    def _follow_rods(self, first: Row, second: Row) -> None:
        self._ticks += 1
        now, then = self._ticks % _KEPT, (self._ticks - self.lag) % _KEPT
        for k in range(4):
            drive = self.drives[k]
            drive.advance(TICK)
            self._positions[k][now], self._angles[k][now] = drive.slide.place, drive.turn.place
        # One rod a tick is checked against the cameras, which is often enough.
        k = self._ticks % 4
        drive, positions, angles = self.drives[k], self._positions[k], self._angles[k]
        angle = first[at.SEEN_FIRST_ANGLE + drive.rod.index]
        if abs(angles[now] - angles[then - 1]) > _SWINGING and not math.isnan(angle):
            self._learn_delay(angles, angle)
        column = at.SEEN_FIRST_POSITION + drive.rod.index
        off = (first[column] + second[column]) / 2 - positions[then]
        if abs(off) > _DISPLACED:
            drive.slide.place = min(1.0, max(0.0, drive.slide.place + off / 2))
            drive.slide.moving = True
            for past in range(_KEPT):
                positions[past] += off / 2

    def _learn_delay(self, angles: Row, seen: float) -> None:
        misfits, least, now = self._misfit, math.inf, self._ticks % _KEPT
        for lag in range(_LONGEST_DELAY + 1):
            off = abs(turn_between(angles[now - lag], seen))
            misfit = misfits[lag] = _MEMORY * misfits[lag] + min(_SWINGING, off)
            if misfit < least:
                self.lag, least = lag, misfit
