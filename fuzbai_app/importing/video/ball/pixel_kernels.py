"""The compiled loops that judge single pixels. One of a blurred ball is a mix of the ball's colour and the floor's."""

from typing import NamedTuple

import numpy as np

from fuzbai_app.engines.batch.compiler import kernel
from fuzbai_app.importing.video.ball.colours import NOISE, TO_COLOURS, FloatImage
from fuzbai_app.importing.video.reading.source import Image
from fuzbai_app.recording.log import Column

Colour = tuple[float, float, float]
BINS = 34, 66, 66  # in which colours are counted
_BIN, _GREY_BIN = 4.0, 32  # levels to a bin, and the bin of no colour difference
# These two have single precision, so that the loop over every pixel can work on many at once.
FAINT_CONTRAST = np.float32((1.5 * NOISE) ** 2)  # a squared contrast that noise could make
_MIN_SHARE = np.float32(0.03)  # of the ball's colour, below which a pixel has none
CLEAR_CHANGE = (3 * NOISE) ** 2  # squared levels
_OVERLIT = 1.15  # share of the ball's colour, beyond which lies no mix with the floor
_SUM_TO_ONE_WEIGHT = 15.0**2


class Pictures(NamedTuple):
    """The same part of a top view five times, each as one long row of blue, green and red."""

    seen: Image
    lit: Image  # the empty floor in this frame's light
    floor: Image  # the empty floor as it was learned
    bare: Image  # that without its lines, rods and resting figures
    with_rods: Image  # and with its rods, but without their figures


def colour_at(picture: Image, pixel: int) -> Colour:
    blue, green, red = picture[3 * pixel], picture[3 * pixel + 1], picture[3 * pixel + 2]
    return (
        TO_COLOURS[0, 0] * blue + TO_COLOURS[0, 1] * green + TO_COLOURS[0, 2] * red,
        TO_COLOURS[1, 0] * blue + TO_COLOURS[1, 1] * green + TO_COLOURS[1, 2] * red,
        TO_COLOURS[2, 0] * blue + TO_COLOURS[2, 1] * green + TO_COLOURS[2, 2] * red,
    )


def minus(one: Colour, other: Colour) -> Colour:
    return one[0] - other[0], one[1] - other[1], one[2] - other[2]


def dot(one: Colour, other: Colour) -> float:
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2]


def _decay(value: float) -> float:
    """This is nearly exp(-value), and several times as fast."""
    return max(0.0, 1 - value / 16) ** 16


def colour_bin(colour: Colour) -> int:
    row = int(colour[0] / _BIN + 0.5) * BINS[1] + int(colour[1] / _BIN + _GREY_BIN + 0.5)
    return row * BINS[2] + int(colour[2] / _BIN + _GREY_BIN + 0.5)


