"""An agent's idea of the present, made from late and noisy cameras and from what it ordered itself."""

import math
from collections import deque

from fuzbai_app.agents.path import Path
from fuzbai_app.table.commands import Command
from fuzbai_app.table.drives import Drive
from fuzbai_app.table.frames import TICK, Observation
from fuzbai_app.table.geometry import OWN_RODS, wrap_angle
from fuzbai_app.table.params import Drives
from fuzbai_app.tracking.merge import merge_ball

_LONGEST_DELAY = 15  # ticks
_USUAL_DELAY = 4
_COAST = 30  # ticks for which an unseen ball is taken to roll on
_JUMP = 0.008  # m; a ball this far from where it should be was hit
_SMOOTHING = 0.25


class Sight:
    """The delay isn't told: it is the lag at which the cameras best match the agent's own swings."""

    def __init__(self) -> None:
        self.drives = [Drive(rod, Drives()) for rod in OWN_RODS]
        self.lag = _USUAL_DELAY
        self.rows: list[list[float]] = []  # the cameras' latest report
        self._past = deque(([0.5] * 4 + [0.0] * 4 for _ in range(_LONGEST_DELAY + 2)), _LONGEST_DELAY + 2)
        self._misfit = [0.02 * abs(lag - _USUAL_DELAY) for lag in range(_LONGEST_DELAY + 1)]
        self._x = self._y = self._vx = self._vy = 0.0
        self._unseen = _COAST
        self._ticks = 0

    @property
    def seen_x(self) -> float:
        """The ball's, as late as the cameras have it."""
        return self._x

    def ordered(self, command: Command) -> None:
        self.drives[command[0] - 1].order(*command[1:])

    def update(self, seen: Observation) -> Path | None:
        """Take in a tick's report, and give the ball as it should be by now."""
        first, second = self.rows = seen.rows.tolist()
        self._follow_rods(first, second)
        return self._follow_ball(first, second)

    def _follow_ball(self, first: list[float], second: list[float]) -> Path | None:
        sighting = merge_ball(first, second)
        if sighting is None or math.isnan(sighting[3] + sighting[4]):
            self._unseen += 1
            if self._unseen > _COAST or (math.isnan(first[0]) and math.isnan(second[0])):
                return None
            self._x += self._vx * TICK
            self._y += self._vy * TICK
        else:
            x, y, _, vx, vy = sighting
            due_x, due_y = self._x + (self._vx + vx) * TICK / 2, self._y + (self._vy + vy) * TICK / 2
            if not self._unseen and abs(x - due_x) + abs(y - due_y) < _JUMP:
                x, y = due_x + (x - due_x) * _SMOOTHING, due_y + (y - due_y) * _SMOOTHING
            self._x, self._y, self._vx, self._vy, self._unseen = x, y, vx, vy, 0
        return Path(self._x, self._y, self._vx, self._vy).after(self.lag * TICK)

    def _follow_rods(self, first: list[float], second: list[float]) -> None:
        a, b, c, d = drives = self.drives
        for drive in drives:
            drive.advance(TICK)
        self._past.appendleft(
            [
                a.slide.place,
                b.slide.place,
                c.slide.place,
                d.slide.place,
                a.turn.place,
                b.turn.place,
                c.turn.place,
                d.turn.place,
            ]
        )
        # One rod a tick is checked against the cameras, which is often enough.
        self._ticks += 1
        k = self._ticks % 4
        drive, then = drives[k], self._past[self.lag]
        index = drive.rod.index
        angle = first[13 + index]
        if abs(self._past[0][4 + k] - self._past[self.lag + 1][4 + k]) > 0.3 and not math.isnan(angle):
            self._learn_delay(4 + k, angle)
        off = (first[5 + index] + second[5 + index]) / 2 - then[k]
        if abs(off) > 0.03:  # held back, or moved by someone else
            drive.slide.place = min(1.0, max(0.0, drive.slide.place + off / 2))
            drive.slide.moving = True
            for past in self._past:
                past[k] += off / 2

    def _learn_delay(self, column: int, angle: float) -> None:
        self._misfit = [
            0.98 * misfit + min(0.3, abs(wrap_angle(angle - past[column])))
            for misfit, past in zip(self._misfit, self._past, strict=False)
        ]
        self.lag = self._misfit.index(min(self._misfit))
