"""The rods' slides, from where their evenly spaced figures hide the bar and stand out to both sides of it.

A bar is the few columns of a strip that this needs. Arrays of bars have the shape (bars, rows, columns, 4).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.importing.video.reading.source import Image
from fuzbai_app.importing.video.rods.kernels import BAR_GROUPS, add_up_figures, compare_bars, weigh_by_colour
from fuzbai_app.importing.video.rods.strips import AXIS, BEYOND, CELL, row_at
from fuzbai_app.recording.log import Column

_COLUMNS = np.concatenate(BAR_GROUPS)
_GROUP = np.repeat(np.arange(len(BAR_GROUPS)), [len(group) for group in BAR_GROUPS])
_SPACINGS = np.linspace(0.75, 1.25, 51)  # of that in the table's file
_MORE_TRAVEL = 0.04  # m beyond each of the file's end stops
_ROWS = np.arange(-16, 17) * CELL
_NARROW, _WIDE = (np.exp(-0.5 * (_ROWS / spread) ** 2) for spread in (0.009, 0.02))
# This filter responds to nothing much wider than shoulders, such as a hand.
_SHOULDERS = np.array([_NARROW / _NARROW.sum() - _WIDE / _WIDE.sum()], np.float32)
_AT_THE_WALL = BEYOND + 4  # rows
_RIVAL_ROWS = 10  # rows, from which another place is a rival to the best
_MIN_COLOUR_DISTANCE = 45.0  # the least distance between a team's colour and the bar's, with 255 to a channel
_MIN_RESPONSE = 1.5  # of 255: a figure's response in a picture that shows it at all
_MIN_SIGNAL_TO_CLUTTER = 2.5  # a figure's response over the spread of those between figures
_MIN_FIGURE_SHARE = 0.15  # of the usual response, which a rod's faintest figure gives most of the time
_MIN_ROD_SHARE = 0.25  # of the usual response
_MIN_LEAD = 0.25  # of one figure's usual response, over the rival
NO_COLOUR: Column = np.full(3, np.nan, np.float32)


class BarComparison(NamedTuple):
    """Compares bars with the same bars without figures."""

    gains: Column  # for each bar, which undo a change of exposure
    profiles: Column  # for each row, how much the bar is hidden and something stands out beside it
    colours: Column  # (bars, rows, 3), across a figure's shoulders
    bare_colours: Column


class BareBars:
    """Bars without their figures. One may stand for the same rod at many moments."""

    def __init__(self, bars: Image) -> None:
        self._bars = np.ascontiguousarray(bars)
        self._colours = np.ascontiguousarray(bars[:, :, _GROUP == 3, :3].mean(axis=2, dtype=np.float32))

    def compare(self, bars: Image) -> BarComparison:
        gains, profiles = np.empty(len(bars)), np.empty(bars.shape[:2], np.float32)
        colours = np.empty((*profiles.shape, 3), np.float32)
        compare_bars(np.ascontiguousarray(bars), self._bars, gains, profiles, colours)
        return BarComparison(gains, profiles, colours, self._colours)


def _responses(seen: BarComparison, team_colours: Column) -> Floats:
    """Returns how much each row looks like the middle of a figure, and not like a bumper or a bearing.

    `team_colours` has a row for each bar or one for all, which is NaN where the shape alone must tell.
    """
    profiles = seen.profiles.copy()
    for bar, profile in enumerate(profiles):
        colour = team_colours[bar % len(team_colours)]
        if math.isnan(colour[0]):  # by shape, a bearing would pass for a figure
            profile[:_AT_THE_WALL], profile[-_AT_THE_WALL:] = profile[_AT_THE_WALL], profile[-_AT_THE_WALL]
        else:
            weigh_by_colour(seen.colours[bar], seen.bare_colours[bar % len(seen.bare_colours)], colour, profile)
    return np.asarray(cv2.filter2D(profiles, -1, _SHOULDERS, borderType=cv2.BORDER_REPLICATE))


def bar_columns(axis: int) -> Column:
    """Returns the columns of a strip that make up its bar."""
    return np.asarray(_COLUMNS + np.where(_GROUP < 3, axis, AXIS))


def bars_by_axis(strips: Image, bare: Image) -> dict[int, BarComparison]:
    """Compares a rod's strips about each column that may be its axis. A shadow draws the line toward itself."""
    return {
        axis: BareBars(bare[None, :, bar_columns(axis)]).compare(strips[:, :, bar_columns(axis)])
        for axis in range(AXIS - 2, AXIS + 3)
    }


