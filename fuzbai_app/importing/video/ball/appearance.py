"""The ball's appearance, and the candidates in a top view: spots that look like it and differ from the empty floor."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.ball.colours import FloatImage, colours
from fuzbai_app.importing.video.ball.disc_kernels import SURROUND_WEIGHT, add_box_sums, best_discs, cut_patch
from fuzbai_app.importing.video.ball.features import FEATURES, DiscDescriber
from fuzbai_app.importing.video.ball.light import in_light_of
from fuzbai_app.importing.video.ball.outline import Outline, Viewpoint
from fuzbai_app.importing.video.ball.pixel_kernels import (
    BINS,
    FAINT_CONTRAST,
    Pictures,
    ball_shares,
    colour_bin,
    count_changed_colours,
)
from fuzbai_app.importing.video.geometry.top_view import WHOLE, Box, bare_floor, median_down_columns
from fuzbai_app.importing.video.reading.source import Image

CANDIDATES = 8  # kept in each frame
_MIN_FITTED = 0.15  # score, below which a candidate is not worth fitting the outline to
_OWN_SHARE = 0.3  # of a shaded ball's disc, which one colour may fill
_COLOUR_BLUR = 1.5  # bins within which colours are much the same
_ROD_ROWS, _ROD_STEP = 17, 3  # that many rows, that far apart, show more of a rod than of its figures
# These are in the ball's radii, to each side of a pixel.
_SHORT_SIDE, _SURROUND, _HAND_REACH = 0.62, 1.8, 4.0


@dataclass(frozen=True)
class BallAppearance:
    colour: FloatImage
    radius: float  # px of the top view
    tolerance: float = 0.3  # of the ball's contrast, by which its colour may be off
    stretch: float = 1.0  # its length over its width where `radius` was measured, which a slant increases
    viewpoint: Viewpoint = (0.0, 0.0, math.inf)


class Candidates(NamedTuple):
    points: Floats  # (n, 2) in the top view
    scores: Floats  # about 1 for a clear ball
    features: Floats  # (n, FEATURES)


class Likeness(NamedTuple):
    """How a part of a top view differs from the empty floor, pixel by pixel."""

    pictures: Pictures
    share: FloatImage  # of the ball's colour, from 0 to 1
    ball: FloatImage  # that colour
    allowed: NDArray[np.bool_]  # where a ball can be
    box: Box  # the part of the view that all these cover


def disc(radius: float) -> FloatImage:
    """Returns a kernel with a soft edge, which sums to 1."""
    reach = np.arange(-int(radius + 1), int(radius + 1) + 1)
    kernel = np.clip((radius - np.hypot(*np.meshgrid(reach, reach))) / 1.5 + 0.5, 0, 1)
    return np.asarray(kernel / kernel.sum(), np.float32)


class _BoxSums:
    """Averages a picture around each of its pixels, by way of its integral image."""

    def __init__(self, values: FloatImage, radius: float) -> None:
        pad, self._radius, self._shape = round(_HAND_REACH * radius), radius, values.shape
        padded = cv2.copyMakeBorder(values, pad, pad, pad, pad, cv2.BORDER_CONSTANT)
        self.totals = np.asarray(cv2.integral(padded, sdepth=cv2.CV_32F), np.float32)

    def disc_mean(self) -> FloatImage:
        """A cross of two boxes is nearly a disc, and several times as fast."""
        long, short, mean = int(self._radius), int(_SHORT_SIDE * self._radius), np.zeros(self._shape, np.float32)
        area = (2 * short + 1) * (4 * long - 2 * short + 1)
        for rows, columns, sign in ((long, short, 1), (short, long, 1), (short, short, -1)):
            add_box_sums(self.totals, rows, columns, sign / area, mean)
        return mean

    def less_surround(self, cover: FloatImage) -> FloatImage:
        reach, merit = round(_SURROUND * self._radius), cover.copy()
        add_box_sums(self.totals, reach, reach, -SURROUND_WEIGHT / (2 * reach + 1) ** 2, merit)
        return merit


class BallFinder:
    def __init__(self, appearance: BallAppearance, floor: Image, allowed: Image) -> None:
        self._appearance, self._allowed, self.radius = appearance, allowed > 0, float(appearance.radius)
        brightness, blue, red = appearance.colour.astype(np.float32)
        self._ball, self._colour_weights = (brightness, blue, red), np.ones(math.prod(BINS), np.float32)
        self.set_floor(floor)
        self._describer = DiscDescriber(self.radius)
        self._outline = Outline(self.radius / math.sqrt(appearance.stretch), appearance.viewpoint, self.radius)

    def set_floor(self, floor: Image) -> None:
        self.floor, self._bare = floor, bare_floor(floor, self.radius)
        self._with_rods = median_down_columns(floor[::_ROD_STEP], _ROD_ROWS).repeat(_ROD_STEP, axis=0)[: len(floor)]
        contrast = np.square(self._appearance.colour - colours(floor)).sum(axis=-1, dtype=np.float32)
        # Where the floor has the ball's colour, as on a line, a pixel says nothing either way.
        informative = _BoxSums(contrast / (contrast + FAINT_CONTRAST), self.radius).disc_mean()
        self._informative = np.maximum(informative, 0.5)

    def discount_common_colours(self, samples: Image) -> None:
        """There is one ball. A colour that moves over more of the floor than a ball covers is mostly a figure's."""
        counts = np.zeros(len(self._colour_weights))
        for sample in samples:
            count_changed_colours(self._pictures(sample, WHOLE), counts)
        nearby = gaussian_filter(counts.reshape(BINS), _COLOUR_BLUR, mode="constant").ravel()
        balls = nearby * (2 * np.pi * _COLOUR_BLUR**2) ** 1.5 / (len(samples) * np.pi * self.radius**2)
        usual = max(_OWN_SHARE, balls[colour_bin(self._ball)])
        self._colour_weights = (usual / np.maximum(balls, usual)).astype(np.float32)

    def measure_outline(self, samples: Image) -> None:
        """Uses the best candidate in the clearer half of the samples, since one click gives only a rough size."""
        spots = []
        for compared in map(self.compare, samples):
            for score, x, y, _ in self._peaks(compared, 1):
                if score > _MIN_FITTED:
                    spots.append((score, (x, y), self._patch(compared, x, y)))
        spots = sorted(spots, key=lambda spot: spot[0])[len(spots) // 2 :]
        patches, points = np.array([spot[2] for spot in spots]), np.array([spot[1] for spot in spots])
        self._outline = self._outline.measured(patches, points)

    def compare(self, image: Image, box: Box = WHOLE) -> Likeness:
        """`image` is that box of a top view."""
        pictures, share = self._pictures(image, box), np.empty(image.shape[:2], np.float32)
        ball_shares(pictures, self._ball, self._appearance.tolerance, self._colour_weights, share.ravel())
        return Likeness(pictures, share, self._appearance.colour, np.ascontiguousarray(self._allowed[box]), box)

    def find(self, image: Image) -> Candidates:
        return self.discs(self.compare(image))

    def discs(self, compared: Likeness, most: int = CANDIDATES) -> Candidates:
        """Returns the best first, with their points in the whole view."""
        points, scores, features = [], [], []
        for score, x, y, cover in self._peaks(compared, most):
            point = float(x + compared.box[1].start), float(y + compared.box[0].start)
            points.append(self._outline.middle(self._patch(compared, x, y), point) if score > _MIN_FITTED else point)
            scores.append(score)
            features.append(self._describer.features(compared.pictures, compared.share, x, y, cover))
        return Candidates(np.array(points).reshape(-1, 2), np.array(scores), np.array(features).reshape(-1, FEATURES))

    def _pictures(self, image: Image, box: Box) -> Pictures:
        floor = np.ascontiguousarray(self.floor[box])
        pictures = image, in_light_of(image, floor), floor, self._bare[box], self._with_rods[box]
        return Pictures(*(picture.ravel() for picture in pictures))

    def _peaks(self, compared: Likeness, most: int) -> list[tuple[float, int, int, float]]:
        """Returns the best discs' scores, their whole pixels, and the shares of them that look like the ball."""
        sums, best = _BoxSums(compared.share, self.radius), np.full((most, 3), -np.inf)
        cover = sums.disc_mean()
        cover /= self._informative[compared.box]
        best_discs(sums.less_surround(cover), cover, compared.allowed, sums.totals, self.radius, best)
        found = ((score, int(x), int(y)) for score, x, y in best.tolist() if score > -math.inf)
        return [(score, x, y, float(cover[y, x])) for score, x, y in found]

    def _patch(self, compared: Likeness, x: int, y: int) -> FloatImage:
        patch = np.empty((self._describer.side,) * 2, np.float32)
        cut_patch(compared.pictures, compared.share, x, y, self._ball, self._colour_weights, patch)
        return patch
