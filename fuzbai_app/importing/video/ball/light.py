"""Changes of the light: quick ones over the whole picture, and slow ones anywhere."""

import cv2
import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.reading.source import Image
from fuzbai_app.recording.log import Column

_EVERY = 8  # pixels, of which one is compared
_DARK = 30.0  # levels added to the sum of a pixel's three, so that noise in a black floor is no change of exposure
_GAINS = 0.25, 4.0
_FLOOR_STEP = 2.0  # levels by which the floor follows one picture, at most
_ONES = np.ones(3, np.float32)
_SMALL_PART = 120  # px, across which the light is much the same
_CELL = 6  # px between the pixels that show the light
_BLOCK = 3  # of those between their medians


def quick_median(values: Column) -> Column:
    """Returns the upper median along the first axis. For a few values, sorting is faster than NumPy's median."""
    return np.asarray(np.sort(values, axis=0)[len(values) // 2])


def exposure_gain(image: Image, floor: Image) -> float:
    """Returns the factor that makes a top view as bright as the floor's picture."""
    usual, seen = (picture[::_EVERY, ::_EVERY].reshape(-1, 3) @ _ONES + _DARK for picture in (floor, image))
    return min(max(float(quick_median(usual / seen)), _GAINS[0]), _GAINS[1])


def exposed(image: Image, gain: float) -> Image:
    return np.asarray(cv2.convertScaleAbs(image, alpha=gain))


def evenly_lit(image: Image, like: Image) -> Image:
    """Returns the picture with as much added to each channel as makes most of it look like the other."""
    change = np.subtract(like[::_CELL, ::_CELL], image[::_CELL, ::_CELL], dtype=np.int16).reshape(-1, 3)
    return np.asarray(cv2.add(image, (*quick_median(change).tolist(), 0)), np.uint8)


def in_light_of(image: Image, floor: Image) -> Image:
    """Returns the floor's picture with what a wide shadow or a tint has done to this top view, or to a part of it."""
    if max(image.shape) < _SMALL_PART:
        return evenly_lit(floor, image)
    change = cv2.addWeighted(image[::_CELL, ::_CELL], 1, floor[::_CELL, ::_CELL], -1, 128)
    # Two small medians are several times as fast as one that is wider than any figure or streak.
    blocks = cv2.medianBlur(change, 5)[_BLOCK // 2 :: _BLOCK, _BLOCK // 2 :: _BLOCK]
    light = cv2.resize(cv2.medianBlur(blocks, 5), floor.shape[1::-1])
    return np.asarray(cv2.addWeighted(floor, 1, light, 1, -128), np.uint8)


class RunningFloor:
    """An approximate running median of the top views (McFarlane and Schofield, 1995)."""

    def __init__(self, floor: Image) -> None:
        self._floor = floor.astype(np.float32)

    @property
    def image(self) -> Image:
        return np.asarray(cv2.convertScaleAbs(self._floor))

    def add(self, image: Image, ball: Floats | None, radius: float) -> None:
        """The floor around the ball stays as it is, so that a resting ball never becomes a part of it."""
        step = np.clip((image - self._floor) / 2, -_FLOOR_STEP, _FLOOR_STEP)
        if ball is not None:
            cv2.circle(step, ball.round().astype(int).tolist(), round(3 * radius), (0, 0, 0), cv2.FILLED)
        self._floor += step
