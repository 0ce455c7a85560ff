"""The two things that happen to a rod: a ball comes at it, and it has the ball."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.possession import NOBODY, rallies
from fuzbai_app.analysis.runs import true_runs
from fuzbai_app.analysis.touches import Touch
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.teams import Role

_ROLLING = 0.15  # m/s along the table, above which the ball counts as moving
_COMING = 0.4  # m/s toward a rod, above which the ball has to be blocked
_PLAYABLE = 0.7  # m/s, under which a ball in reach can be played
_SHORTEST_POSSESSION = 0.15  # s
_KICKED = 0.4  # m/s forward
_PAST = 0.045  # m behind a rod
_WIDEST_GAP = 0.08  # m; further away is no worse
_OUT_OF_LINE = 0.012  # m from the ball's line, beyond which a figure has to move
_STARTED = 0.003  # m that a rod has slid when it counts as moving
_SLOWEST_REACTION = 0.6  # s
_SPEED_WINDOW = 0.04  # s over which a rod's speed is taken


@dataclass(frozen=True, slots=True)
class IncomingBall:
    """This is a ball that came at a rod from the front. Unknown values are NaN."""

    time: float
    through: bool
    gap: float  # m from the ball's line to the nearest figure
    slide: float  # m/s, the rod's top speed meanwhile
    reaction: float  # s from the kick until a rod that stood still, out of line, set off


@dataclass(frozen=True, slots=True)
class Possession:
    """This is a slow ball in a rod's reach."""

    rod: int
    time: float  # the middle of its stay
    seconds: float
    gap: float  # m from the ball to the nearest figure along the rod, on average
    kick: Touch | None  # its last stroke forward
    advanced: bool  # whether the ball then got past the next rival rod


