"""The two cameras: perspective, occlusion, noise and delay."""

import math
import struct
from collections import deque

import numpy as np

from fuzbai_app.table import geometry as g
from fuzbai_app.table.frames import CLEAR_VIEW, TICK, Floats
from fuzbai_app.table.params import Params, specs

# The truth as one list: ball position and velocity, 8 rod positions, 8 rod angles.
Truth = list[float]

_HISTORY = math.ceil(specs()["cameras.delay"].high / TICK) + 2
_ROWS = struct.Struct("42d")  # quicker than numpy at reading Python's floats
_NOISE_BLOCK = 256
_LEAST_VISIBLE = 0.1
_BLUR = 2.0  # ours: a ball that is all but hidden has three times the noise
_UNSEEN = [math.nan] * 4 + [0.0]


class Cameras:
    def __init__(self, params: Params, random: np.random.Generator) -> None:
        self._random = random
        self._history: deque[Truth] = deque(maxlen=_HISTORY)
        self._ball = [_UNSEEN, _UNSEEN]
        self._draw()
        self.configure(params)

    def configure(self, params: Params) -> None:
        cameras = params.cameras
        self._field, self._wrap = params.field, cameras.wrap_angles
        self._lag, self._between = divmod(round(cameras.delay / TICK, 6), 1.0)
        self._widths = np.array(
            [cameras.position_noise] * 2
            + [cameras.velocity_noise] * 2
            + [0.0]
            + [cameras.rod_position_noise] * 8
            + [cameras.rod_angle_noise] * 8
        )
        self._scale_noise()

    def _scale_noise(self) -> None:
        """The ball's noise is added with its blur, in plain Python; the rods' in one step."""
        self._noise = self._unit_noise * self._widths
        self._ball_noise = self._noise[..., :4].tolist()
        self._noise[..., :5] = 0.0

    def _draw(self) -> None:
        self._unit_noise = self._random.uniform(-1.0, 1.0, (_NOISE_BLOCK, 2, 21))
        self._used = 0

    def capture(self, truth: Truth) -> None:
        """Take a new tick's picture, and let the one that is due arrive."""
        self._history.append(truth)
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
        back = int(self._lag) + 1
        if back >= len(self._history):
            return self._history[0]
        newer = self._history[-back]
        if not self._between:
            return newer
        older = self._history[-back - 1]
        if not abs(newer[0] - older[0]) + abs(newer[1] - older[1]) < 0.3:  # a serve is no motion
            older = newer[:6] + older[6:]
        return [a + (b - a) * self._between for a, b in zip(newer, older, strict=True)]

    def _develop(self) -> None:
        truth, (near, far) = self.delayed(), self._ball_noise[self._used]
        first, second = self._ball = [self._see_ball(0, truth, near), self._see_ball(1, truth, far)]
        rods = truth[6:]
        rows: Floats = np.ndarray((2, 21), float, _ROWS.pack(*first, *rods, *second, *rods)) + self._noise[self._used]
        if self._wrap:
            rows[:, 13:] = (rows[:, 13:] + math.pi) % math.tau - math.pi
        self.rows = rows

    def _see_ball(self, camera: int, truth: Truth, noise: list[float]) -> list[float]:
        x, y, z, vx, vy, vz = truth[:6]
        if math.isnan(x):
            return _UNSEEN
        visible = self._visible(g.CAMERA_X[camera], truth)
        if visible < _LEAST_VISIBLE:
            return [*self._ball[camera][:4], 0.0]
        # The cameras are calibrated for a ball on the floor: a higher one appears further out.
        depth = g.CAMERA_HEIGHT - z
        scale = (g.CAMERA_HEIGHT - g.BALL_RADIUS) / depth
        dx, dy = x - g.CAMERA_X[camera], y - g.CAMERA_Y
        blur = 1.0 + _BLUR * (1.0 - visible)
        return [
            x + dx * (scale - 1.0) + noise[0] * blur,
            y + dy * (scale - 1.0) + noise[1] * blur,
            (vx + dx * vz / depth) * scale + noise[2] * blur,
            (vy + dy * vz / depth) * scale + noise[3] * blur,
            CLEAR_VIEW * visible,
        ]

    def _visible(self, camera_x: float, truth: Truth) -> float:
        """The share of the ball that no rod or figure hides from this camera."""
        x, y, z = truth[:3]
        field, radius = self._field, g.BALL_RADIUS
        if not (-radius < x < field.length + radius and 0 < y < field.width and z < 0.8 * g.CAMERA_HEIGHT):
            return 0.0
        if z > g.ROD_HEIGHT or not field.has_rods:
            return 1.0
        # Where the line of sight crosses the plane of the rods.
        shrink = (g.CAMERA_HEIGHT - g.ROD_HEIGHT) / (g.CAMERA_HEIGHT - z)
        sight_x, sight_y = camera_x + (x - camera_x) * shrink, g.CAMERA_Y + (y - g.CAMERA_Y) * shrink
        rod = g.nearest_rod(sight_x)
        axis = rod.x - sight_x
        by_bar = _overlap(axis - g.ROD_RADIUS, axis + g.ROD_RADIUS) if abs(axis) < 0.025 else 0.0
        beside = rod.beside(truth[6 + rod.index], sight_y)
        if abs(beside) > g.SHOULDER_WIDTH / 2 + radius:
            return 1.0 - by_bar
        body = axis - g.SHOULDER_DEPTH / 2, axis + g.SHOULDER_DEPTH / 2
        by_body = _overlap(*body) - by_bar
        foot = axis - g.FOOT_BOTTOM * math.sin(truth[14 + rod.index])
        by_leg = _overlap(foot, body[0]) + _overlap(body[1], foot)
        return 1.0 - (
            by_bar
            + by_body * _overlap(beside - g.SHOULDER_WIDTH / 2, beside + g.SHOULDER_WIDTH / 2)
            + by_leg * _overlap(beside - g.LEG_WIDTH / 2, beside + g.LEG_WIDTH / 2)
        )


def _overlap(low: float, high: float) -> float:
    """The share of the ball's width that lies between two offsets from its centre."""
    radius = g.BALL_RADIUS
    span = (high if high < radius else radius) - (low if low > -radius else -radius)
    return span / (2 * radius) if span > 0.0 else 0.0
