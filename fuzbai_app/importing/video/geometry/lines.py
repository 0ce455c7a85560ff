"""The straight lines of a table: its rods, walls and markings. They tell that it is one, and how the lens bends."""

from dataclasses import replace

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, white_tophat

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.geometry.top_view import TopView
from fuzbai_app.importing.video.reading.source import Image
from fuzbai_app.recording.log import Column

_SLOPES = np.linspace(-0.08, 0.08, 65)  # by which a line may be off the marked corners' directions
_BENDS = np.linspace(-0.45, 0.15, 25)
_MIN_GAIN = 1.04  # the gain below which the lens is taken to bend nothing
_MIN_LENGTH = 0.15  # of the table's width
_APART, _BESIDE = 7, 41  # half pixels around a line in which it is the longest, and in which it must stand out


class Lines:
    def __init__(self, view: TopView, camera: Camera, image: Image) -> None:
        self._view, self._camera = view, camera
        grey = cv2.GaussianBlur(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY).astype(np.float32), (0, 0), 0.8)
        inside = cv2.erode(view.in_picture(camera), np.ones((5, 5), np.uint8)) > 0
        slopes = [np.abs(slope) for slope in np.gradient(grey)[::-1]]
        least = max(1.5, 0.1 * float(np.percentile(np.maximum(*slopes), 99)))
        self._edges = []  # in the picture's pixels: those across the table, and those along it
        for axis, slope in enumerate(slopes):
            before, after = (np.roll(slope, step, 1 - axis) for step in (1, -1))
            ridge = inside & (slope > least) & (slope > 2.5 * slopes[1 - axis]) & (slope > before) & (slope >= after)
            points = np.argwhere(ridge)[:, ::-1].astype(float)
            points[:, axis] += (after - before)[ridge] / (2 * (2 * slope - before - after)[ridge])
            self._edges.append(camera.to_pixel(view.to_floor(points)))

    def count_across(self, bend: float) -> int:
        """Counts the long edges that stand out from those beside them. A rod has two."""
        lengths = self._lengths(replace(self._camera, bend=bend), 0).max(axis=0)
        long = max(_MIN_LENGTH * self._camera.table.width * self._view.scale, 2 * float(np.median(lengths)))
        return int((_is_peak(lengths) & (lengths > long) & (white_tophat(lengths, _BESIDE) > long / 2)).sum())

    def bend(self) -> float:
        """Returns the lens's bend that makes the lines straightest."""
        straightness = [self._straightness(replace(self._camera, bend=float(bend))) for bend in _BENDS]
        best = int(np.argmax(gaussian_filter1d(straightness, 1.0)))
        clear = 0 < best < len(_BENDS) - 1 and straightness[best] > _MIN_GAIN * self._straightness(self._camera)
        return round(float(_BENDS[best]), 3) if clear else 0.0

    def _straightness(self, camera: Camera) -> float:
        total = 0.0
        for axis in range(2):
            longest = self._lengths(camera, axis).max(axis=0)
            total += float((longest[_is_peak(longest)] ** 2).sum())
        return total

    def _lengths(self, camera: Camera, axis: int) -> Floats:
        """Counts the edge points on each line, by slope and by offset in half pixels. This is a Hough transform."""
        points = self._view.from_floor(camera.to_table(self._edges[axis]))
        counts = np.zeros((len(_SLOPES), 2 * self._view.size[axis]))
        across, along = 2 * points[:, axis], 2 * points[:, 1 - axis] - self._view.size[1 - axis]
        for row, slope in zip(counts, _SLOPES, strict=True):  # one at a time, they stay in the processor's cache
            row += np.bincount((across - slope * along + 0.5).clip(0, len(row) - 1).astype(int), minlength=len(row))
        counts[:, [0, -1]] = 0
        return np.asarray(2 * gaussian_filter1d(counts, 1.0))


def _is_peak(lengths: Floats) -> Column:
    return np.asarray(lengths == maximum_filter1d(lengths, _APART))
