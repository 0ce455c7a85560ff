"""A rod's slide, from where its evenly spaced figures hide the bar and stand out to both sides of it."""

import math
from collections.abc import Sequence

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.importing.video.rods.strips import AXIS, BEYOND, CELL, StripComparison, row_at
from fuzbai_app.recording.log import Column

_SPACINGS = np.linspace(0.75, 1.25, 51)  # of that in the table's file
_MORE_TRAVEL = 0.04  # m beyond each of the file's end stops
_REACH = 16  # rows
_ROWS = np.arange(-_REACH, _REACH + 1) * CELL
_NARROW, _WIDE = (np.exp(-0.5 * (_ROWS / spread) ** 2) for spread in (0.009, 0.02))
_SHOULDERS = _NARROW / _NARROW.sum() - _WIDE / _WIDE.sum()  # responds to nothing much wider, such as a hand
_THIRDS, _FIFTHS = np.full(3, 1 / 3), np.full(5, 1 / 5)
_AT_THE_WALL = BEYOND + 4  # rows
_RIVAL_ROWS = 10  # rows, from which another place is a rival to the best
_MIN_COLOUR_DISTANCE = 45.0  # the least distance between a team's colour and the bar's, with 255 to a channel
_MIN_RESPONSE = 1.5  # of 255: a figure's response in a picture that shows it at all
_MIN_SIGNAL_TO_CLUTTER = 2.5  # a figure's response over the spread of those between figures
_MIN_FIGURE_SHARE = 0.15  # of the usual response, which a rod's faintest figure gives most of the time
_MIN_ROD_SHARE = 0.25  # of the usual response
_MIN_LEAD = 0.25  # of one figure's usual response, over the rival


def _responses(seen: StripComparison, axis: int, team_colour: Floats | None) -> Floats:
    """Returns how much each row of a strip looks like the middle of a figure, and not like a bumper or a bearing."""
    bar = seen.difference[:, axis - 2 : axis + 3] @ _FIFTHS
    left, right = (seen.difference[:, axis + side - 1 : axis + side + 2] @ _THIRDS for side in (-5, 5))
    profile = np.sqrt(bar * (left + right + 2 * np.minimum(left, right)) / 4)
    if team_colour is None:  # by shape alone, a bearing is a figure
        profile[:_AT_THE_WALL], profile[-_AT_THE_WALL:] = profile[_AT_THE_WALL], profile[-_AT_THE_WALL]
    else:
        from_bare, from_team = ((seen.colour - other) ** 2 @ _THIRDS for other in (seen.bare_colour, team_colour))
        profile *= (from_bare / (from_bare + from_team + 1)) ** 2
    return np.convolve(profile.take(np.arange(-_REACH, len(profile) + _REACH), mode="clip"), _SHOULDERS, "valid")


class SlideReader:
    """Learns the figures' spacing, and how strongly they show, from a rod's strip at several moments."""

    def __init__(
        self, rod: Rod, seen: Sequence[StripComparison], in_picture: Column, team_colour: Floats | None = None
    ) -> None:
        # A colour much like the bar's tells figures from nothing.
        if (
            team_colour is not None
            and np.linalg.norm(team_colour - np.median(seen[0].bare_colour, axis=0)) < _MIN_COLOUR_DISTANCE
        ):
            team_colour = None
        self._team_colour = team_colour
        self._figure_rows: dict[float, Floats] = {}  # by spacing
        self._rod, self._rows = rod, np.arange(len(in_picture))
        self._start = rod.first + (rod.figures - 1) * rod.spacing / 2  # the middle of the figures at position 0
        self._middles = np.arange(self._start - _MORE_TRAVEL, self._start + rod.travel + _MORE_TRAVEL, CELL)
        # A shadow that lies against the bar draws the line toward itself.
        tried = {axis: [_responses(one, axis, team_colour) for one in seen] for axis in range(AXIS - 2, AXIS + 3)}
        self._axis = max(tried, key=lambda axis: np.mean(np.clip(tried[axis], 0, None) ** 2))
        samples = tried[self._axis]
        spacings = rod.spacing * _SPACINGS if rod.figures > 1 else [0.0]
        self.spacing = float(max(spacings, key=lambda spacing: self._strength(samples, spacing)))
        self.strength = self._strength(samples, self.spacing) / rod.figures
        self.clear = self._is_clear(samples, in_picture)
        rows = (self._best_rows(sample).round().astype(int) for sample in samples)
        self.colours = np.vstack([one.colour.take(at, 0, mode="clip") for one, at in zip(seen, rows, strict=True)])

    def figures(self, position: float) -> Floats:
        """Returns the y of each figure."""
        return self._start + position * self._rod.travel + self._offsets(self.spacing)

    def read(self, seen: StripComparison) -> float:
        """Returns the rod's position, or NaN unless one is clearly the best."""
        sums = self._sums(_responses(seen, self._axis, self._team_colour), self.spacing)
        best = int(sums.argmax())
        rival = sums[np.abs(np.arange(len(sums)) - best) >= _RIVAL_ROWS].max(initial=0)
        strong = sums[best] > _MIN_ROD_SHARE * self.strength * self._rod.figures
        if not (self.clear and strong and 0 < best < len(sums) - 1 and sums[best] - rival > _MIN_LEAD * self.strength):
            return math.nan
        middle = self._middles[best] + CELL * peak_offset(*sums[best - 1 : best + 2])
        return float(middle - self._start) / self._rod.travel

    def _offsets(self, spacing: float) -> Floats:
        return (np.arange(self._rod.figures) - (self._rod.figures - 1) / 2) * spacing

    def _sums(self, response: Floats, spacing: float) -> Floats:
        if spacing not in self._figure_rows:
            self._figure_rows[spacing] = row_at(self._middles + self._offsets(spacing)[:, None])
        return np.asarray(np.interp(self._figure_rows[spacing], self._rows, response, 0, 0).sum(axis=0))

    def _strength(self, samples: Sequence[Floats], spacing: float) -> float:
        return float(np.mean([self._sums(sample, spacing).max() for sample in samples]))

    def _best_rows(self, response: Floats) -> Floats:
        return row_at(self._middles[self._sums(response, self.spacing).argmax()] + self._offsets(self.spacing))

    def _is_clear(self, samples: Sequence[Floats], in_picture: Column) -> bool:
        """Returns whether the figures stand out from what lies between them, and each of them is there."""
        clutter, weakest = [], []
        for response in samples:
            figures = self._best_rows(response)
            between = (np.abs(self._rows[:, None] - figures).min(axis=1) > _RIVAL_ROWS) & in_picture
            clutter.append(np.sqrt((response[between].clip(0) ** 2).sum() / max(1, between.sum())))
            shown = figures[np.interp(figures, self._rows, in_picture) > 0]
            weakest.append(np.interp(shown, self._rows, response).min(initial=self.strength))
        stands_out = self.strength > max(_MIN_RESPONSE, _MIN_SIGNAL_TO_CLUTTER * float(np.median(clutter)))
        return bool(stands_out and np.median(weakest) > _MIN_FIGURE_SHARE * self.strength)


def peak_offset(before: float, best: float, after: float) -> float:
    """Returns the vertex of the parabola through three evenly spaced values, in steps from the middle one."""
    return (after - before) / (2 * (2 * best - before - after) + 1e-9)
