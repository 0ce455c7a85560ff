"""The rods' angles, from the outline that their figures would have at each angle, seen from where the camera is."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.figure import Figure
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.source import Image, VideoFrame
from fuzbai_app.importing.video.rods.slide import RodFigures, peaks
from fuzbai_app.importing.video.rods.strips import AXIS, CELL, CHANNEL_MEAN, COLUMNS, StripCutter, row_at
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
        self.angles, self.columns = np.nonzero(covers.any(axis=2))
        self._nearer = np.where(covers[self.angles, self.columns], nearer[self.angles], np.nan).T.astype(np.float32)
        # Side on to the camera, a turn hardly moves the outline, and a shorter leg would pass for one.
        self.side_on = np.abs(np.sin(_ANGLES + math.atan2(x - eye_x, height))) > _SIDE_ON
        self._runs: dict[int, Column] = {}

    def runs(self, place: int) -> Column:
        """Returns the first row of each run and the one past its last, counted from a figure at this place."""
        if place not in self._runs:
            middle = (place * _PLACE - self._eye_y) * (self._nearer - 1)
            half = self._half_width[:, None].astype(np.float32) * self._nearer
            edges = np.array([np.fmin.reduce(middle - half), np.fmax.reduce(middle + half)])
            self._runs[place] = (edges / CELL + 0.5).round().astype(np.int16)
        return self._runs[place]


class FoundRod(NamedTuple):
    figures: RodFigures
    line: Floats
    bare: Image
    contrast: float  # NaN if its angle can't be read


class AngleReader:
    """Reads the rods all at once, from a patch of the strip around each figure. The patches lie one below another."""

    def __init__(self, camera: Camera, shrink: int, rods: Sequence[FoundRod]) -> None:
        self._cutter = StripCutter(camera, shrink, np.array([rod.line for rod in rods]), _COLUMNS)
        self._bare, self._length = np.concatenate([rod.bare[:, AXIS + _COLUMNS] for rod in rods]), len(rods[0].bare)
        outlines = [_Outlines(camera, float(rod.line.mean())) for rod in rods]
        self._side_on = np.array([one.side_on for one in outlines])
        counts = np.array([len(rod.figures.offsets) for rod in rods])
        self._min_lead, self._first_figures = _MIN_LEAD * np.sqrt(counts), np.cumsum(counts) - counts
        ends = [one.runs(place) for one in outlines for place in (0, round(camera.table.width / _PLACE))]
        self._around = np.arange(min(run.min() for run in ends), max(run.max() for run in ends))  # a patch's rows
        # The rest has an entry for each figure.
        self._rod = np.repeat(np.arange(len(rods)), counts)
        self._offsets = np.concatenate([rod.figures.offsets for rod in rods])
        self._scale = np.array([4 / rod.contrast for rod in rods], np.float32)[self._rod, None, None]
        self._outlines = [outlines[rod] for rod in self._rod]
        self._places, self._areas = np.full(len(self._rod), -1), np.zeros((len(self._rod), len(_ANGLES)))
        self._width = camera.table.width
        self._spans = np.cumsum([0, *(len(one.angles) for one in self._outlines)])
        self._cells = np.zeros((2, self._spans[-1]), np.intp)  # at which the runs start and end
        self._first_runs = np.array([np.searchsorted(one.angles, np.arange(len(_ANGLES))) for one in self._outlines])

    def read(self, picture: VideoFrame, camera: Camera, middles: Floats, gains: Floats) -> Floats:
        """Gives NaN where another angle would look much the same, as feet up and feet down often do."""
        ys = np.where(np.isnan(middles), self._width / 2, middles)[self._rod] + self._offsets
        self._place_outlines(np.rint(ys.clip(0, self._width) / _PLACE).astype(int))
        totals = cv2.integral(self._evidence(picture, camera, ys, gains), sdepth=cv2.CV_32F)
        first, past = (totals[:, 1:] - totals[:, :-1]).take(self._cells)  # sums down each column
        by_figure = np.add.reduceat(past - first, (self._first_runs + self._spans[:-1, None]).ravel())
        scores = np.add.reduceat(by_figure.reshape(self._areas.shape), self._first_figures)
        best, top, offset = peaks(scores)
        at = np.arange(len(best)), best
        lead = top - np.where(_RIVALS[best], scores, -np.inf).max(axis=1)
        filled = top >= _MIN_FILL * np.add.reduceat(self._areas, self._first_figures)[at]
        sure = np.isfinite(middles) & ~self._side_on[at] & (lead >= self._min_lead) & filled
        return np.where(sure, wrap_angle(_ANGLES[best] + _STEP * offset), np.nan)

    def _evidence(self, picture: VideoFrame, camera: Camera, ys: Floats, gains: Floats) -> Column:
        """Returns the patches, in which a figure's pixel is 1 and the floor's is −1."""
        rows = (np.rint(row_at(ys)).astype(int)[:, None] + self._around).clip(0, self._length - 1)
        rows += self._length * self._rod[:, None]
        patches = self._cutter.cut_rows(picture, camera, rows).reshape(len(rows), -1)
        for own, gain in zip(np.split(patches, self._first_figures[1:]), gains.tolist(), strict=True):
            cv2.convertScaleAbs(own, own, gain)
        apart = cv2.absdiff(patches, self._bare.take(rows, axis=0).reshape(patches.shape))
        colours = cv2.cvtColor(apart.reshape(len(rows), -1, 4), cv2.COLOR_BGRA2BGR).astype(np.float32)
        evidence = np.asarray(cv2.transform(colours, CHANNEL_MEAN[None, :3]), np.float32).reshape(*rows.shape, -1)
        evidence *= self._scale
        evidence -= 2.2
        return np.asarray(evidence.clip(-1, 1, out=evidence).reshape(-1, len(_COLUMNS)))

    def _place_outlines(self, places: Column) -> None:
        """A figure is seen from another direction once it has slid."""
        for n in np.flatnonzero(places != self._places).tolist():
            outlines = self._outlines[n]
            runs = outlines.runs(int(places[n])).astype(np.intp)
            rows = runs + (n * len(self._around) - self._around[0])
            self._cells[:, self._spans[n] : self._spans[n + 1]] = rows * len(_COLUMNS) + outlines.columns
            self._areas[n] = np.add.reduceat(runs[1] - runs[0], self._first_runs[n])
        self._places = places