class RodFigures:
    """A rod's figures: their spacing and colours, and how strongly they show, as learned from several moments."""

    def __init__(
        self, rod: Rod, seen: dict[int, BarComparison], in_picture: Column, team_colour: Floats = NO_COLOUR
    ) -> None:
        # A colour much like the bar's tells figures from nothing.
        like_the_bar = np.linalg.norm(team_colour - np.median(seen[AXIS].bare_colours[0], axis=0))
        self.team_colour = NO_COLOUR if like_the_bar < _MIN_COLOUR_DISTANCE else team_colour
        self.rod, self._rows = rod, np.arange(len(in_picture))
        self.start = rod.first + (rod.figures - 1) * rod.spacing / 2  # the middle of the figures at position 0
        self.middles = np.arange(self.start - _MORE_TRAVEL, self.start + rod.travel + _MORE_TRAVEL, CELL)
        tried = {axis: _responses(one, self.team_colour[None]) for axis, one in seen.items()}
        self.axis = max(tried, key=lambda axis: np.mean(np.clip(tried[axis], 0, None) ** 2))
        spacings = rod.spacing * _SPACINGS if rod.figures > 1 else np.zeros(1)
        offsets = np.outer(spacings, np.arange(rod.figures) - (rod.figures - 1) / 2)
        rows = row_at(self.middles + offsets[..., None])
        sums = np.array([np.interp(rows, self._rows, one, 0, 0).sum(axis=1) for one in tried[self.axis]])
        strengths = sums.max(axis=2).mean(axis=0)
        best = int(strengths.argmax())
        self.spacing, self.offsets = float(spacings[best]), offsets[best]
        self.strength = float(strengths[best]) / rod.figures
        self.sample_rows = rows[best].T[sums[:, best].argmax(axis=1)]  # of each figure, at each of the moments
        self.clear = self._is_clear(tried[self.axis], in_picture)
        self.gains = seen[self.axis].gains
        at = self.sample_rows.round().astype(int).clip(0, len(in_picture) - 1)
        self.colours = np.take_along_axis(seen[self.axis].colours, at[..., None], axis=1).reshape(-1, 3)

    def _is_clear(self, responses: Floats, in_picture: Column) -> bool:
        """Returns whether the figures stand out from what lies between them, and each of them is there."""
        clutter, weakest = [], []
        for response, figures in zip(responses, self.sample_rows, strict=True):
            between = (np.abs(self._rows[:, None] - figures).min(axis=1) > _RIVAL_ROWS) & in_picture
            clutter.append(np.sqrt((response[between].clip(0) ** 2).sum() / max(1, between.sum())))
            shown = figures[np.interp(figures, self._rows, in_picture) > 0]
            weakest.append(np.interp(shown, self._rows, response).min(initial=self.strength))
        stands_out = self.strength > max(_MIN_RESPONSE, _MIN_SIGNAL_TO_CLUTTER * float(np.median(clutter)))
        return bool(stands_out and np.median(weakest) > _MIN_FIGURE_SHARE * self.strength)


class SlideReader:
    """Reads all the rods at once."""

    def __init__(self, rods: Sequence[RodFigures]) -> None:
        self._counts = np.array([len(one.middles) for one in rods])
        self._places = np.arange(self._counts.max() + 1)
        self._first_rows = [row_at(one.middles[0] + one.offsets) for one in rods]
        self._team_colours = np.array([one.team_colour for one in rods], np.float32)
        self._first = np.array([one.middles[0] for one in rods])
        self._min_sum = np.array([_MIN_ROD_SHARE * one.strength * one.rod.figures for one in rods])
        self._min_lead = np.array([_MIN_LEAD * one.strength if one.clear else np.inf for one in rods])

    def read(self, seen: BarComparison) -> Floats:
        """Returns the y of the middle of each rod's figures, or NaN unless one is clearly the best."""
        sums = np.zeros((len(self._first), len(self._places)))
        for rod, responses in enumerate(_responses(seen, self._team_colours)):
            add_up_figures(responses, self._first_rows[rod], sums[rod, : self._counts[rod]])
        best, top, offset = peaks(sums)
        rival = (sums * (np.abs(self._places - best[:, None]) >= _RIVAL_ROWS)).max(axis=1)
        sure = (top > self._min_sum) & (top - rival > self._min_lead) & (best > 0) & (best < self._counts - 1)
        return np.where(sure, self._first + CELL * (best + offset), np.nan)


def peaks(scores: Floats) -> tuple[Column, Floats, Floats]:
    """Returns each row's best column, its score, and the way from it to a parabola's vertex. Rows wrap around."""
    best = scores.argmax(axis=1)
    before, top, after = scores[np.arange(len(scores)), (best + np.array([[-1], [0], [1]])) % scores.shape[1]]
    return best, top, (after - before) / (2 * (2 * top - before - after) + 1e-9)
