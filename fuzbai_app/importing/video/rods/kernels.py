"""The compiled loops that read the rods. Pictures have a fourth channel, which is not a colour."""

import math
from itertools import accumulate, pairwise

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.engines.batch.compiler import kernel
from fuzbai_app.importing.video.reading.source import Image
from fuzbai_app.recording.log import Column

# A bar's columns, in groups: on the rod's axis, to each side of that, across a figure's shoulders, and on the floor.
BAR_GROUPS = (-2, 0, 2), (-6, -4), (4, 6), (-3, 0, 3), (-30, 30)
_ON_AXIS, _LEFT, _RIGHT, _SHOULDERS, _FLOOR = pairwise(accumulate(map(len, BAR_GROUPS), initial=0))  # their spans
_FLOOR_ROWS = 4  # of which one is used for the exposure
_EDGE = 0.55, 4.0  # the share of a figure's contrast at which a pixel is half figure, and the steepness there


@kernel
def compare_bars(bars: Image, bare: Image, gains: Floats, profiles: Column, colours: Column) -> None:
    """Fills in a `BarComparison`. One bare bar may stand for all."""
    for n in range(len(bars)):
        gains[n] = _compare_bar(bars[n], bare[n % len(bare)], profiles[n], colours[n])


def _compare_bar(bar: Image, bare: Image, profile: Column, colours: Column) -> float:
    gain = _floor_level(bare) / _floor_level(bar)
    for row in range(len(bar)):
        seen, usual = bar[row], bare[row]
        left, right = _difference(seen, usual, gain, _LEFT), _difference(seen, usual, gain, _RIGHT)
        profile[row] = math.sqrt(_difference(seen, usual, gain, _ON_AXIS) * (left + right + 2 * min(left, right)) / 4)
        for channel in range(3):
            total = 0
            for column in range(_SHOULDERS[0], _SHOULDERS[1]):
                total += seen[column, channel]
            colours[row, channel] = gain * total / (_SHOULDERS[1] - _SHOULDERS[0])
    return gain


def _floor_level(bar: Image) -> float:
    total = 6
    for row in range(0, len(bar), _FLOOR_ROWS):
        for column in range(_FLOOR[0], _FLOOR[1]):
            total += int(bar[row, column, 0]) + int(bar[row, column, 1]) + int(bar[row, column, 2])
    return float(total)


def _difference(seen: Image, usual: Image, gain: float, columns: tuple[int, int]) -> float:
    """Returns the mean over these columns of one row."""
    total = 0.0
    for column in range(columns[0], columns[1]):
        total += _apart(seen[column], usual[column], gain)
    return total / (columns[1] - columns[0])


def _apart(seen: Image, usual: Image, gain: float) -> float:
    blue, green, red = gain * seen[0] - usual[0], gain * seen[1] - usual[1], gain * seen[2] - usual[2]
    return float(abs(blue) + abs(green) + abs(red)) / 3


@kernel
def weigh_by_colour(colours: Column, bare_colours: Column, team_colour: Floats, profile: Column) -> None:
    """Weakens the rows whose colour is more like the bare rod's than the team's."""
    for row in range(len(profile)):
        from_bare = from_team = 0.0
        for channel in range(3):
            from_bare += (colours[row, channel] - bare_colours[row, channel]) ** 2
            from_team += (colours[row, channel] - team_colour[channel]) ** 2
        profile[row] *= (from_bare / (from_bare + from_team + 3)) ** 2


@kernel
def add_up_figures(responses: Column, first_rows: Floats, sums: Floats) -> None:
    """Adds up the figures' responses as the rod slides on from these rows, one row at a time."""
    for first in first_rows:
        row, share = math.floor(first), first % 1
        for place in range(max(0, -row), min(len(sums), len(responses) - 1 - row)):
            sums[place] += (1 - share) * responses[row + place] + share * responses[row + place + 1]


@kernel
def fit_outlines(
    patch: Image, bare: Image, gain: float, contrast: float, runs: Column, totals: Floats, scores: Floats
) -> None:
    """Adds to each angle's score the sum over a figure's outline, where its pixel is 1 and the floor's is −1.

    For each angle and column, `runs` has the outline's first row and the one past its last. `totals` is scratch space.
    """
    for row in range(len(patch)):
        for column in range(patch.shape[1]):
            share = _apart(patch[row, column], bare[row, column], gain) / contrast
            totals[row + 1, column] = totals[row, column] + min(max(_EDGE[1] * (share - _EDGE[0]), -1.0), 1.0)
    for angle in range(len(scores)):
        total = 0.0
        for column in range(patch.shape[1]):
            total += totals[runs[angle, column, 1], column] - totals[runs[angle, column, 0], column]
        scores[angle] += total
