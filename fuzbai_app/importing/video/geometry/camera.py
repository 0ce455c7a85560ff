"""Between a frame's pixels and the table, at any height above the floor."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table

USUAL_FOCAL = 0.8  # of the picture's long side: a phone's main camera
_FOCAL_SPREAD = 0.4  # of its logarithm
_SQUARENESS = 0.01  # how far off square a floor comes out from marking its corners alone


@dataclass(frozen=True, eq=False)
class Camera:
    """This is one frame's camera. Points are arrays whose last axis is x and y, in pixels or in m in red's view."""

    corners: Floats  # (4, 2), the floor's in pixels
    table: Table
    size: tuple[int, int]  # the upright picture's width and height
    focal: float  # px
    bend: float = 0.0  # the division model's coefficient, with the half diagonal as 1; below 0 for a wide lens

    @classmethod
    def from_corners(cls, corners: ArrayLike, table: Table, size: tuple[int, int], bend: float = 0.0) -> "Camera":
        """Finds the focal length that makes the floor square. From straight above any does, so a phone's is taken."""
        camera = cls(np.asarray(corners, float), table, size, USUAL_FOCAL * max(size), bend)
        steps = np.linspace(-1.2, 1.6, 141)
        along, across = (np.tile(camera._floor[:, axis], (len(steps), 1)) for axis in range(2))
        for direction in (along, across):
            direction[:, :2] /= camera.focal * np.exp(steps)[:, None]
        lengths = np.linalg.norm(along, axis=1), np.linalg.norm(across, axis=1)
        skew = (along * across).sum(axis=1) / (lengths[0] * lengths[1])
        stretch = np.log(lengths[0] / lengths[1])
        # The table's size may be a guess, so its proportions count for less than its right angles.
        misfit = np.log1p((skew / _SQUARENESS) ** 2) + np.log1p((stretch / (2 * _SQUARENESS)) ** 2)
        best = steps[np.argmin(2 * misfit + (steps / _FOCAL_SPREAD) ** 2)]
        return replace(camera, focal=camera.focal * math.exp(best))

    def moved(self, corners: ArrayLike) -> "Camera":
        """Returns the same camera in a frame that has the floor's corners elsewhere."""
        return replace(self, corners=np.asarray(corners, float))

    def to_pixel(self, points: ArrayLike, height: float = 0.0) -> Floats:
        ideal = transformed(self._plane(height), np.asarray(points, float))
        return np.asarray(bent(ideal, self.bend / self._reach**2) + self._centre)

    def to_table(self, pixels: ArrayLike, height: float = 0.0) -> Floats:
        """Returns where something is that shows at these pixels and is this high."""
        return transformed(np.asarray(np.linalg.inv(self._plane(height)), float), self._straightened(pixels))

    def pixels_per_metre(self, point: ArrayLike) -> float:
        """Returns the scale at which a ball shows there."""
        steps = self.to_pixel(np.asarray(point) + np.array([[0, 0], [1e-3, 0], [0, 1e-3]]))
        return float(np.linalg.norm(steps[1:] - steps[0], 2) * 1000)

    @cached_property
    def position(self) -> Floats:
        """This is the camera's x, y and height above the floor."""
        return np.asarray(-np.linalg.solve(np.column_stack([self._floor[:, :2], self._up]), self._floor[:, 2]))

    @cached_property
    def _centre(self) -> Floats:
        return np.asarray((np.array(self.size, float) - 1) / 2)

    @cached_property
    def _reach(self) -> float:
        return math.hypot(*self.size) / 2

    def _straightened(self, pixels: ArrayLike) -> Floats:
        return straightened(np.asarray(pixels, float) - self._centre, self.bend / self._reach**2)

    @cached_property
    def _floor(self) -> Floats:
        source, target = floor_corners(self.table), self._straightened(self.corners)
        return np.asarray(cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32)), float)

    @cached_property
    def _up(self) -> Floats:
        lens = np.array([self.focal, self.focal, 1.0])
        along, across = self._floor[:, 0] / lens, self._floor[:, 1] / lens
        normal = np.cross(across, along)  # x runs right and y down, so x × y points into the floor
        return np.asarray(lens * normal / math.sqrt(np.linalg.norm(normal)))

    def _plane(self, height: float) -> Floats:
        if not height:
            return self._floor
        return np.column_stack([self._floor[:, :2], self._floor[:, 2] + height * self._up])


def straightened(points: Floats, bend: float) -> Floats:
    """Undoes the lens by the division model (Fitzgibbon, 2001). Points count from the picture's centre."""
    return np.asarray(points / (1 + bend * (points**2).sum(axis=-1, keepdims=True)))


def bent(points: Floats, bend: float) -> Floats:
    if not bend:
        return points
    return np.asarray(points * 2 / (1 + np.sqrt(np.maximum(0, 1 - 4 * bend * (points**2).sum(axis=-1, keepdims=True)))))


def floor_corners(table: Table) -> Floats:
    return np.array([[0, 0], [table.length, 0], [table.length, table.width], [0, table.width]], float)


def transformed(homography: Floats, points: Floats) -> Floats:
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])
