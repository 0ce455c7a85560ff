"""Changes of the light: quick ones over the whole picture, and slow ones anywhere."""

import cv2
import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.reading.source import Image

_EVERY = 8  # pixels, of which one is compared
_DARK = 30.0  # levels added to the sum of a pixel's three, so that noise in a black floor is no change of exposure
_GAINS = 0.25, 4.0
_FLOOR_STEP = 2.0  # levels by which the floor follows one picture, at most
_ONES = np.ones(3, np.float32)


def exposure_gain(image: Image, floor: Image) -> float:
    """Returns the factor that makes a top view as bright as the floor's picture."""
    usual, seen = (picture[::_EVERY, ::_EVERY].reshape(-1, 3) @ _ONES + _DARK for picture in (floor, image))
    return min(max(float(np.sort(usual / seen)[len(seen) // 2]), _GAINS[0]), _GAINS[1])


def exposed(image: Image, gain: float) -> Image:
    return np.asarray(cv2.convertScaleAbs(image, alpha=gain))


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
