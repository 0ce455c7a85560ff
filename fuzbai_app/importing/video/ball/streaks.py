"""Streaks: what a fast ball leaves in a picture while the shutter is open.

A streak is as wide as the ball, and as long as the way that it went. The longer it is the fainter, so that it holds
about one ball's worth of the ball's colour. It is new: the frame before has little in its place.
"""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.ball.appearance import Likeness
from fuzbai_app.importing.video.ball.colours import FloatImage, colours
from fuzbai_app.importing.video.reading.source import Image
from fuzbai_app.recording.log import Column

STREAKS = 2  # kept in each frame
CLEAR_STREAK = 0.5  # score
_SEEDS = 6  # spots from which a streak is looked for
_FAINTEST = 0.05  # share of the ball's colour in a pixel
_DIRECTIONS = np.exp(1j * np.linspace(0, np.pi, 24, endpoint=False))
# Lengths are in the ball's radii.
_STEP, _REACH = 0.5, 20.0
_ALONG = np.arange(-_REACH, _REACH + _STEP / 2, _STEP)
_NEARBY = np.linspace(-1, 1, 7)
_BESIDE = 1.8  # from a streak's middle line to the floor beside it
_ACROSS = np.linspace(-_BESIDE, _BESIDE, 19)
_SHORTEST = 3.0  # anything shorter is found as a disc
_WIDTH = 1.0, 2.5  # a line that shifted is narrower, and a hand is wider
_END_LEVEL = 0.4  # share of a streak's level at which it ends
_MASS = 0.3, 5.0  # balls' worth of colour. Figures hide some, and a camera's tone curve lifts what is faint
_MAX_FLANK = 0.4  # of the ball's contrast. A streak has floor to both sides, and the blurred edge of a hand has not
_MIN_NEW = 0.3  # share of a streak that the frame before lacks
_COLOUR_ANGLE = 0.5  # rad between a streak's change of colour and the ball's, at which it is doubtful


class Streak(NamedTuple):
    """Points and vectors are complex numbers, in pixels of the top view."""

    middle: complex
    travel: complex  # from one end to the other; the picture doesn't tell which came first
    score: float  # about 1 for a clear one