@kernel
def count_changed_colours(pictures: Pictures, counts: Column) -> None:
    for pixel in range(len(pictures.seen) // 3):
        seen = colour_at(pictures.seen, pixel)
        change = minus(seen, colour_at(pictures.lit, pixel))
        if dot(change, change) > CLEAR_CHANGE:
            counts[colour_bin(seen)] += 1


@kernel
def mark_differences(seen: Image, other: Image, least: float, marks: Image) -> None:
    """Marks the pixels whose colours are further apart than this. All three are one long row."""
    for pixel in range(len(marks)):
        change = minus(colour_at(seen, pixel), colour_at(other, pixel))
        marks[pixel] = dot(change, change) > np.float32(least**2)


@kernel
def ball_shares(pictures: Pictures, ball: Colour, tolerance: float, weights: FloatImage, shares: FloatImage) -> None:
    """Gives each pixel's share of the ball's colour, from 0 to 1. `weights` has a factor for each bin of colours."""
    for pixel in range(len(shares)):  # this loop has no branch, and rules most of a picture out
        change = minus(colour_at(pictures.seen, pixel), colour_at(pictures.lit, pixel))
        towards = minus(ball, colour_at(pictures.floor, pixel))
        is_towards_ball = dot(change, towards) > _MIN_SHARE * (dot(towards, towards) + FAINT_CONTRAST)
        shares[pixel] = is_towards_ball & (dot(change, change) > np.float32(NOISE**2))
    for pixel in range(len(shares)):
        if shares[pixel]:
            shares[pixel] = _ball_share(pictures, pixel, ball, tolerance, weights)


def _ball_share(pictures: Pictures, pixel: int, ball: Colour, tolerance: float, weights: FloatImage) -> float:
    seen, floor = colour_at(pictures.seen, pixel), colour_at(pictures.floor, pixel)
    change, towards = minus(seen, colour_at(pictures.lit, pixel)), minus(ball, floor)
    along, contrast = dot(change, towards), dot(towards, towards)
    # A figure that mostly stands still is part of the floor's picture. The floor or rod that it uncovers is no ball.
    over_floor = _share_over(colour_at(pictures.bare, pixel), floor, change, ball)
    over_rod = _share_over(colour_at(pictures.with_rods, pixel), floor, change, ball)
    share = min(along / (contrast + float(FAINT_CONTRAST)), 1.3 * min(over_floor, over_rod))
    if share <= 0:
        return 0.0
    if share > _OVERLIT:  # it can only be the ball in brighter light
        squared = dot(seen, seen)
        off = (squared - dot(seen, ball) ** 2 / (dot(ball, ball) + 1)) / (NOISE**2 + (tolerance / 2) ** 2 * squared)
    else:
        explained = along * along / (contrast + 1)
        off = (dot(change, change) - explained) / (NOISE**2 + tolerance**2 * explained)
    return min(1.25 * share, 1.0) * _decay(off / 2) * float(weights[colour_bin(seen)])


def _share_over(under: Colour, floor: Colour, change: Colour, ball: Colour) -> float:
    """Returns the share of the ball's colour, if what lies under the floor's picture is this."""
    towards = minus(ball, under)
    return float((dot(change, towards) + dot(minus(floor, under), towards)) / (dot(towards, towards) + FAINT_CONTRAST))


def ball_or_floor(pictures: Pictures, pixel: int, share: float, ball: Colour, weights: FloatImage) -> float:
    """Returns 1 for the ball, -1 for the floor, and 0 for what is neither, such as a rod, which may hide the ball."""
    seen, lit = colour_at(pictures.seen, pixel), colour_at(pictures.lit, pixel)
    pattern, change = minus(colour_at(pictures.floor, pixel), colour_at(pictures.bare, pixel)), minus(seen, lit)
    of_ball = max(_unmixed(seen, ball, lit)[0] * float(weights[colour_bin(seen)]), share)
    # A grey rod would pass for a mix of the floor and a ball of the opposite colour.
    patterned = 1 - _decay(dot(pattern, pattern) / (2 * (2 * NOISE) ** 2))
    shows_pattern = patterned * _decay(dot(change, change) / (2 * CLEAR_CHANGE))
    of_floor = _unmixed(seen, ball, minus(lit, pattern))[1] * (1 - shows_pattern)
    return of_ball - min(of_floor, 1 - of_ball)


def _unmixed(seen: Colour, ball: Colour, floor: Colour) -> tuple[float, float]:
    """Returns how much of a pixel is ball and how much floor, lit or in shade, by linear unmixing."""
    # Where their colours differ only in brightness, the two amounts are held to add up to one.
    weight = _SUM_TO_ONE_WEIGHT
    both, floors, balls = dot(floor, ball) + weight, dot(floor, floor) + weight, dot(ball, ball) + weight
    on_ball, on_floor = dot(seen, ball) + weight, dot(seen, floor) + weight
    of_ball = max((on_ball * floors - on_floor * both) / (balls * floors - both**2 + NOISE**2 * floors), 0.0)
    of_floor = max((on_floor - of_ball * both) / floors, 0.0)
    # The squared length of what the mix leaves unexplained, multiplied out, without the weight on their sum.
    amount = of_ball + of_floor
    rest = dot(seen, seen) + of_ball * (of_ball * balls + 2 * (of_floor * both - on_ball))
    rest += of_floor * (of_floor * floors - 2 * on_floor) + weight * amount * (2 - amount)
    scale = _decay(rest / (2 * float(FAINT_CONTRAST))) / max(amount, 0.35)
    return of_ball * scale, of_floor * scale
