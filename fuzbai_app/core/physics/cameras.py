"""The two cameras: noise, delay and lost frames."""

import math
import struct
from collections import deque

import numpy as np

from fuzbai_app.core.config.params import Params, specs
from fuzbai_app.core.physics.optics import see_ball
from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import TICK, Floats
from fuzbai_app.core.table.table import Table

Truth = list[float]  # a packed frame

HISTORY = math.ceil((specs()["cameras.delay"].high + specs()["cameras.jitter"].high) / TICK) + 2
_ROWS = struct.Struct(f"{2 * at.SEEN_SIZE}d")  # quicker than numpy at reading Python's floats
_NOISE_BLOCK = 256
SERVE_JUMP = 0.3  # m in a tick, which is no motion
_UNSEEN = (math.nan, math.nan, math.nan, math.nan, 0.0)


def delay_in_ticks(seconds: float) -> tuple[int, float]:
    """The whole ticks, and the share of one more."""
    whole, share = divmod(round(max(0.0, seconds) / TICK, 6), 1.0)
    return int(whole), share


def noise_widths(params: Params) -> Floats:
    """The noise's half-width on each value of a camera's report."""
    widths, cameras = np.zeros(at.SEEN_SIZE), params.cameras
    widths[at.SEEN_BALL_POSITION], widths[at.SEEN_BALL_VELOCITY] = cameras.position_noise, cameras.velocity_noise
    widths[at.SEEN_ROD_POSITION], widths[at.SEEN_ROD_ANGLE] = cameras.rod_position_noise, cameras.rod_angle_noise
    return widths


class Cameras:
    def __init__(self, params: Params, table: Table, random: np.random.Generator) -> None:
        self._random = random
        self._history: deque[Truth] = deque(maxlen=HISTORY)
        self._ball = _UNSEEN, _UNSEEN
        self._draw()
        self.configure(params, table)

    def configure(self, params: Params, table: Table) -> None:
        cameras = params.cameras
        self._table, self._params, self._offset = table, cameras, (cameras.offset_x, cameras.offset_y)
        self._lag, self._between = delay_in_ticks(cameras.delay)
        self._widths = noise_widths(params)
        self._scale_noise()

    def _scale_noise(self) -> None:
        """The ball's noise is added with its blur, in plain Python; the rods' in one step."""
        self._noise = self._unit_noise * self._widths
        self._ball_noise = self._noise[..., at.SEEN_BALL_MOTION].tolist()
        self._noise[..., at.SEEN_BALL] = 0.0

    def _draw(self) -> None:
        self._unit_noise = self._random.uniform(-1.0, 1.0, (_NOISE_BLOCK, 2, at.SEEN_SIZE))
        self._used = 0

    def capture(self, truth: Truth) -> None:
        """Take a new tick's picture, and let the one that is due arrive."""
        self._history.append(truth)
        params = self._params
        if params.dropped and self._random.random() < params.dropped:
            return
        if params.jitter:
            self._lag, self._between = delay_in_ticks(params.delay + params.jitter * self._random.uniform(-1.0, 1.0))
        if len(self._history) > self._lag + 1:  # until then the first picture stands, noise and all
            self._used += 1
            if self._used == _NOISE_BLOCK:
                self._draw()
                self._scale_noise()
        self._develop()

    def retake(self, truth: Truth) -> None:
        """Replace this tick's picture, after something was placed by hand."""
        if self._history:
            self._history.pop()
        self._history.append(truth)
        self._develop()

    def delayed(self) -> Truth:
        back = self._lag + 1
        if back >= len(self._history):
            return self._history[0]
        newer = self._history[-back]
        if not self._between:
            return newer
        older = self._history[-back - 1]
        if not abs(newer[0] - older[0]) + abs(newer[1] - older[1]) < SERVE_JUMP:
            older = newer[at.FRAME_BALL] + older[at.FRAME_RODS]
        return [a + (b - a) * self._between for a, b in zip(newer, older, strict=True)]

    def _develop(self) -> None:
        truth, (near, far), (first, second) = self.delayed(), self._ball_noise[self._used], self._ball
        first = see_ball(self._table, 0, truth, near, self._offset, first)
        second = see_ball(self._table, 1, truth, far, self._offset, second)
        self._ball, rods = (first, second), truth[at.FRAME_RODS]
        clean = np.ndarray((2, at.SEEN_SIZE), float, _ROWS.pack(*first, *rods, *second, *rods))
        self.rows: Floats = clean + self._noise[self._used]
        if self._params.wrap_angles:
            self.rows[:, at.SEEN_ROD_ANGLE] = wrap_angle(self.rows[:, at.SEEN_ROD_ANGLE])
