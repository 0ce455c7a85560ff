"""Goals, serves and stoppages in a track that nobody refereed. `core/rules/goal_inference.py` has the rule."""

import math

import numpy as np

from fuzbai_app.core.rules import goal_inference
from fuzbai_app.core.rules.goal import SETTLE
from fuzbai_app.core.rules.goal_inference import ON_ITS_WAY, Absence, Sighting
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.log import Column

_BY_USER = "Marked by the user"
_LONGEST_HOLD = 18.0  # s; a player may keep the ball on one rod for 15
_REST_STEP = 0.25  # s between the frames in which a resting ball is compared


def infer_calls(
    time: Floats, place: Floats, jumps: Column, table: Table, velocity: Floats | None = None
) -> tuple[Event, ...]:
    """`jumps` marks the frames to which the ball can't have rolled, as where a tracker left frames out.

    `velocity` is a video's, in which one frame can show a shot.
    """
    track = _WholeTrack(time, place, jumps, table, velocity)
    if not len(rows := track.on_field):
        return ()
    events = [Event(float(time[0]), Call.START), Event(float(time[rows[0]]), Call.SERVE)] if rows[0] else []
    gaps = np.flatnonzero((np.diff(time[rows]) >= SETTLE) | jumps[rows[1:]])
    for last, back in [*zip(rows[gaps].tolist(), rows[gaps + 1].tolist(), strict=True), (int(rows[-1]), None)]:
        absence = track.absence(last, back)
        latest = time[-1] if back is None else (time[last] + time[back]) / 2
        goal = goal_inference.inferred_goal(table, absence, float(min(time[last] + SETTLE, latest)))
        if stoppage := goal or goal_inference.inferred_out(table, absence, float(time[last])):
            events.append(stoppage)
            if back is not None:
                events.append(Event(float(time[back]), Call.SERVE))
    if velocity is not None:
        events += _time_outs(time[rows], place[rows], events, table)
    return tuple(sorted(events, key=lambda event: event.time))


def _time_outs(time: Floats, place: Floats, calls: list[Event], table: Table) -> list[Event]:
    """People leave the ball lying during a time-out, and that time is nobody's possession."""
    rows = np.unique(np.searchsorted(time, np.arange(time[0], time[-1], _REST_STEP)))
    times, places = time[rows].tolist(), place[rows].tolist()
    rallies = np.searchsorted([call.time for call in calls], times, "right").tolist()
    events, first = [], 0
    for row in range(1, len(rows) + 1):
        same_rally = row < len(rows) and rallies[row] == rallies[first]
        if same_rally and math.dist(places[row], places[first]) < table.ball_radius:
            continue
        if (seconds := times[row - 1] - times[first]) > _LONGEST_HOLD:
            events.append(Event(times[first + 1], Call.AT_REST, f"Inferred: the ball lay still for {seconds:.0f} s"))
            events.append(Event(times[row - 1], Call.SERVE))
        first = row
    return events


class _WholeTrack:
    def __init__(self, time: Floats, place: Floats, jumps: Column, table: Table, velocity: Floats | None) -> None:
        self._velocity = velocity
        self._time, self._place, self._jumps, self._table = time, place, jumps, table
        self._in_goal = goal_inference.in_goal(table, *place.T)
        self._seen = np.flatnonzero(np.isfinite(place).all(axis=1))
        self.on_field = self._seen[~self._in_goal[self._seen]]

    def absence(self, last: int, back: int | None) -> Absence:
        """Describes the absence between these two frames on the field. `back` is None if the ball never returns."""
        time, table = self._time, self._table
        inside = last + 1 + np.flatnonzero(self._in_goal[last + 1 : back])
        return Absence(
            left=self._sighting(int(inside[0]) if len(inside) else last, -1),
            seconds=float(time[-1 if back is None else back] - time[last]),
            back=None if back is None else self._sighting(back, 1),
            frames_in_goal=len(inside),
            seconds_in_goal=float(time[inside[-1]] - time[last]) if len(inside) else 0.0,
            wholly_in_goal=bool((goal_inference.goal_depth(table, self._place[inside, 0]) > table.ball_radius).any()),
        )

    def _sighting(self, row: int, direction: int) -> Sighting:
        """Takes the velocity just before this frame (−1) or after it (1), from as few frames as outweigh the noise."""
        time, place, end = self._time, self._place, row
        at = int(np.searchsorted(self._seen, row))
        while 0 <= (at := at + direction) < len(self._seen):
            ahead = self._seen[at]
            if self._jumps[max(ahead, end)] or abs(time[ahead] - time[row]) > ON_ITS_WAY:
                break
            end = ahead
            if math.dist(place[end], place[row]) > self._table.ball_radius:
                break
        velocity = np.full(2, np.nan) if end == row else (place[end] - place[row]) / (time[end] - time[row])
        if self._velocity is not None and np.hypot(*self._velocity[row]) > np.nan_to_num(np.hypot(*velocity)):
            velocity = self._velocity[row]
        return Sighting(*place[row].tolist(), *velocity.tolist())


def correction(time: float, scorer: Team | None, rod: int | None = None) -> Event:
    """The user's own call: a goal, or without a scorer that there was none."""
    if scorer is None:
        return Event(time, Call.OUT, f"{_BY_USER}: no goal")
    return Event(time, Call.GOAL, f"{_BY_USER}: a goal for {scorer.label}", scorer, rod)


def is_correction(event: Event) -> bool:
    return event.reason.startswith(_BY_USER)
