"""The compiled loops that find discs of the ball's colour in a top view, and describe them."""

import math

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.engines.batch.compiler import kernel
from fuzbai_app.importing.video.ball.colours import FloatImage
from fuzbai_app.importing.video.ball.pixel_kernels import (
    CLEAR_CHANGE,
    Colour,
    Pictures,
    ball_or_floor,
    colour_at,
    dot,
    minus,
)
from fuzbai_app.recording.log import Column

SURROUND_WEIGHT = 0.8  # with which the ball's colour around a disc counts against it
_MIN_COVER = 0.07  # share of a disc that must look like the ball
_HAND_BALLS = 3.5, 5.5  # balls' worth of the ball's colour nearby, between which a spot becomes part of a hand
_HAND_SHARE = 0.1  # of its score that such a spot keeps
MEASURES = 10  # of each pixel


@kernel
def add_box_sums(totals: FloatImage, rows: int, columns: int, factor: float, sums: FloatImage) -> None:
    """Adds the sum over so many rows and columns to each side of each pixel. `totals` is a padded integral image."""
    pad, weight = (totals.shape[0] - 1 - sums.shape[0]) // 2, np.float32(factor)
    left, right = pad - columns, pad + columns + 1
    for y in range(sums.shape[0]):
        above, below, row = totals[y + pad - rows], totals[y + pad + rows + 1], sums[y]
        top_left, top_right, low_left, low_right = above[left:], above[right:], below[left:], below[right:]
        for x in range(len(row)):
            row[x] += weight * ((low_right[x] - low_left[x]) - (top_right[x] - top_left[x]))


@kernel
def best_discs(
    merit: FloatImage, cover: FloatImage, allowed: Column, totals: FloatImage, radius: float, best: Floats
) -> None:
    """Fills `best` with the score, x and y of the best local maxima, in order. Its scores must start as -inf."""
    reach = round(radius)
    for y in range(cover.shape[0]):
        row = cover[y]
        for x in range(len(row)):
            if row[x] > _MIN_COVER and allowed[y, x] and _is_peak(merit, x, y, 1) and _is_peak(merit, x, y, reach):
                score = merit[y, x] / SURROUND_WEIGHT * _apart_from_hands(totals, len(cover), x, y, radius)
                _insert(best, score, x, y)


def _is_peak(values: FloatImage, x: int, y: int, reach: int) -> bool:
    for row in range(max(0, y - reach), min(values.shape[0], y + reach + 1)):
        for column in range(max(0, x - reach), min(values.shape[1], x + reach + 1)):
            if values[row, column] > values[y, x]:
                return False
    return True


def _apart_from_hands(totals: FloatImage, height: int, x: int, y: int, radius: float) -> float:
    """A fingertip can look like a ball, but the rest of the hand is beside it. Returns a factor for the score."""
    side = totals.shape[0] - height  # the padding is the hand's reach
    around = totals[y + side, x + side] - totals[y + side, x] - totals[y, x + side] + totals[y, x]
    of_hand = (float(around) / (math.pi * radius**2) - _HAND_BALLS[0]) / (_HAND_BALLS[1] - _HAND_BALLS[0])
    return 1 - (1 - _HAND_SHARE) * min(max(of_hand, 0.0), 1.0)


def _insert(best: Floats, score: float, x: int, y: int) -> None:
    place = len(best) - 1
    if score > best[place, 0]:
        while place and score > best[place - 1, 0]:
            best[place, 0], best[place, 1], best[place, 2] = best[place - 1, 0], best[place - 1, 1], best[place - 1, 2]
            place -= 1
        best[place, 0], best[place, 1], best[place, 2] = score, x, y


def _pixel_near(shares: FloatImage, x: int, y: int) -> tuple[int, float]:
    """Returns the number and the share of the nearest pixel that is in the picture."""
    row, column = min(max(y, 0), shares.shape[0] - 1), min(max(x, 0), shares.shape[1] - 1)
    return row * shares.shape[1] + column, float(shares[row, column])


@kernel
def cut_patch(
    pictures: Pictures, shares: FloatImage, x: int, y: int, ball: Colour, weights: FloatImage, patch: FloatImage
) -> None:
    """Fills the square around a pixel that an outline is fitted to."""
    reach = len(patch) // 2
    for row in range(len(patch)):
        for column in range(len(patch)):
            pixel, share = _pixel_near(shares, x + column - reach, y + row - reach)
            patch[row, column] = ball_or_floor(pictures, pixel, share, ball, weights)


@kernel
def correlate(patch: FloatImage, width: int, shape: FloatImage, sums: FloatImage) -> None:
    """Adds up the shape times the patch, for each place of the shape's corner. Patch and places are one long row."""
    for row in range(shape.shape[0]):
        for column in range(shape.shape[1]):
            weight, values = shape[row, column], patch[row * width + column :]
            if weight:
                for place in range(len(sums)):
                    sums[place] += weight * values[place]


@kernel
def measure_pixels(pictures: Pictures, shares: FloatImage, x: int, y: int, measures: FloatImage) -> None:
    """For the square around a pixel, fills in each one's share, how clearly it has changed, and its colour."""
    reach = len(measures) // 2
    for row in range(len(measures)):
        for column in range(len(measures)):
            pixel, share = _pixel_near(shares, x + column - reach, y + row - reach)
            seen, own = colour_at(pictures.seen, pixel), measures[row, column]
            change = minus(seen, colour_at(pictures.lit, pixel))
            changed = dot(change, change) / (dot(change, change) + CLEAR_CHANGE) + 1e-6
            own[0], own[1] = share, changed
            own[2], own[3], own[4] = seen
            own[5], own[6], own[7] = changed * seen[0], changed * seen[1], changed * seen[2]
            own[8], own[9] = changed * seen[0] ** 2, changed * (seen[1] ** 2 + seen[2] ** 2)
