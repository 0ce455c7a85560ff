"""When the ball was not seen in play. The analysis claims nothing about those times."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fuzbai_app.core.rules.goal_inference import Sighting, is_serve
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.frames import LONGEST_FRAME, Floats
from fuzbai_app.core.table.teams import Team
from fuzbai_app.core.tracking.touches import MAX_FRAME_GAP
from fuzbai_app.importing.plausibility import TOP_SPEED
from fuzbai_app.recording.log import Column, MatchLog

NOT_SEEN = "not seen"
_LATE_FRAME = 1.6  # times the usual step, from which frames are missing
_SAME_VELOCITY = 0.4  # m/s by which a tracker's noise changes a velocity
_SAME_SHARE = 0.3  # of the speed, likewise, for a fast and blurred ball
_LAST_FLIGHT = 0.1  # s from the goal line, within which a ball that is heading in has arrived
_LEAP = 0.1  # m, below which no step is taken for a leap


@dataclass(frozen=True, slots=True)
class Gap:
    """This is the time between two sightings of the ball, or between one and an end of the log or a goal's call."""

    start: float
    end: float
    rolled_on: bool = False  # it was brief, and the ball came out as it went in, so nothing touched it

    @property
    def seconds(self) -> float:
        return self.end - self.start


@dataclass(frozen=True, slots=True)
class TimeSeen:
    seen: float = 0.0  # s of play in which the ball was followed
    unseen: float = 0.0  # s in which it was lost, and play went on or may have

    @classmethod
    def total(cls, times: Iterable["TimeSeen"]) -> "TimeSeen":
        return cls(*map(sum, zip(*((time.seen, time.unseen) for time in times), strict=True)))

    @property
    def share(self) -> float:
        return self.seen / (self.seen + self.unseen) if self.unseen else 1.0

    @property
    def in_words(self) -> str:
        """The text is empty if all was seen."""
        if not self.unseen:
            return ""
        share, seconds = min(self.share, 0.99), max(self.unseen, 0.1)  # so that neither is rounded away
        return f"The ball was seen in {share:.0%} of the play, and {NOT_SEEN} for {seconds:.1f} s."


def same_velocity(one: Floats, other: Floats) -> bool:
    return math.dist(one, other) <= max(_SAME_VELOCITY, _SAME_SHARE * math.hypot(*one))


class Sight:
    def __init__(self, log: MatchLog, rally: Column) -> None:
        self._log, self._time, self._place = log, log.frames.time, log.frames.ball_position[:, :2]
        self._seen = np.isfinite(self._place).all(axis=1)
        # Whether the ball was followed from the frame before to this one.
        self.followed: Column = np.zeros(len(self._time), bool)
        if len(steps := np.diff(self._time)):
            longest = min(LONGEST_FRAME, max(MAX_FRAME_GAP, _LATE_FRAME * float(np.median(steps))))
            ways = np.hypot(*np.diff(self._place, axis=0).T)
            self.followed[1:] = (steps <= longest) & (ways <= TOP_SPEED * steps + _LEAP)
        self.gaps = self._find_gaps(rally)
        self._starts, self._ends = np.reshape([(gap.start, gap.end) for gap in self.gaps], (-1, 2)).T
        self._breaks = np.cumsum([0, *(not gap.rolled_on for gap in self.gaps)])

    def shows(self, start: float, end: float) -> bool:
        """Returns whether every touch between these times could be seen."""
        first, stop = np.searchsorted(self._ends, start, "right"), np.searchsorted(self._starts, end)
        return bool(self._breaks[stop] <= self._breaks[first])

    def hides(self, times: Floats) -> Column:
        return np.asarray(np.searchsorted(self._starts, times) > np.searchsorted(self._ends, times, "right"))

    def unseen_seconds(self, start: float, end: float) -> float:
        return float((self._ends.clip(start, end) - self._starts.clip(start, end)).sum())

    def step(self, row: int) -> Floats:
        """Returns the ball's velocity from the frame before to this one, which is NaN unless it was followed."""
        if not (0 < row < len(self._time) and self.followed[row]):
            return np.full(2, np.nan)
        return np.asarray((self._place[row] - self._place[row - 1]) / (self._time[row] - self._time[row - 1]))

    def velocity(self, row: int) -> Floats:
        """Beside a gap, where the log has no velocity, it takes the one step that there is."""
        tried = self._log.frames.ball_velocity[row, :2], self.step(row), self.step(row + 1)
        return np.asarray(next((one for one in tried if np.isfinite(one).all()), tried[0]))

    def goes_in(self, row: int, team: Team) -> bool:
        """Returns whether the ball is at the mouth of the goal that this team attacks, or is about to be."""
        table, (x, y), (vx, vy) = self._log.table, self._place[row].tolist(), self.velocity(row).tolist()
        way = (table.goal_line(team) - x) * team.forward
        if way > table.ball_diameter:
            if not way < vx * team.forward * _LAST_FLIGHT:
                return False
            y += vy * way / abs(vx)
        return bool(abs(y - table.middle) < table.goal_width / 2 + table.ball_radius)

    def shows_serve(self, time: float) -> bool:
        """An import resumes play wherever the ball turns up again, which need not be a serve."""
        if self._log.header.source == "simulator":
            return True
        row = self._log.frames.index_at(time)
        ball = Sighting(*self._place[row].tolist(), *self.velocity(row).tolist())
        return row > 0 and is_serve(self._log.table, ball)

    def _find_gaps(self, rally: Column) -> list[Gap]:
        log, time, rows = self._log, self._time, np.flatnonzero(self._seen)
        if not len(rows):
            return [Gap(log.start, log.end)] if (rally >= 0).any() else []
        unrefereed = log.events is None or log.calls_inferred
        goals = [(event.time, event.team) for event in log.events or () if event.call is Call.GOAL]
        called = [when for when, _ in goals]
        gaps = []
        if rows[0] and (unrefereed or rally[0] >= 0) and not self.shows_serve(float(time[rows[0]])):
            gaps.append(Gap(log.start, float(time[rows[0]])))
        for at in np.flatnonzero(~np.append(self.followed[1:], True)[rows]).tolist():
            last, back = int(rows[at]), int(rows[at + 1]) if at + 1 < len(rows) else len(time) - 1
            # An import calls the ball out when it is lost, but play may have gone on.
            if rally[last if unrefereed else last + 1] < 0:
                continue
            start, end = float(time[last]), float(time[back])
            goal = int(np.searchsorted(called, start))
            if goal == len(goals) or called[goal] > end:
                gaps.append(Gap(start, end, self._rolled_on(last, back)))
            elif (team := goals[goal][1]) is not None and not self.goes_in(last, team):
                gaps.append(Gap(start, called[goal]))
        return gaps

    def _rolled_on(self, last: int, back: int) -> bool:
        seconds = self._time[back] - self._time[last]
        if not 0 < seconds <= LONGEST_FRAME:
            return False
        across = (self._place[back] - self._place[last]) / seconds
        steps = [step for step in (self.step(last), self.step(back + 1)) if np.isfinite(step).all()]
        # Beside a gap, only a streak gives a frame a velocity.
        streaks = [one for one in self._log.frames.ball_velocity[[last, back], :2] if np.isfinite(one).all()]
        steps = streaks if self._log.video and len(streaks) == 2 else steps
        return bool(steps) and all(same_velocity(across, step) for step in steps)
