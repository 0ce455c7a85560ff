"""The floor as from straight above, at one scale whatever the video's size and slant."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.source import Image, VideoFrame, reduced_size
from fuzbai_app.recording.log import Column

Box = tuple[slice, slice]  # rows and columns of a view
WHOLE: Box = slice(0, None), slice(0, None)
_BALL_RADIUS = 6.0  # px
_LENGTH = 300, 640  # px, at least and at most
_MARGIN = 4  # ball radii around the field
_HALVED = 1.8, 3.4  # pixels of the picture to one of the view
_STEP = 8  # px between the points that are projected; the rest are interpolated


class TopView:
    def __init__(self, camera: Camera) -> None:
        table = camera.table
        self.scale = float(np.clip(_BALL_RADIUS / table.ball_radius, *np.divide(_LENGTH, table.length)))  # px/m
        self.margin = round(_MARGIN * table.ball_radius * self.scale)
        self.size = (
            round(table.length * self.scale) + 2 * self.margin,
            round(table.width * self.scale) + 2 * self.margin,
        )
        finer = camera.pixels_per_metre((table.length / 2, table.middle)) / self.scale
        # By how much a frame is reduced first. Halving is the quickest, so it serves for a wider range.
        self.shrink = 2 if _HALVED[0] <= finer < _HALVED[1] else max(1, int(finer + 0.2))
        cells = ((np.arange(-1, side // _STEP + 2) + 0.5) * _STEP - 0.5 for side in self.size)
        self._grid = self.to_floor(np.dstack(np.meshgrid(*cells)))
        self._aim(camera)

    def to_floor(self, points: ArrayLike) -> Floats:
        return np.asarray((np.asarray(points, float) - self.margin) / self.scale)

    def from_floor(self, places: ArrayLike) -> Floats:
        return np.asarray(np.asarray(places, float) * self.scale + self.margin)

    def of(self, picture: VideoFrame, camera: Camera, box: Box = WHOLE) -> Image:
        """Returns the view, or a box of it. What lies outside the picture repeats its edge."""
        if camera is not self._camera:
            self._aim(camera)
        return np.asarray(cv2.cvtColor(sample(picture.reduced(self.shrink), self._map[box]), cv2.COLOR_BGRA2BGR))

    def to_pixel(self, points: ArrayLike) -> Floats:
        """Maps points of the latest view to pixels of its picture."""
        return self._camera.to_pixel(self.to_floor(points))

    def in_picture(self, camera: Camera) -> Image:
        """Returns a mask of the view's pixels that lie inside the picture."""
        if camera is not self._camera:
            self._aim(camera)
        width, height = np.subtract(reduced_size(camera.size, self.shrink), 1)
        return np.asarray(cv2.inRange(self._map, np.zeros(2), np.array([width, height], float)))

    def _aim(self, camera: Camera) -> None:
        coarse = in_reduced(camera.to_pixel(self._grid), camera, self.shrink)
        fine = cv2.resize(coarse, None, fx=_STEP, fy=_STEP)
        self._map = fine[_STEP : _STEP + self.size[1], _STEP : _STEP + self.size[0]]
        self._camera = camera


def in_reduced(pixels: Floats, camera: Camera, shrink: int) -> Column:
    """Returns where these pixels of a frame are once it is reduced."""
    return np.asarray((pixels + 0.5) * np.divide(reduced_size(camera.size, shrink), camera.size) - 0.5, np.float32)


def sample(image: Image, pixels: Column) -> Image:
    return np.asarray(cv2.remap(image, pixels, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))


def bare_floor(image: Image, radius: float) -> Image:
    """A median filter removes lines, rods, figures and a ball of this radius."""
    return np.asarray(cv2.medianBlur(image, 2 * round(2.5 * radius) + 1))


def median_picture(images: Sequence[Image]) -> Image:
    """Sorts whole pictures against each other, which is many times as fast as NumPy's median of each pixel."""
    ordered = list(images)
    for turn in range(len(ordered)):  # an odd-even transposition sort
        for n in range(turn % 2, len(ordered) - 1, 2):
            ordered[n : n + 2] = np.minimum(ordered[n], ordered[n + 1]), np.maximum(ordered[n], ordered[n + 1])
    lower, upper = ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]
    return np.asarray(lower + (upper - lower) // 2, np.uint8)


def median_down_columns(image: Image, rows: int) -> Image:
    """Takes the median of so many rows around each, which keeps a rod and removes its figures."""
    padded = np.pad(image, ((rows // 2,) * 2, (0, 0), (0, 0)), "reflect")
    return median_picture([padded[row : row + len(image)] for row in range(rows)])
