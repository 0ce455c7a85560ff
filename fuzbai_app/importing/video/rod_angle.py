"""A rod's angle, from the outline that its figures would have at each angle, seen from where the camera is."""

import math
from collections.abc import Sequence

import numpy as np

from fuzbai_app.importing.video.camera import Camera
from fuzbai_app.importing.video.clip import Image
from fuzbai_app.importing.video.rod_slide import peak_offset
from fuzbai_app.importing.video.rod_strips import AXIS, CELL, COLUMNS, row_at
from fuzbai_app.recording.log import Column
from fuzbai_app.table.angles import wrap_angle
from fuzbai_app.table.figure import Figure
from fuzbai_app.table.frames import Floats

_STEP = math.radians(7.5)
_ANGLES = np.arange(-24, 24) * _STEP
_RIVALS = np.abs(wrap_angle(_ANGLES[:, None] - _ANGLES)) > 3.5 * _STEP
_SHADOW = 0.35  # of the floor's brightness, which a shadow may take
_LEAD = 14.0  # cells of outline, by which the best angle must beat every rival
_SIDE_ON = 0.88  # of a figure's full length that shows
_FILLED = 0.45  # the mean over the outline, where a figure's pixel is 1 and the floor's is −1


def _discs(figure: Figure) -> Floats:
    """A figure seen along its rod. Each row: how far below the axis, the radius, and half the width along the rod."""
    head = figure.head_top / 3
    knots = [
        (head - figure.head_top, head, head),
        (-0.002, figure.shoulder_depth / 2, figure.shoulder_width / 2),
        (figure.leg_top + head, figure.leg_depth_top / 2, figure.foot_width / 2),
        (figure.leg_bottom, figure.leg_depth_bottom / 2, figure.leg_width / 2),
        (figure.toe, figure.foot_depth / 2, figure.foot_width / 2),
    ]
    columns = np.array(knots).T
    below = np.linspace(columns[0, 0], columns[0, -1], 30)
    return np.column_stack([np.interp(below, columns[0], column) for column in columns])


class AngleGauge:
    """`samples` are a rod's differences from its `bare` strip, each with its figures' y."""

    def __init__(self, camera: Camera, x: float, bare: Image, samples: Sequence[tuple[Column, Floats]]) -> None:
        eye_x, self._eye_y, eye_z = camera.position.tolist()
        below, radius, self._half_width = _discs(camera.table.figure).T
        ahead, up = -np.outer(np.sin(_ANGLES), below), -np.outer(np.cos(_ANGLES), below)
        height = eye_z - camera.table.rod_height
        self._nearer = height / (height - up)  # how much larger each disc shows than at the rod's height
        middle = (x + ahead - eye_x) * self._nearer + eye_x - x
        reach = radius * self._nearer * math.hypot(1, (x - eye_x) / height)
        self._covers = np.abs(COLUMNS[:, None, None] * CELL - middle) <= reach  # by column, angle and disc
        # Side on to the camera, a turn hardly moves the outline, and a shorter leg would pass for one.
        self._side_on = np.abs(np.sin(_ANGLES + math.atan2(x - eye_x, height))) > _SIDE_ON
        self._outlines: dict[int, tuple[Column, Column]] = {}
        self._last_row = len(bare)
        shown = [d[np.clip(row_at(ys), 0, len(d) - 1).astype(int)][:, [AXIS - 4, AXIS + 4]].mean() for d, ys in samples]
        self._contrast = float(np.median(shown)) if shown else 0.0
        # With less, a figure's shadow would pass for its leg.
        self._clear = self._contrast > 1.3 * _SHADOW * float(np.median(bare))

    def read(self, difference: Column, figures: Floats) -> float:
        """NaN where another angle would look much the same, as feet up and feet down often do."""
        if not self._clear:
            return math.nan
        evidence = np.clip(difference * (4 / self._contrast) - 2.2, -1, 1)
        totals = np.pad(np.cumsum(evidence, axis=0), ((1, 0), (0, 0)))
        scores, areas, columns = np.zeros(len(_ANGLES)), np.zeros(len(_ANGLES)), np.arange(len(COLUMNS))[:, None]
        for y, row in zip(figures.tolist(), row_at(figures).round().astype(int).tolist(), strict=True):
            low, high = (np.clip(row + edge, 0, self._last_row) for edge in self._outline(y))
            scores += (totals.take(high * len(COLUMNS) + columns) - totals.take(low * len(COLUMNS) + columns)).sum(
                axis=0
            )
            areas += (high - low).sum(axis=0)
        best = int(scores.argmax())
        lead = scores[best] - scores[_RIVALS[best]].max()
        if self._side_on[best] or lead < _LEAD * math.sqrt(len(figures)) or scores[best] < _FILLED * areas[best]:
            return math.nan
        return wrap_angle(
            float(_ANGLES[best] + _STEP * peak_offset(*scores.take([best - 1, best, best + 1], mode="wrap")))
        )

    def _outline(self, y: float) -> tuple[Column, Column]:
        """For each column and angle, the first row of a figure at y and the one past its last, from its own."""
        place = round(y / 0.02)
        if place not in self._outlines:
            middle, half = (place * 0.02 - self._eye_y) * (self._nearer - 1), self._half_width * self._nearer
            low = np.where(self._covers, middle - half, 1).min(axis=2)
            high = np.where(self._covers, middle + half, -1).max(axis=2)
            first, past = (np.where(low < high, edge / CELL + 0.5, 0).round().astype(np.int32) for edge in (low, high))
            self._outlines[place] = first, past
        return self._outlines[place]
