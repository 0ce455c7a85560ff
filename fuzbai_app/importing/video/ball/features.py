"""The numbers that describe a disc, by which the ball is later told from the rest."""

import math

import numpy as np

from fuzbai_app.importing.video.ball.colours import FloatImage
from fuzbai_app.importing.video.ball.disc_kernels import MEASURES, measure_pixels
from fuzbai_app.importing.video.ball.pixel_kernels import Pictures

FEATURES = 16
LIKE_AROUND, FILLED, CROWDED, COLOUR = slice(2, 4), 4, 5, slice(7, 10)  # among the features
# These are in the ball's radii, from a disc's middle.
_REACH = 2.2
_ZONES = (0, 0.6), (0, 1), (1.25, 1.7), (1.7, _REACH)  # its middle, all of it, and two rings around it
_EXTENT = 1.6  # within which its length and width are measured


class DiscDescriber:
    def __init__(self, radius: float) -> None:
        reach = int(_REACH * radius) + 1
        self.side = 2 * reach + 1  # px, of the square around a disc
        dx, dy = (offsets.ravel() / radius for offsets in np.meshgrid(*[np.arange(-reach, reach + 1)] * 2))
        away = np.hypot(dx, dy)
        zones, near = [(away >= inner) & (away < outer) for inner, outer in _ZONES], away < _EXTENT
        self._weights = np.array([*(zone / zone.sum() for zone in zones), near, near * dx**2, near * dy**2], np.float32)

    def features(self, pictures: Pictures, shares: FloatImage, x: int, y: int, cover: float) -> list[float]:
        measures = np.empty((self.side, self.side, MEASURES), np.float32)
        measure_pixels(pictures, shares, x, y, measures)
        middle, whole, ring, outer, near, wide, tall = (self._weights @ measures.reshape(-1, MEASURES)).tolist()
        like_ball, changed = (middle[0], ring[0], outer[0]), (whole[1], ring[1], outer[1])
        brightness, blue, red, brightness_squared, tint_squared = (value / whole[1] for value in whole[5:])
        mottled = brightness_squared - brightness**2, tint_squared - blue**2 - red**2
        extent = wide[0] / (near[0] + 1e-6), tall[0] / (near[0] + 1e-6)
        spreads = (math.sqrt(max(variance, 0.0)) for variance in (*mottled, *extent))
        rim = middle[2] - ring[2], math.dist(middle[3:5], ring[3:5])
        return [cover, *like_ball, *changed, brightness, blue, red, *spreads, *rim]
