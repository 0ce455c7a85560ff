"""A rod's angle, from the outline that its figures would have at each angle, seen from where the camera is."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.figure import Figure
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.source import Image
from fuzbai_app.importing.video.rods.slide import peak_offset
from fuzbai_app.importing.video.rods.strips import AXIS, CELL, COLUMNS, row_at
from fuzbai_app.recording.log import Column

_STEP = math.radians(7.5)
_ANGLES = np.arange(-24, 24) * _STEP
_RIVALS = np.abs(wrap_angle(_ANGLES[:, None] - _ANGLES)) > 3.5 * _STEP
_SHADOW = 0.35  # of the floor's brightness, which a shadow may take
_MIN_LEAD = 20.0  # cells of outline, by which the best angle must beat every rival
_SIDE_ON = 0.88  # of a figure's full length that shows
_MIN_FILL = 0.5  # the mean over the outline, where a figure's pixel is 1 and the floor's is −1


def _discs(figure: Figure) -> Floats:
    """Models a figure as discs. Each row has the depth below the axis, the radius, and half the width along the rod."""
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


class AngleReader:
    """`samples` are a rod's differences from its `bare` strip, each with its figures' y."""

    def __init__(self, camera: Camera, x: float, bare: Image, samples: Sequence[tuple[Column, Floats]]) -> None:
        eye_x, self._eye_y, eye_z = camera.position.tolist()
        below, radius, self._half_width = _discs(camera.table.figure).T
        ahead, up = -np.outer(np.sin(_ANGLES), below), -np.outer(np.cos(_ANGLES), below)
        height = eye_z - camera.table.rod_height
        self._nearer = height / (height - up)  # how much larger each disc shows than at the rod's height
        middle = (x + ahead - eye_x) * self._nearer + eye_x - x
        reach = radius * self._nearer * math.hypot(1, (x - eye_x) / height)
        covers = np.abs(COLUMNS[:, None, None] * CELL - middle) <= reach  # by column, angle and disc
        self._columns, self._angles = np.nonzero(covers.any(axis=2))
        self._covers = covers[self._columns, self._angles]
        # Side on to the camera, a turn hardly moves the outline, and a shorter leg would pass for one.
        self._side_on = np.abs(np.sin(_ANGLES + math.atan2(x - eye_x, height))) > _SIDE_ON
        self._outlines: dict[int, tuple[Column, Column, Column]] = {}
        shown = [d[np.clip(row_at(ys), 0, len(d) - 1).astype(int)][:, [AXIS - 4, AXIS + 4]].mean() for d, ys in samples]
        self._contrast = float(np.median(shown)) if shown else 0.0
        # With less, a figure's shadow would pass for its leg.
        self._clear = self._contrast > 1.3 * _SHADOW * float(np.median(bare))

    def read(self, difference: Column, figures: Floats) -> float:
        """Returns NaN where another angle would look much the same, as feet up and feet down often do."""
        if not self._clear:
            return math.nan
        evidence = difference * (4 / self._contrast)
        evidence -= 2.2
        evidence.clip(-1, 1, out=evidence)
        totals = cv2.integral(evidence, sdepth=cv2.CV_32F)
        totals = totals[:, 1:] - totals[:, :-1]  # down each column
        sums, cells = np.zeros(len(self._columns), np.float32), np.zeros(len(self._columns))
        for y, row in zip(figures.tolist(), row_at(figures).round().astype(int).tolist(), strict=True):
            first, past, count = self._outline(y)
            shift = row * len(COLUMNS)
            sums += totals.take(past + shift, mode="clip") - totals.take(first + shift, mode="clip")
            cells += count
        scores, areas = (np.bincount(self._angles, values, len(_ANGLES)) for values in (sums, cells))
        best = int(scores.argmax())
        lead = scores[best] - scores[_RIVALS[best]].max()
        if self._side_on[best] or lead < _MIN_LEAD * math.sqrt(len(figures)) or scores[best] < _MIN_FILL * areas[best]:
            return math.nan
        return wrap_angle(
            float(_ANGLES[best] + _STEP * peak_offset(*scores.take([best - 1, best, best + 1], mode="wrap")))
        )

    def _outline(self, y: float) -> tuple[Column, Column, Column]:
        """For each column that a figure at y covers, returns its first cell, the one past its last, and their count."""
        place = round(y / 0.02)
        if place not in self._outlines:
            nearer = self._nearer[self._angles]
            middle, half = (place * 0.02 - self._eye_y) * (nearer - 1), self._half_width * nearer
            low = np.where(self._covers, middle - half, np.inf).min(axis=1)
            high = np.where(self._covers, middle + half, -np.inf).max(axis=1)
            first, past = ((edge / CELL + 0.5).round().astype(int) for edge in (low, high))
            width = len(COLUMNS)
            self._outlines[place] = first * width + self._columns, past * width + self._columns, past - first
        return self._outlines[place]
