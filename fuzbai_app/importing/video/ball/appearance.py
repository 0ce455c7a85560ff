"""The ball's appearance, and the candidates in a top view: spots that look like it and differ from the empty floor."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.ball.outline import Outline, Viewpoint
from fuzbai_app.importing.video.geometry.top_view import WHOLE, Box, bare_floor
from fuzbai_app.importing.video.reading.source import Image
from fuzbai_app.recording.log import Column

FloatImage = NDArray[np.float32]  # a picture, or one value for each of its pixels
CANDIDATES = 8  # kept in each frame
FEATURES = 16
LIKE_AROUND, FILLED, CROWDED, COLOUR = slice(2, 4), 4, 5, slice(7, 10)  # among the features
# Brightness and two colour differences, from blue, green and red. Brightness counts half: shade changes it.
_COLOURS = np.array([[0.057, 0.294, 0.150], [0.5, -0.331, -0.169], [-0.081, -0.419, 0.5]], np.float32)
_SUM = np.ones((1, 3), np.float32)
_NOISE = 5.0  # levels, in those colours
_SUM_TO_ONE_WEIGHT = 15.0**2
_MIN_COVER = 0.07  # share of a disc that must look like the ball
_MIN_SHARE = 0.03  # of the ball's colour, below which a pixel has none
_MIN_FITTED = 0.15  # score, below which a candidate is not worth fitting the outline to
_HAND_REACH = 4.0  # radii
_HAND_BALLS = 3.5, 5.5  # balls' worth of the ball's colour within that, between which a spot becomes part of a hand
_LIGHT_CELL = 6  # px
_BIN, _BINS = 4.0, (34, 66, 66)  # of colours, as they are counted
_BIN_STRIDES = np.array([_BINS[1] * _BINS[2], _BINS[2], 1], np.float32)
_BLACK_BIN = 32 * _BINS[2] + 32
_OWN_SHARE = 0.3  # of a shaded ball's disc, which one colour may fill
_COLOUR_BLUR = 1.5  # bins within which colours are much the same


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
    features: Floats  # (n, TRAITS), by which the ball is later told from the rest


class Likeness(NamedTuple):
    """How a top view differs from the empty floor, pixel by pixel."""

    seen: FloatImage  # its colours
    floor: FloatImage  # the empty floor's
    change: FloatImage  # from those, without a change of light
    size: FloatImage  # of that change, squared
    towards: FloatImage  # the change that the ball would make
    share: FloatImage  # of the ball's colour, from 0 to 1
    allowed: NDArray[np.bool_]  # where a ball can be
    box: Box  # the part of the view that all these cover


def colours(image: Image) -> FloatImage:
    return np.asarray(cv2.transform(image.astype(np.float32), _COLOURS))


def disc(radius: float) -> FloatImage:
    """Returns a kernel with a soft edge, which sums to 1."""
    reach = np.arange(-int(radius + 1), int(radius + 1) + 1)
    kernel = np.clip((radius - np.hypot(*np.meshgrid(reach, reach))) / 1.5 + 0.5, 0, 1)
    return np.asarray(kernel / kernel.sum(), np.float32)


def _disc_mean(values: FloatImage, radius: float) -> FloatImage:
    """Averages over a cross of two boxes around each pixel, which is nearly a disc and several times as fast."""
    long, short = (2 * int(share * radius) + 1 for share in (1.0, 0.62))
    wide, tall, shared = (
        np.asarray(cv2.boxFilter(values, -1, box, normalize=False), values.dtype)
        for box in ((long, short), (short, long), (short, short))
    )
    wide += tall
    wide -= shared
    wide *= 1 / (2 * long * short - short**2)
    return np.asarray(wide)


def _at(picture: FloatImage, pixels: Column) -> FloatImage:
    return picture.reshape(-1, 3).take(pixels, axis=0)


def _inner(one: FloatImage, other: FloatImage) -> FloatImage:
    """Returns the inner product of colours, which lie along the last axis."""
    return np.asarray((one * other) @ _SUM[0])


def _bin(colour: FloatImage) -> NDArray[np.int32]:
    cell = np.rint(colour * np.float32(1 / _BIN)) @ _BIN_STRIDES
    return np.asarray(cell + _BLACK_BIN, np.int32)


def _dot(one: FloatImage, other: FloatImage) -> FloatImage:
    return np.asarray(cv2.transform(one * other, _SUM))


class BallFinder:
    """A pixel of a blurred or half hidden ball is a mix of the ball's colour and the floor's at that place."""

    def __init__(self, appearance: BallAppearance, floor: Image, allowed: Image) -> None:
        self._appearance, self._allowed = appearance, allowed > 0
        self.set_floor(floor)
        self._colour_weight = np.ones(math.prod(_BINS), np.float32)
        self._reach = int(2.2 * appearance.radius) + 1
        steps = np.arange(-self._reach, self._reach + 1)
        self._dx, self._dy = (offsets.ravel() for offsets in np.meshgrid(steps, steps))
        away = np.hypot(self._dx, self._dy) / appearance.radius
        zones = np.array([away < 0.6, away < 1, (away > 1.25) & (away < 1.7), (away > 1.7) & (away < 2.2)], np.float32)
        self._zones = (zones / zones.sum(axis=1, keepdims=True)).T
        self._near = away < 1.6
        self._outline = Outline(
            appearance.radius / math.sqrt(appearance.stretch), appearance.viewpoint, appearance.radius
        )

    @property
    def radius(self) -> float:
        return self._appearance.radius

    def set_floor(self, floor: Image) -> None:
        colour, radius = self._appearance.colour, self._appearance.radius
        self.floor, self._floor, bare = floor, colours(floor), colours(bare_floor(floor, radius))
        self._towards, towards_bare, self._pattern = colour - self._floor, colour - bare, self._floor - bare
        contrast = _dot(self._towards, self._towards)
        from_bare = towards_bare / (_dot(towards_bare, towards_bare) + (1.5 * _NOISE) ** 2)[..., None]
        self._at_pixel = np.dstack([from_bare, contrast, _dot(self._pattern, from_bare)])
        self._min_along = _MIN_SHARE * (contrast + (1.5 * _NOISE) ** 2)
        self._patterned = 1 - np.exp(-_dot(self._pattern, self._pattern) / (2 * (2 * _NOISE) ** 2))
        # Where the floor has the ball's colour, as on a line, a pixel says nothing either way.
        self._informative = np.maximum(_disc_mean(contrast / (contrast + (1.5 * _NOISE) ** 2), radius), 0.5)

    def discount_common_colours(self, samples: Image) -> None:
        """There is one ball. A colour that moves over more of the floor than a ball covers is mostly a figure's."""
        counts = np.zeros(len(self._colour_weight))
        for sample in samples:
            seen = colours(sample)
            change = self._change(seen)
            counts += np.bincount(_bin(seen[_dot(change, change) > (3 * _NOISE) ** 2]), minlength=len(counts))
        nearby = (
            gaussian_filter(counts.reshape(_BINS), _COLOUR_BLUR, mode="constant").ravel()
            * (2 * np.pi * _COLOUR_BLUR**2) ** 1.5
        )
        balls = nearby / (len(samples) * np.pi * self._appearance.radius**2)
        usual = max(_OWN_SHARE, balls[_bin(self._appearance.colour)])
        self._colour_weight = (usual / np.maximum(balls, usual)).astype(np.float32)

    def measure_outline(self, samples: Image) -> None:
        """Uses the best candidate in the clearer half of the samples, since one click gives only a rough size."""
        spots = [(found, patches) for found, patches in map(self._peaks, map(self.compare, samples)) if len(patches)]
        spots = sorted(spots, key=lambda spot: spot[0].scores[0])[len(spots) // 2 :]
        points = np.array([found.points[0] for found, _ in spots])
        self._outline = self._outline.measured(np.array([patches[0] for _, patches in spots]), points)

    def compare(self, image: Image, box: Box = WHOLE) -> Likeness:
        """`image` is that box of a top view."""
        seen = colours(image)
        change = self._change(seen, box)
        size = _dot(change, change)
        share = self._likeness(seen, change, size, box)
        return Likeness(seen, self._floor[box], change, size, self._towards[box], share, self._allowed[box], box)

    def find(self, image: Image) -> Candidates:
        return self.discs(self.compare(image))

    def discs(self, compared: Likeness, most: int = CANDIDATES) -> Candidates:
        """Returns the best first, with their points in the whole view."""
        found, patches = self._peaks(compared, most)
        if len(patches):
            found.points[: len(patches)] = self._outline.middles(patches, found.points[: len(patches)])
        return found

    def _peaks(self, compared: Likeness, most: int = CANDIDATES) -> tuple[Candidates, FloatImage]:
        """Returns the candidates at whole pixels, and patches around the better ones for fitting their outlines."""
        likeness, box, (height, width) = compared.share, compared.box, compared.share.shape
        cover = _disc_mean(likeness, self.radius) / self._informative[box]
        wide = 2 * round(1.8 * self.radius) + 1
        standing_out = cv2.scaleAdd(cv2.blur(likeness, (wide, wide)), -0.8, cover)
        apart = np.ones((2 * round(self.radius) + 1,) * 2, np.uint8)
        tops = np.flatnonzero(
            (standing_out >= cv2.dilate(standing_out, apart)) & (cover > _MIN_COVER) & compared.allowed
        )
        if not len(tops):
            return Candidates(np.zeros((0, 2)), np.zeros(0), np.zeros((0, FEATURES))), np.zeros(0, np.float32)
        scores = standing_out.take(tops) / 0.8 * self._apart_from_hands(likeness, tops)
        best = np.argsort(-scores)[:most]
        tops, scores = tops[best], scores[best]
        y, x = np.divmod(tops, width)
        rows = np.minimum(np.maximum(y[:, None] + self._dy, 0), height - 1)
        columns = np.minimum(np.maximum(x[:, None] + self._dx, 0), width - 1)
        at = rows * width + columns
        around, like, size = _at(compared.seen, at), likeness.take(at), compared.size.take(at)
        points = np.column_stack([x + box[1].start, y + box[0].start]).astype(float)
        found = Candidates(points, np.asarray(scores, float), self._features(like, size, around, cover.take(tops)))
        fitted = slice(int((scores > _MIN_FITTED).sum()))
        in_view = (rows[fitted] + box[0].start) * self._floor.shape[1] + columns[fitted] + box[1].start
        floor = around[fitted] - _at(compared.change, at[fitted])
        return found, self._patches(around[fitted], floor, like[fitted], size[fitted], in_view)

    def _apart_from_hands(self, likeness: FloatImage, at: Column) -> Floats:
        """A fingertip can look like a ball, but the rest of the hand is beside it. Returns a factor for the score."""
        side = 2 * round(_HAND_REACH * self.radius) + 1
        around = cv2.boxFilter(likeness, -1, (side, side), normalize=False, borderType=cv2.BORDER_CONSTANT).take(at)
        return np.asarray(np.interp(np.asarray(around, float) / (math.pi * self.radius**2), _HAND_BALLS, (1.0, 0.1)))

    def _patches(
        self, seen: FloatImage, floor: FloatImage, like: FloatImage, size: FloatImage, at: Column
    ) -> FloatImage:
        """Each argument has a row for each candidate, of the pixels around it. `at` counts through the whole view."""
        of_ball, of_floor = self._unmixed(seen, np.array([floor, floor - _at(self._pattern, at)]))
        ball = np.maximum(of_ball[0] * self._colour_weight.take(_bin(seen)), like)
        # A grey rod would pass for a mix of the floor and a ball of the opposite colour.
        bare = of_floor[1] * (1 - self._patterned.take(at) * np.exp(size * (-1 / (2 * (3 * _NOISE) ** 2))))
        # What is neither, such as a rod, may hide more of the ball.
        side = 2 * self._reach + 1
        return np.asarray(ball - np.minimum(bare, 1 - ball)).reshape(-1, side, side)

    def _unmixed(self, seen: FloatImage, floor: FloatImage) -> tuple[FloatImage, FloatImage]:
        """Returns how much of each pixel is ball and how much floor, lit or in shade, by linear unmixing."""
        ball = self._appearance.colour
        # Where their colours differ only in brightness, the two amounts are held to add up to one.
        both, floors, balls = (
            floor @ ball + _SUM_TO_ONE_WEIGHT,
            _inner(floor, floor) + _SUM_TO_ONE_WEIGHT,
            ball @ ball + _SUM_TO_ONE_WEIGHT,
        )
        on_ball, on_floor = seen @ ball + _SUM_TO_ONE_WEIGHT, _inner(seen, floor) + _SUM_TO_ONE_WEIGHT
        divisor = balls * floors - both**2 + _NOISE**2 * floors
        of_ball = np.maximum((on_ball * floors - on_floor * both) / divisor, 0)
        of_floor = np.maximum((on_floor - of_ball * both) / floors, 0)
        # The squared length of what the mix leaves unexplained, multiplied out, without the weight on their sum.
        rest = _inner(seen, seen) + of_ball * (of_ball * balls + 2 * (of_floor * both - on_ball))
        rest += of_floor * (of_floor * floors - 2 * on_floor)
        amount = of_ball + of_floor
        rest += _SUM_TO_ONE_WEIGHT * amount * (2 - amount)
        scale = np.exp(rest * (-1 / (2 * (1.5 * _NOISE) ** 2))) / np.maximum(amount, 0.35)
        return of_ball * scale, of_floor * scale

    def _change(self, seen: FloatImage, box: Box = WHOLE) -> FloatImage:
        """Subtracts the empty floor, and then what a change of exposure or a wide shadow does."""
        change = seen - self._floor[box]
        coarse = change[::_LIGHT_CELL, ::_LIGHT_CELL]
        if box is not WHOLE:  # the light is much the same all over a small part
            ordered = np.sort(coarse.reshape(-1, 3), axis=0)
            return np.asarray(cv2.transform(change, np.column_stack([np.eye(3), -ordered[len(ordered) // 2]])))
        levels = np.clip(coarse * 2 + 128.5, 0, 255).astype(np.uint8)
        light = (cv2.medianBlur(levels, 2 * int(self.radius) + 1).astype(np.float32) - 128) / 2
        change -= cv2.resize(light, seen.shape[1::-1])
        return change

    def _likeness(self, seen: FloatImage, change: FloatImage, size: FloatImage, box: Box) -> FloatImage:
        likeness, along = np.zeros_like(size), _dot(change, self._towards[box])
        at = np.flatnonzero((size > _NOISE**2) & (along > self._min_along[box]))  # most of a picture is not
        seen, change, size, along = _at(seen, at), _at(change, at), size.take(at), along.take(at)
        floor = self._at_pixel[box].reshape(-1, 5).take(at, axis=0)
        from_bare, contrast, pattern = floor[:, :3], floor[:, 3], floor[:, 4]
        share = along / (contrast + (1.5 * _NOISE) ** 2)
        # A figure that mostly stands still is part of the floor's picture. The bare floor that it uncovers is no ball.
        share = np.minimum(share, 1.3 * (_inner(change, from_bare) + pattern))
        explained = along * along / (contrast + 1)
        off = (size - explained) / (2 * (_NOISE**2 + self._appearance.tolerance**2 * explained))
        # Beyond the ball's colour lies no mix with the floor, only the ball in brighter light.
        beyond = share > 1.15
        lit = seen[beyond]
        squared, colour = np.einsum("nc,nc->n", lit, lit), self._appearance.colour
        aside = squared - (lit @ colour) ** 2 / (colour @ colour + 1)
        off[beyond] = aside / (2 * (_NOISE**2 + (self._appearance.tolerance / 2) ** 2 * squared))
        mixed = np.minimum(np.maximum(1.25 * share, 0), 1)
        likeness.ravel()[at] = mixed * np.exp(-np.minimum(off, 20)) * self._colour_weight.take(_bin(seen))
        return likeness

    def _features(self, likeness: FloatImage, size: FloatImage, seen: FloatImage, cover: FloatImage | Floats) -> Floats:
        """Each argument has a row for each candidate, of the pixels around it."""
        changed = size / (size + (3 * _NOISE) ** 2)
        weights = changed * self._zones[:, 1] + 1e-9
        weights /= weights.sum(axis=1, keepdims=True)
        colour = (weights[:, None] @ seen)[:, 0]
        spread = np.sqrt((weights[:, None] @ (seen - colour[:, None]) ** 2)[:, 0])
        mass = likeness * self._near + 1e-9
        mass /= mass.sum(axis=1, keepdims=True)
        extent = np.sqrt(np.column_stack([mass @ self._dx**2, mass @ self._dy**2])) / self._appearance.radius
        zones = likeness @ self._zones, changed @ self._zones[:, 1:]
        mottled = spread[:, 0], np.hypot(spread[:, 1], spread[:, 2])
        return np.column_stack([cover, zones[0][:, [0, 2, 3]], zones[1], colour, *mottled, extent, *self._rim(seen)])

    def _rim(self, seen: FloatImage) -> tuple[Floats, Floats]:
        """Returns how the middle differs from what lies around it, in brightness and in colour."""
        step = (self._zones[:, 0] - self._zones[:, 2]) @ seen
        return step[:, 0], np.hypot(step[:, 1], step[:, 2])
