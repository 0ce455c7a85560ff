"""Goals, serves and stoppages, from a track that nobody refereed.

Unlike the referee, this sees the whole track. So it judges each absence of the ball from the field by how the ball
left, for how long, and where it came back.
"""

import math
from dataclasses import dataclass

import numpy as np

from fuzbai_app.core.rules.goal import SETTLE
from fuzbai_app.core.rules.goal_inference import LOST
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.log import Column

_FETCH = 0.8  # s; a ball that is back sooner was only hidden
_AT_THE_LINE = 0.06  # s of flight, for which a camera may lose a shot before the line
_ON_ITS_WAY = 0.25  # s of flight; such a shot counts only if the ball is then gone for a while
_SERVE_SPEED = 1.5  # m/s along the table, at most
_ZONE = 0.15  # of the length: before a goal, and to either side of the halfway line
_SLIPS = 2  # frames in a goal that a tracker's slip can't explain


@dataclass(frozen=True)
class _Absence:
    """The frames between two in which the ball is on the field."""

    last: int  # before it
    back: int | None  # after it; None if the ball never returns
    seconds: float


def infer_calls(time: Floats, place: Floats, jumps: Column, table: Table) -> tuple[Event, ...]:
    """`jumps` marks the frames to which the ball can't have rolled, as where a tracker left frames out."""
    return _TrackJudge(time, place, jumps, table).calls()


class _TrackJudge:
    def __init__(self, time: Floats, place: Floats, jumps: Column, table: Table) -> None:
        self._time, self._place, self._jumps, self._table = time, place, jumps, table
        x, y = place.T
        self._depth = np.maximum(-x, x - table.length)  # behind the nearer goal line
        self._in_goal = (self._depth > 0) & (np.abs(y - table.middle) < table.goal_width / 2 + table.ball_radius)
        self._seen = np.flatnonzero(np.isfinite(x + y))
        self._on_field = self._seen[~self._in_goal[self._seen]]

    def calls(self) -> tuple[Event, ...]:
        if not len(self._on_field):
            return ()
        time, events = self._time, []
        if first := self._on_field[0]:
            events += [Event(float(time[0]), Call.START), Event(float(time[first]), Call.SERVE)]
        for absence in self._absences():
            if stoppage := self._goal(absence) or self._stoppage(absence):
                events.append(stoppage)
                if absence.back is not None:
                    events.append(Event(float(time[absence.back]), Call.SERVE))
        return tuple(events)

    def _absences(self) -> list[_Absence]:
        """Those that are long enough to matter, or end in a jump, and whatever follows the last frame on the field."""
        time, rows = self._time, self._on_field
        seconds = np.diff(time[rows])
        found = np.flatnonzero((seconds >= SETTLE) | self._jumps[rows[1:]])
        absences = [_Absence(int(rows[n]), int(rows[n + 1]), float(seconds[n])) for n in found]
        return [*absences, _Absence(int(rows[-1]), None, float(time[-1] - time[rows[-1]]))]

    def _goal(self, absence: _Absence) -> Event | None:
        time, last = self._time, absence.last
        inside = last + 1 + np.flatnonzero(self._in_goal[last + 1 : absence.back])
        seen = int(inside[0]) if len(inside) else last
        deep = (self._depth[inside] > self._table.ball_radius).any()
        if len(inside) and (deep or len(inside) >= _SLIPS) and self._stayed_in(absence, inside[-1], deep):
            scorer = Team.RED if self._place[seen, 0] > 0 else Team.BLUE
            reason = f"Inferred: the ball was seen in {scorer.opponent.label}'s goal"
        elif self._headed_in(absence, seen):
            scorer = Team.RED if self._course(seen, -1)[0] > 0 else Team.BLUE
            reason = f"Inferred: the ball was last seen heading into {scorer.opponent.label}'s goal"
        elif self._lost_in_mouth(absence, seen):
            scorer = Team.RED if self._place[seen, 0] > self._table.length / 2 else Team.BLUE
            reason = f"Inferred: the ball was last seen in the mouth of {scorer.opponent.label}'s goal"
        else:
            return None
        latest = time[-1] if absence.back is None else (time[last] + time[absence.back]) / 2
        return Event(float(min(time[last] + SETTLE, latest)), Call.GOAL, reason, scorer)

    def _stayed_in(self, absence: _Absence, last_inside: int, deep: bool) -> bool:
        """A ball on the line may be played back, and one that was soon lost from sight may have bounced out."""
        if absence.back is None or self._is_serve(absence.back):
            return True
        seen_for = self._time[last_inside] - self._time[absence.last]
        return bool(deep and (seen_for >= SETTLE or absence.seconds >= _FETCH))

    def _headed_in(self, absence: _Absence, seen: int) -> bool:
        table, (x, y), (vx, vy) = self._table, self._place[seen], self._course(seen, -1)
        if not abs(vx) > 0:
            return False
        line = table.length if vx > 0 else 0.0
        way = max(0.0, (line - x) * math.copysign(1, vx))
        if not table.between_posts(y + vy * way / abs(vx)):
            return False
        flight = (way - table.ball_radius) / abs(vx)
        if absence.back is None or self._is_serve(absence.back):
            return bool(flight < (_ON_ITS_WAY if absence.seconds >= _FETCH else _AT_THE_LINE))
        before_goal = abs(self._place[absence.back, 0] - line) < _ZONE * table.length
        return bool(flight < _AT_THE_LINE and absence.seconds >= LOST and not before_goal)

    def _lost_in_mouth(self, absence: _Absence, seen: int) -> bool:
        """Off a post a ball goes in sideways, and a camera above loses it at the line."""
        table = self._table
        in_mouth = self._depth[seen] > -table.ball_radius and table.between_posts(self._place[seen, 1])
        return bool(in_mouth and absence.seconds >= _FETCH and (absence.back is None or self._is_serve(absence.back)))

    def _stoppage(self, absence: _Absence) -> Event | None:
        """The ball was gone for long, or was taken to the halfway line."""
        served = False
        if absence.back is not None and absence.seconds >= _FETCH:
            moved = math.dist(self._place[absence.last], self._place[absence.back])
            served = self._is_serve(absence.back) and moved > 3 * self._table.ball_diameter
        if not (served or absence.seconds >= (_FETCH if absence.back is None else LOST)):
            return None
        reason = f"Inferred: the ball was not seen on the field for {absence.seconds:.1f} s"
        return Event(float(self._time[absence.last]), Call.OUT, reason)

    def _is_serve(self, row: int) -> bool:
        """Near the halfway line, and too slow for a rebound."""
        length = self._table.length
        near = abs(self._place[row, 0] - length / 2) < _ZONE * length
        return bool(near and not abs(self._course(row, 1)[0]) > _SERVE_SPEED)

    def _course(self, row: int, way: int) -> Floats:
        """The velocity just before this frame (−1) or after it (1), from as few frames as outweigh the noise."""
        time, place, end = self._time, self._place, row
        at = int(np.searchsorted(self._seen, row))
        while 0 <= (at := at + way) < len(self._seen):
            ahead = self._seen[at]
            if self._jumps[max(ahead, end)] or abs(time[ahead] - time[row]) > _ON_ITS_WAY:
                break
            end = ahead
            if math.dist(place[end], place[row]) > self._table.ball_radius:
                break
        if end == row:
            return np.full(2, np.nan)
        return np.asarray((place[end] - place[row]) / (time[end] - time[row]))