class StreakFinder:
    def __init__(self, radius: float) -> None:
        self._radius = radius
        lines = (_ALONG + 1j * _BESIDE * np.array([[0], [-1], [1]]))[:, None] * _DIRECTIONS[:, None]
        self._lines = (radius * lines).astype(np.complex64)  # through a spot and to both sides, in each direction

    def find(self, likeness: Likeness, before: FloatImage) -> list[Streak]:
        """Returns the best first. `before` is the share of the ball's colour in the frame before."""
        smooth, new = self._smoothed(likeness.share), self._smoothed(likeness.share - before)
        found, ridges = [], list[complex]()
        unsearched = new * likeness.allowed
        for _ in range(_SEEDS):
            _, level, _, (x, y) = cv2.minMaxLoc(unsearched)
            if level < _FAINTEST:
                break
            middle, travel = self._longest_through(complex(x, y), smooth)
            ends = [(round(end.real), round(end.imag)) for end in (middle - travel / 2, middle + travel / 2)]
            cv2.line(unsearched, ends[0], ends[1], (0,), round(4 * self._radius))
            cv2.circle(unsearched, (x, y), round(self._radius), (0,), cv2.FILLED)
            # A faint ridge that runs through a brighter one is only that one's rim.
            is_own = not any(on_streak(other, middle, travel, _BESIDE * self._radius) for other in ridges)
            ridges.append(middle)
            if is_own and (streak := self._measured(middle, travel, likeness, new)):
                found.append(streak)
        return sorted(found, key=lambda streak: -streak.score)[:STREAKS]

    def length_at(self, point: Floats, likeness: Likeness) -> float:
        """Returns the length of the streak through a point, in the ball's radii, or 0 if there is none."""
        smooth = self._smoothed(likeness.share)
        middle, travel = self._longest_through(complex(*point), smooth)
        streak = self._measured(middle, travel, likeness, smooth)
        return abs(travel) / self._radius if streak and streak.score > CLEAR_STREAK else 0.0

    def _smoothed(self, share: FloatImage) -> FloatImage:
        return np.asarray(cv2.blur(share, (2 * int(self._radius / 2) + 1,) * 2), np.float32)

    def _longest_through(self, seed: complex, smooth: FloatImage) -> tuple[complex, complex]:
        """Returns the middle and the extent of the ridge through a spot. It runs on past a rod or a line."""
        near = seed + self._radius * (_NEARBY + 1j * _NEARBY[:, None])
        levels = _sample(smooth, near)
        seed, level = complex(near.flat[levels.argmax()]), float(levels.max())  # a bright spot's rim is no faint ridge
        on, left, right = _sample(smooth, self._lines + seed)
        gain = np.minimum(on, level) - (left + right) / 2 - _END_LEVEL * level
        centre = len(_ALONG) // 2
        ahead, behind = gain[:, centre:].cumsum(axis=1), gain[:, centre::-1].cumsum(axis=1)
        best = int((ahead.max(axis=1) + behind.max(axis=1)).argmax())
        first, last = -int(behind[best].argmax()), int(ahead[best].argmax())
        step = _DIRECTIONS[best] * _STEP * self._radius
        return seed + step * (first + last) / 2, step * (last - first + 1)

    def _measured(self, middle: complex, travel: complex, likeness: Likeness, new: FloatImage) -> Streak | None:
        """Fits the middle line to the ridge, and scores it. Returns None unless a ball could have left it."""
        length, direction = abs(travel) / self._radius, travel / abs(travel)
        if length < _SHORTEST:
            return None
        along = np.linspace(-length / 2, length / 2, round(length / _STEP))
        points = middle + self._radius * direction * (along[:, None] + 1j * _ACROSS)
        share = _sample(likeness.share, points)
        profile = share.mean(axis=0)
        profile = np.maximum(profile - (profile[0] + profile[-1]) / 2, 0) + 1e-6
        area = float(profile.sum() * (_ACROSS[1] - _ACROSS[0]))
        width, mass = area / profile.max(), area * length / math.pi
        fresh = np.maximum(_sample(new, points), 0).sum() / (share.sum() + 1e-6)
        if not (_WIDTH[0] < width < _WIDTH[1] and _MASS[0] < mass < _MASS[1] and fresh > _MIN_NEW):
            return None
        flanks = points[:, [0, -1]] + (points[:, [0, -1]] - points[:, [-1, 0]]) / 4
        seen, lit, floor = (picture.reshape(*new.shape, 3) for picture in likeness.pictures[:3])
        covered = np.linalg.norm(_colours_at(seen, flanks) - _colours_at(floor, flanks), axis=-1)
        to_ball = likeness.ball - _colours_at(floor, points)
        if np.median(covered, axis=0).max() > _MAX_FLANK * np.linalg.norm(to_ball, axis=-1).mean():
            return None
        # Over a whole streak the noise cancels, so its colour tells it from a blurred figure of a like colour.
        changes = _colours_at(seen, points) - _colours_at(lit, points)
        change, towards = (np.einsum("ab,abc->c", share, each) for each in (changes, to_ball))
        angle = math.acos(min(1.0, change @ towards / (np.linalg.norm(change) * np.linalg.norm(towards) + 1e-6)))
        weights = share.sum(axis=1) + 1e-6
        slope, offset = np.polyfit(along, share @ _ACROSS / weights, 1, w=np.sqrt(weights))
        score = min(1.0, mass) * math.exp(-0.5 * (angle / _COLOUR_ANGLE) ** 2)
        score *= 1 - self._twin(middle, travel, likeness.share) ** 2
        return Streak(middle + 1j * offset * self._radius * direction, travel * np.exp(1j * math.atan(slope)), score)

    def _twin(self, middle: complex, travel: complex, share: FloatImage) -> float:
        """A rod's figures swing together. Returns how strongly the like of a streak shows across the table from it."""
        half = (abs(travel.real) + self._radius) / 2
        left = max(0, round(middle.real - half))
        across = share[:, left : max(left + 1, round(middle.real + half))].sum(axis=1)
        across = np.convolve(across, np.ones(round(2 * self._radius)), "same")
        own = np.abs(np.arange(len(across)) - middle.imag) < abs(travel.imag) / 2 + 2.5 * self._radius
        return min(1.0, float(across[~own].max(initial=0) / (across[own].max(initial=0) + 1e-6)))


def on_streak(point: Any, middle: Any, travel: Any, within: float) -> Any:
    """Returns whether a point lies this near a streak's middle line. It takes complex numbers, or arrays of them."""
    offset = (point - middle) * np.exp(-1j * np.angle(travel))
    return (np.abs(offset.imag) < within) & (np.abs(offset.real) < np.abs(travel) / 2)


def _colours_at(picture: Image, points: Column) -> FloatImage:
    return colours(_sample(picture, points))


def _sample(picture: FloatImage | Image, points: Column) -> FloatImage:
    """Interpolates at points that are complex numbers. Outside the picture there is nothing."""
    pairs = np.ascontiguousarray(points, np.complex64).view(np.float32).reshape(-1, points.shape[-1], 2)
    values = np.reshape(cv2.remap(picture, pairs, None, cv2.INTER_LINEAR), (*points.shape, *picture.shape[2:]))
    return np.asarray(values, np.float32)
