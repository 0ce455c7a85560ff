"""The floor as from straight above, at one scale whatever the video's size and slant."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.source import Image, VideoFrame

_BALL_RADIUS = 6.0  # px
_LENGTH = 300, 640  # px, at least and at most
_MARGIN = 4  # ball radii around the field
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
        self._shrink = max(1, int(finer + 0.2))
        cells = ((np.arange(-1, side // _STEP + 2) + 0.5) * _STEP - 0.5 for side in self.size)
        self._grid = self.to_floor(np.dstack(np.meshgrid(*cells)))
        self._aim(camera)

    def to_floor(self, points: ArrayLike) -> Floats:
        return np.asarray((np.asarray(points, float) - self.margin) / self.scale)

    def from_floor(self, places: ArrayLike) -> Floats:
        return np.asarray(np.asarray(places, float) * self.scale + self.margin)

    def of(self, picture: VideoFrame, camera: Camera) -> Image:
        """What lies outside the picture repeats its edge."""
        if camera is not self._camera:
            self._aim(camera)
        pixels = picture.pixels
        if self._shrink > 1:
            height, width = (side - side % self._shrink for side in pixels.shape[:2])
            size = width // self._shrink, height // self._shrink
            pixels = np.asarray(cv2.resize(pixels[:height, :width], size, interpolation=cv2.INTER_AREA))
        return np.asarray(cv2.remap(pixels, self._map, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))

    def to_pixel(self, points: ArrayLike) -> Floats:
        """Maps points of the latest view to pixels of its picture."""
        return self._camera.to_pixel(self.to_floor(points))

    def in_picture(self, camera: Camera) -> Image:
        """Returns a mask of the view's pixels that lie inside the picture."""
        if camera is not self._camera:
            self._aim(camera)
        width, height = np.divide(camera.size, self._shrink) - 1
        return np.asarray(cv2.inRange(self._map, np.zeros(2), np.array([width, height])))

    def _aim(self, camera: Camera) -> None:
        coarse = ((camera.to_pixel(self._grid) + 0.5) / self._shrink - 0.5).astype(np.float32)
        fine = cv2.resize(coarse, None, fx=_STEP, fy=_STEP)
        self._map = np.ascontiguousarray(fine[_STEP : _STEP + self.size[1], _STEP : _STEP + self.size[0]])
        self._camera = camera


def bare_floor(image: Image, radius: float) -> Image:
    """A median filter removes lines, rods, figures and a ball of this radius."""
    return np.asarray(cv2.medianBlur(image, 2 * round(2.5 * radius) + 1))
