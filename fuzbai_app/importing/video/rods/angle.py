"""The rods' angles, from the outline that their figures would have at each angle, seen from where the camera is."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.figure import Figure
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.source import Image, VideoFrame
from fuzbai_app.importing.video.rods.kernels import fit_outlines
from fuzbai_app.importing.video.rods.slide import RodFigures, peaks
from fuzbai_app.importing.video.rods.strips import AXIS, CELL, COLUMNS, StripCutter, row_at
from fuzbai_app.recording.log import Column

_STEP = math.radians(7.5)
_ANGLES = np.arange(-24, 24) * _STEP
_RIVALS = np.abs(wrap_angle(_ANGLES[:, None] - _ANGLES)) > 3.5 * _STEP
_COLUMNS = COLUMNS[::2]  # of a strip, which are enough to tell the angle by
_PLACE = 0.04  # m along a rod, within which a figure has the same outline
_SHADOW = 0.35  # of the floor's brightness, which a shadow may take
_MIN_LEAD = 10.0  # cells of outline, by which the best angle must beat every rival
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


def figure_contrast(strips: Image, bare: Image, figures: RodFigures) -> float:
    """Returns how much a rod's figures differ from the bare strip, or NaN if a shadow would pass for a leg."""
    rows, columns = figures.sample_rows.astype(int).clip(0, len(bare) - 1), [AXIS - 4, AXIS + 4]
    shoulders = np.take_along_axis(strips[:, :, columns, :3], rows[..., None, None], axis=1)
    differences = np.abs(shoulders * figures.gains[:, None, None, None] - bare[rows][:, :, columns, :3])
    contrast = float(np.median(differences.mean(axis=(1, 2, 3))))
    return contrast if figures.clear and contrast > 1.3 * _SHADOW * float(np.median(bare[..., :3])) else math.nan


class _Outlines:
    """The cells that a figure of the rod at `x` covers at each angle, as a run of rows in each column."""

    def __init__(self, camera: Camera, x: float) -> None:
        eye_x, self._eye_y, eye_z = camera.position.tolist()
        below, radius, self._half_width = _discs(camera.table.figure).T
        ahead, up = -np.outer(np.sin(_ANGLES), below), -np.outer(np.cos(_ANGLES), below)
        height = eye_z - camera.table.rod_height
        nearer = height / (height - up)  # how much larger each disc shows than at the rod's height
        middle = (x + ahead - eye_x) * nearer + eye_x - x
        reach = radius * nearer * math.hypot(1, (x - eye_x) / height)
        covers = np.abs(_COLUMNS[:, None] * CELL - middle[:, None]) <= reach[:, None]  # by angle, column and disc
        self._cells = np.nonzero(covers.any(axis=2))
        self._nearer = np.where(covers[self._cells], nearer[self._cells[0]], np.nan).T.astype(np.float32)
        # Side on to the camera, a turn hardly moves the outline, and a shorter leg would pass for one.
        self.side_on = np.abs(np.sin(_ANGLES + math.atan2(x - eye_x, height))) > _SIDE_ON

    def runs(self, y: float) -> Column:
        """For each angle and column, returns the first row and the one past the last, counted from a figure at `y`."""
        middle = (y - self._eye_y) * (self._nearer - 1)
        half = self._half_width[:, None].astype(np.float32) * self._nearer
        edges = np.column_stack([np.fmin.reduce(middle - half), np.fmax.reduce(middle + half)])
        runs = np.zeros((len(_ANGLES), len(_COLUMNS), 2), np.int16)
        runs[self._cells] = (edges / CELL + 0.5).round()
        return runs


class FoundRod(NamedTuple):
    figures: RodFigures
    line: Floats
    bare: Image
    contrast: float  # NaN if its angle can't be read


class AngleReader:
    """Reads the rods all at once, from a patch of the strip around each figure."""

    def __init__(self, camera: Camera, shrink: int, rods: Sequence[FoundRod]) -> None:
        self._cutter = StripCutter(camera, shrink, np.array([rod.line for rod in rods]), _COLUMNS)
        self._bare = np.concatenate([rod.bare.take(AXIS + _COLUMNS, axis=1) for rod in rods])
        self._length = len(rods[0].bare)
        self._width, self._contrasts = camera.table.width, [rod.contrast for rod in rods]
        outlines = [_Outlines(camera, float(rod.line.mean())) for rod in rods]
        self._side_on = np.array([one.side_on for one in outlines])
        # A figure is seen from another direction once it has slid.
        places = [place * _PLACE for place in range(round(self._width / _PLACE) + 1)]
        runs = np.array([[one.runs(y) for y in places] for one in outlines])
        self._around = np.arange(runs.min(), runs.max())  # a patch's rows
        self._runs, self._areas = (runs - runs.min()).astype(np.uint16), np.diff(runs).sum(axis=(-1, -2))
        self._totals = np.zeros((len(self._around) + 1, len(_COLUMNS)))
        counts = np.array([len(rod.figures.offsets) for rod in rods])
        self._min_lead = _MIN_LEAD * np.sqrt(counts)
        self._rod = np.repeat(np.arange(len(rods)), counts)  # of each figure
        self._offsets = np.concatenate([rod.figures.offsets for rod in rods])

    def read(self, picture: VideoFrame, camera: Camera, middles: Floats, gains: Floats) -> Floats:
        """Gives NaN where a middle is, or where another angle would look much the same, as feet up and down do."""
        figures = np.isfinite(middles)[self._rod]
        if not figures.any():
            return np.full(len(middles), np.nan)
        rods = self._rod[figures]
        ys = middles[rods] + self._offsets[figures]
        places = np.rint(ys.clip(0, self._width) / _PLACE).astype(int)
        rows = (np.rint(row_at(ys)).astype(int)[:, None] + self._around).clip(0, self._length - 1)
        rows += self._length * rods[:, None]
        patches, bare = self._cutter.cut_rows(picture, camera, rows), self._bare.take(rows, axis=0)
        scores = np.zeros((len(middles), len(_ANGLES)))
        for n, (rod, place) in enumerate(zip(rods.tolist(), places.tolist(), strict=True)):
            runs = self._runs[rod, place]
            fit_outlines(patches[n], bare[n], gains[rod], self._contrasts[rod], runs, self._totals, scores[rod])
        best, top, offset = peaks(scores)
        lead = top - np.where(_RIVALS[best], scores, -np.inf).max(axis=1)
        areas = np.bincount(rods, self._areas[rods, places, best[rods]], len(best))
        sure = (lead >= self._min_lead) & (top >= _MIN_FILL * areas) & ~self._side_on[np.arange(len(best)), best]
        return np.where(sure, wrap_angle(_ANGLES[best] + _STEP * offset), np.nan)