class RodEvents:
    """It needs a log whose touches can be attributed to rods."""

    def __init__(self, analysis: Analysis) -> None:
        assert analysis.holders is not None
        self._table, frames = analysis.log.table, analysis.log.frames
        self._frames, self._time, self._holders = frames, frames.time, analysis.holders
        self._x, self._y = frames.ball_position[:, :2].T
        self._vx, self._vy = frames.ball_velocity[:, :2].T
        self._sight = analysis.sight
        self._in_play = (rallies(analysis.log) >= 0) & ~self._sight.hides(frames.time - 1e-6)
        self._touches = analysis.touches
        self._touch_times = np.array([touch.time for touch in analysis.touches])
        self._possessions = self._find_possessions()
        # Where a possession's ball has run its course: at the next possession, or the next serve.
        serves = [frames.index_at(event.time) for event in analysis.calls(Call.SERVE)]
        self._ends = np.sort([*(first + 1 for first, _ in self._possessions), *serves, len(frames)])

    def arrivals(self, rod: Rod) -> Iterator[IncomingBall]:
        ahead, coming = (self._x - rod.x) * rod.team.forward, -self._vx * rod.team.forward
        for first, end in true_runs((coming > _ROLLING) & self._in_play):
            if not ahead[max(0, first - 1)] > _PAST:
                continue
            last = min(end, len(ahead) - 1)
            through = bool((ahead[first : last + 1] < -_PAST).any())
            if not (through or any(touch.rod == rod.index for touch in self._touches_in(first, last))):
                continue
            if not self._sight.shows(float(self._time[first]), float(self._time[last])):
                continue
            row = first + max(0, int(np.count_nonzero(ahead[first:end] > _PAST)) - 1)
            y = self._heading(row, rod.x)
            if coming[row] > _COMING and self._is_its_ball(rod, row, y):
                time = float(self._time[row])
                slide = self._top_slide(rod, time - 0.3, time + 0.1)
                yield IncomingBall(time, through, self._gap(rod, row, y), slide, self._reaction(rod, first, y))

    def possessions(self, rod: Rod) -> Iterator[Possession]:
        forward = rod.team.forward
        rivals = [(other.x - rod.x) * forward for other in self._table.rods if other.team is not rod.team]
        past_rival = min(way for way in rivals if way > 0) + _PAST
        for first, end in self._possessions:
            if self._holders[first] != rod.index:
                continue
            start, stop = float(self._time[first]), float(self._time[end - 1])
            strokes = (t for t in self._touches_in(first, end) if t.rod == rod.index and t.struck)
            kicks = [touch for touch in strokes if touch.after[0] * forward > _KICKED]
            after = self._x[end - 1 : self._ends[np.searchsorted(self._ends, end)]]
            past = np.flatnonzero((after - rod.x) * forward > past_rival)
            advanced = len(past) > 0
            # What the rod made of the ball must have been seen, up to where the ball got past or ran its course.
            until = self._time[end - 1 + (past[0] if advanced else len(after) - 1)]
            if not self._sight.shows(start, float(until)) or self._sight.hides(self._time[end - 1] + 1e-6):
                continue
            rows = np.linspace(first, end - 1, 5).astype(int).tolist()
            gap = sum(self._gap(rod, row, float(self._y[row])) for row in rows) / len(rows)
            yield Possession(rod.index, (start + stop) / 2, stop - start, gap, kicks[-1] if kicks else None, advanced)

    def _find_possessions(self) -> list[tuple[int, int]]:
        slow = np.hypot(self._vx, self._vy) < _PLAYABLE
        edges = np.flatnonzero(np.diff(self._holders, prepend=NOBODY, append=NOBODY)).tolist()
        return [
            (first, end)
            for first, end in pairwise(edges)
            if self._holders[first] != NOBODY
            and self._time[end - 1] - self._time[first] >= _SHORTEST_POSSESSION
            and slow[first:end].any()
        ]

    def _touches_in(self, first: int, last: int) -> list[Touch]:
        times = self._time[first] - 1e-6, self._time[min(last, len(self._time) - 1)] + 0.015
        low, high = np.searchsorted(self._touch_times, times)
        return self._touches[low:high]

    def _heading(self, row: int, x: float) -> float:
        return float(self._y[row] + self._vy[row] * (x - self._x[row]) / self._vx[row])

    def _is_its_ball(self, rod: Rod, row: int, y: float) -> bool:
        """A goalkeeper is right to leave a ball that is going wide."""
        if rod.role is Role.GOALKEEPER:
            return self._table.between_posts(self._heading(row, self._table.goal_line(rod.team.opponent)))
        return rod.covers(y)

    def _gap(self, rod: Rod, row: int, y: float) -> float:
        position = float(self._frames.rod_position[row, rod.index])
        return min(_WIDEST_GAP, abs(rod.beside(position, y))) if np.isfinite(position + y) else np.nan

    def _top_slide(self, rod: Rod, start: float, end: float) -> float:
        rows = self._frames.span(start, end)
        times = np.arange(start, end, _SPEED_WINDOW)
        places = np.interp(times, self._time[rows], self._frames.rod_position[rows, rod.index])
        return float(np.abs(np.diff(places)).max()) * rod.travel / _SPEED_WINDOW

    def _reaction(self, rod: Rod, kick: int, y: float) -> float:
        if not self._gap(rod, kick, y) > _OUT_OF_LINE:
            return np.nan
        if not any(touch.team is not rod.team for touch in self._touches_in(max(0, kick - 1), kick)):
            return np.nan
        time, places = float(self._time[kick]), self._frames.rod_position[:, rod.index]
        if not abs(places[kick] - places[self._frames.index_at(time - _SPEED_WINDOW)]) * rod.travel < _STARTED:
            return np.nan
        slid = np.abs(places[self._frames.span(time, time + _SLOWEST_REACTION)] - places[kick]) * rod.travel
        moving = np.flatnonzero(slid > _STARTED)
        return float(self._time[kick + moving[0]]) - time if len(moving) else np.nan
