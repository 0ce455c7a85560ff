"""The ball's outline in the top view, and where in a patch of it the outline fits.

A patch is a square with 1 where it shows the ball, -1 where it shows the floor, and 0 where something may hide either.
"""

import math
from dataclasses import dataclass, field, replace
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from fuzbai_app.core.table.frames import Floats

Viewpoint = tuple[float, float, float]  # the camera's place and height, in px of the top view
_MAX_STRETCH = 2.0
_SHAPE_CELL = 24  # px within which a ball's outline is taken to be the same
_WIDTHS = np.geomspace(0.7, 1.15, 14).tolist()  # of the one that the click gave
_MIN_PATCHES = 8  # patches, to measure the width by
_PEAK = 0.2  # of the squared radius, by which a fit may fall short of the best and still count


def stretch_at(point: Floats, viewpoint: Viewpoint) -> float:
    """A ball's outline on the floor is drawn out away from the camera, the more so the lower that looks at it."""
    return min(_MAX_STRETCH, math.hypot(math.dist(point, viewpoint[:2]) / viewpoint[2], 1))


@lru_cache(maxsize=4)
def _offsets(side: int, reach: float) -> tuple[NDArray[np.bool_], Floats]:
    """Marks the pixels of a patch that are this near to its middle, and returns their offsets from it."""
    dx, dy = np.meshgrid(*[np.arange(side) - side // 2] * 2)
    within = np.hypot(dx, dy) < reach
    return within, np.column_stack([dx[within], dy[within]]).astype(float)


@dataclass(frozen=True)
class Outline:
    width: float  # px, from its middle and across the line of sight
    viewpoint: Viewpoint
    radius: float  # px, roughly the ball's; its middle is looked for about this far from a patch's
    _shapes: dict[tuple[int, int], NDArray[np.float32]] = field(default_factory=dict, init=False)

    def middles(self, patches: NDArray[np.float32], points: Floats) -> Floats:
        """Finds the ball's middle in patches around these points. A blurred or half hidden ball has a flat peak."""
        fit, offsets = self._fit(patches, points)
        top = np.maximum(fit - fit.max(axis=1, keepdims=True) + _PEAK * self.radius**2, 0) + 1e-9
        return np.asarray(points + top @ offsets / top.sum(axis=1, keepdims=True))

    def measured(self, patches: NDArray[np.float32], points: Floats) -> "Outline":
        """Fits the width to these balls. An outline that is too wide slips under whatever stands beside the ball."""
        if len(patches) < _MIN_PATCHES:
            return self
        outlines = [replace(self, width=share * self.width) for share in _WIDTHS]
        peaks = np.array([outline._fit(patches, points)[0].max(axis=1) for outline in outlines])
        return replace(self, width=self.width * float(np.median(np.take(_WIDTHS, peaks.argmax(axis=0)))))

    def _fit(self, patches: NDArray[np.float32], points: Floats) -> tuple[Floats, Floats]:
        """Returns how well the outline suits each patch at each offset from the middle, and those offsets."""
        within, offsets = _offsets(patches.shape[1], 1.1 * self.radius)
        fit = np.zeros((len(patches), len(offsets)))
        for n, (x, y) in enumerate((points // _SHAPE_CELL).astype(int).tolist()):
            fit[n] = cv2.filter2D(patches[n], -1, self._shape((x, y)), borderType=cv2.BORDER_CONSTANT)[within]
        return fit, offsets

    def _shape(self, cell: tuple[int, int]) -> NDArray[np.float32]:
        if cell not in self._shapes:
            point = (np.array(cell) + 0.5) * _SHAPE_CELL
            stretch, away = stretch_at(point, self.viewpoint), complex(*(point - self.viewpoint[:2]))
            steps = np.arange(-int(self.width * stretch + 1), int(self.width * stretch + 1) + 1)
            turned = (steps + 1j * steps[:, None]) * np.exp(-1j * np.angle(away))
            inside = self.width - np.hypot(turned.real / stretch, turned.imag)
            self._shapes[cell] = np.clip(inside / 1.5 + 0.5, 0, 1).astype(np.float32)
        return self._shapes[cell]
