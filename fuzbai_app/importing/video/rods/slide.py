"""The rods' slides, from where their evenly spaced figures hide the bar and stand out to both sides of it.

A bar is the few columns of a strip that this needs. Arrays of bars have the shape (bars, rows, columns, 4).
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from scipy import sparse

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.importing.video.reading.source import Image
from fuzbai_app.importing.video.rods.strips import AXIS, BEYOND, CELL, CHANNEL_MEAN, row_at
from fuzbai_app.recording.log import Column

# A bar's columns, in groups: on the rod's axis, to each side of that, across a figure's shoulders, and on the floor.
_GROUPS = (-2, 0, 2), (-6, -4), (4, 6), (-3, 0, 3), (-30, 30)
_COLUMNS, _GROUP = np.concatenate(_GROUPS), np.repeat(np.arange(len(_GROUPS)), [len(group) for group in _GROUPS])
_MEANS = np.array([(n == _GROUP) / len(group) for n, group in enumerate(_GROUPS)], np.float32).T
# Weights of a row's columns and channels.
_ZONE_MEANS = np.kron(_MEANS[:, :3], CHANNEL_MEAN[:, None])
_SHOULDER_COLOUR = np.kron(_MEANS[:, 3:4], np.eye(4, 3, dtype=np.float32))
_FLOOR_LEVEL = np.kron(_MEANS[:, 4], CHANNEL_MEAN)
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
    colours: Column  # (3, bars, rows), across a figure's shoulders
    bare_colours: Column


class BareBars:
    """Bars without their figures. One may stand for the same rod at many moments."""

    def __init__(self, bars: Image) -> None:
        self._bars = _by_row(bars)
        self._colours, self._levels = _weighted(self._bars, _SHOULDER_COLOUR), _floor_levels(self._bars)

    def compare(self, bars: Image) -> BarComparison:
        seen = _by_row(bars)
        gains = self._levels / _floor_levels(seen)
        seen *= gains[:, None, None]
        colours = _weighted(seen, _SHOULDER_COLOUR)
        seen -= self._bars
        axis, left, right = _weighted(np.abs(seen, out=seen), _ZONE_MEANS)
        profiles = np.sqrt(axis * (left + right + 2 * np.minimum(left, right)) / 4)
        return BarComparison(gains, profiles, colours, self._colours)


def _weighted(bars: Column, weights: Column) -> Column:
    """Returns sums over each row, in an array of the shape (sums, bars, rows)."""
    return np.asarray(weights.T @ bars.reshape(-1, len(weights)).T).reshape(-1, *bars.shape[:2])


def _by_row(bars: Image) -> Column:
    return bars.reshape(*bars.shape[:2], -1).astype(np.float32)


def _floor_levels(bars: Column) -> Column:
    return np.asarray((bars[:, ::4] @ _FLOOR_LEVEL).sum(axis=1) + 1)


def _responses(seen: BarComparison, team_colours: Column) -> Floats:
    """Returns how much each row looks like the middle of a figure, and not like a bumper or a bearing.

    `team_colours` has a row for each bar or one for all, which is NaN where the shape alone must tell.
    """
    from_bare = np.square(seen.colours - seen.bare_colours).sum(axis=0)
    from_team = np.square(seen.colours - team_colours.T[..., None]).sum(axis=0)
    profiles = seen.profiles * np.square(from_bare / (from_bare + from_team + 3))
    for bar in np.flatnonzero(np.isnan(profiles[:, 0])).tolist():  # by shape, a bearing would pass for a figure
        profiles[bar] = profile = seen.profiles[bar]
        profiles[bar, :_AT_THE_WALL], profiles[bar, -_AT_THE_WALL:] = profile[_AT_THE_WALL], profile[-_AT_THE_WALL]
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
        like_the_bar = np.linalg.norm(team_colour - np.median(seen[AXIS].bare_colours[:, 0], axis=1))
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
        self.colours = np.take_along_axis(seen[self.axis].colours, at[None], axis=2).reshape(3, -1).T

    def summing_matrix(self, places: int) -> sparse.csr_array:
        """Returns the matrix that adds up the figures' responses, for each of the middles and then for nothing."""
        weights = np.zeros((places, len(self._rows)), np.float32)
        for rows in row_at(self.middles + self.offsets[:, None]):
            weights[: len(rows)] += np.maximum(1 - np.abs(rows[:, None] - self._rows), 0)
        return sparse.csr_array(weights)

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
        self._summing = sparse.block_diag([one.summing_matrix(len(self._places)) for one in rods], "csr")
        self._team_colours = np.array([one.team_colour for one in rods], np.float32)
        self._first = np.array([one.middles[0] for one in rods])
        self._min_sum = np.array([_MIN_ROD_SHARE * one.strength * one.rod.figures for one in rods])
        self._min_lead = np.array([_MIN_LEAD * one.strength if one.clear else np.inf for one in rods])

    def read(self, seen: BarComparison) -> Floats:
        """Returns the y of the middle of each rod's figures, or NaN unless one is clearly the best."""
        sums = (self._summing @ _responses(seen, self._team_colours).ravel()).reshape(len(self._first), -1)
        best, top, offset = peaks(sums)
        rival = (sums * (np.abs(self._places - best[:, None]) >= _RIVAL_ROWS)).max(axis=1)
        sure = (top > self._min_sum) & (top - rival > self._min_lead) & (best > 0) & (best < self._counts - 1)
        return np.where(sure, self._first + CELL * (best + offset), np.nan)


def peaks(scores: Floats) -> tuple[Column, Floats, Floats]:
    """Returns each row's best column, its score, and the way from it to a parabola's vertex. Rows wrap around."""
    best = scores.argmax(axis=1)
    before, top, after = scores[np.arange(len(scores)), (best + np.array([[-1], [0], [1]])) % scores.shape[1]]
    return best, top, (after - before) / (2 * (2 * top - before - after) + 1e-9)
