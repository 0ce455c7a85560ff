"""The ball's outline in the top view, and where in a patch of it the outline fits.

A patch is a square with 1 where it shows the ball, -1 where it shows the floor, and 0 where something may hide either.
"""

import math
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.ball.disc_kernels import correlate

Point = tuple[float, float]
Viewpoint = tuple[float, float, float]  # the camera's place and height, in px of the top view
_MAX_STRETCH = 2.0
_SHAPE_CELL = 24  # px within which a ball's outline is taken to be the same
_WIDTHS = np.geomspace(0.7, 1.15, 14).tolist()  # of the one that the click gave
_SHIFT = 1.1  # radii by which the ball's middle may be from a patch's
_MIN_PATCHES = 8  # patches, to measure the width by
_PEAK = 0.2  # of the squared radius, by which a fit may fall short of the best and still count


def stretch_at(point: Floats, viewpoint: Viewpoint) -> float:
    """A ball's outline on the floor is drawn out away from the camera, the more so the lower that looks at it."""
    return min(_MAX_STRETCH, math.hypot(math.dist(point, viewpoint[:2]) / viewpoint[2], 1))


@lru_cache(maxsize=4)
def _offsets(reach: float, width: int) -> tuple[NDArray[np.intp], Floats]:
    """Returns the offsets that are within reach: counted through rows of this width from the first, and as x and y."""
    dx, dy = np.meshgrid(*[np.arange(-int(reach), int(reach) + 1)] * 2)
    within = np.hypot(dx, dy) < reach
    places = (dy[within] + int(reach)) * width + dx[within] + int(reach)
    return places, np.column_stack([dx[within], dy[within]]).astype(float)


@dataclass(frozen=True)
class Outline:
    width: float  # px, from its middle and across the line of sight
    viewpoint: Viewpoint
    radius: float  # px, roughly the ball's
    _shapes: dict[tuple[int, int], NDArray[np.float32]] = field(default_factory=dict, init=False)

    def middle(self, patch: NDArray[np.float32], point: Point) -> Point:
        """Finds the ball's middle in the patch around a point. A blurred or half hidden ball has a flat peak."""
        fit, offsets = self._fit(patch, point)
        top = np.maximum(fit - (fit.max() - _PEAK * self.radius**2), 0)
        dx, dy = (top @ offsets / top.sum()).tolist()
        return point[0] + dx, point[1] + dy

    def measured(self, patches: NDArray[np.float32], points: Floats) -> "Outline":
        """Fits the width to these balls. An outline that is too wide slips under whatever stands beside the ball."""
        if len(patches) < _MIN_PATCHES:
            return self
        outlines = [replace(self, width=share * self.width) for share in _WIDTHS]
        peaks = np.array([[one._fit(*ball)[0].max() for ball in zip(patches, points, strict=True)] for one in outlines])
        return replace(self, width=self.width * float(np.median(np.take(_WIDTHS, peaks.argmax(axis=0)))))

    def _fit(self, patch: NDArray[np.float32], point: Point) -> tuple[NDArray[np.float32], Floats]:
        """Returns how well the outline suits the patch at each offset from the middle, and those offsets."""
        shape, reach = self._shape((int(point[0] // _SHAPE_CELL), int(point[1] // _SHAPE_CELL))), _SHIFT * self.radius
        if (lacking := int(reach) + len(shape) // 2 - len(patch) // 2) > 0:
            patch = np.pad(patch, lacking)
        margin, (places, offsets) = max(0, -lacking), _offsets(reach, len(patch))
        fit = np.zeros(2 * int(reach) * (len(patch) + 1) + 1, np.float32)
        correlate(patch.ravel()[margin * (len(patch) + 1) :], len(patch), shape, fit)
        return fit[places], offsets

    def _shape(self, cell: tuple[int, int]) -> NDArray[np.float32]:
        if cell not in self._shapes:
            point = (np.array(cell) + 0.5) * _SHAPE_CELL
            stretch, away = stretch_at(point, self.viewpoint), complex(*(point - self.viewpoint[:2]))
            steps = np.arange(-int(self.width * stretch + 1), int(self.width * stretch + 1) + 1)
            turned = (steps + 1j * steps[:, None]) * np.exp(-1j * np.angle(away))
            inside = self.width - np.hypot(turned.real / stretch, turned.imag)
            self._shapes[cell] = np.clip(inside / 1.5 + 0.5, 0, 1).astype(np.float32)
        return self._shapes[cell]
