"""Every touch of the ball in a log."""

import cmath
import math
from bisect import bisect_left, insort
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fuzbai_app.analysis.sight import Sight, same_velocity
from fuzbai_app.analysis.video_touches import VideoTouch, video_kicks, video_stops
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.rod import ROD_TEAMS
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.core.tracking.touches import LEAST_JOLT, MAX_FRAME_GAP, jolt, toucher
from fuzbai_app.recording.log import Column, Frames, MatchLog

SAME_TOUCH = 0.06  # s; one rod's contacts closer than this are one touch
_BLIND_JOLT = 0.25  # m/s; without rod data only a clear knock counts
_BLURRED_JOLT = 0.25  # of the ball's speed, in a video
# A ball over this many m/s whose heading holds within so many rad, and its speed within this factor, was only blurred.
_BLURRED_SPEED, _BLURRED_TURN, _BLURRED_FACTOR = 1.0, math.radians(10), 2.0
_BLURRED_TIME = 0.08  # s by which a video may misplace a touch
_HIDDEN_BY_FOOT = 0.1  # s for which a foot may hide the ball that it kicks
_CLEAR_KICK = 1.0  # m/s that a ball must gain under a foot
_KICK_GAIN = 0.1  # m/s that a ball must gain to count as struck
_SLACK = 0.025  # m by which a figure may be from where a slide puts it, as on a table unlike its file


@dataclass(frozen=True, slots=True)
class Touch:
    time: float
    end: float
    rod: int | None  # None on a table whose rods we don't know
    rally: int
    x: float
    y: float
    before: tuple[float, float]  # the ball's velocity
    after: tuple[float, float]
    measured: bool = True  # False if the ball was lost before its new velocity had settled

    @property
    def team(self) -> Team | None:
        return None if self.rod is None else ROD_TEAMS[self.rod]

    @property
    def speed(self) -> float:
        return math.hypot(*self.after)

    @property
    def struck(self) -> bool:
        """This is true if the ball left faster than it came, which no still figure can cause."""
        return self.speed > math.hypot(*self.before) + _KICK_GAIN


def find_touches(log: MatchLog, rally: Column, sight: Sight) -> list[Touch]:
    # A video's angles are too rough, and too often missing, to say whether a foot met the ball.
    frames, with_rods = log.frames, log.frames.has_rods and log.table.has_rods and log.video is None
    jolts = np.hypot(*np.diff(frames.ball_velocity[:, :2], axis=0).T)
    known = jolts[np.isfinite(jolts)]
    # Most frames have no touch, so the median is the recording's noise.
    least = max(LEAST_JOLT if with_rods else _BLIND_JOLT, 4 * float(np.median(known)) if len(known) else 0.0)
    if log.video:  # a blurred ball is placed less well
        jolts[jolts < _BLURRED_JOLT * np.hypot(*frames.ball_velocity[1:, :2].T)] = 0.0
    touches: list[Touch] = []
    for index in np.flatnonzero((jolts > least) & (rally[1:] >= 0) & (np.diff(frames.time) <= MAX_FRAME_GAP)).tolist():
        before, after = frames[index], frames[index + 1]
        x, y, _ = before.ball_position.tolist()
        touched, rod = _with_rods(log.table, before, after) if with_rods else _without_rods(log.table, before, after)
        if not touched:
            continue
        (vx0, vy0, _), (vx1, vy1, _) = before.ball_velocity.tolist(), after.ball_velocity.tolist()
        if log.video:
            vx0, vy0 = _arrival(frames, index)
        if touches and touches[-1].rod == rod and after.time - touches[-1].end < SAME_TOUCH:
            touches[-1] = replace(touches[-1], end=after.time, after=(vx1, vy1))
        elif not (log.video and _flew_on((vx0, vy0), (vx1, vy1))):
            touches.append(Touch(after.time, after.time, rod, int(rally[index + 1]), x, y, (vx0, vy0), (vx1, vy1)))
    if log.header.source == "simulator" and not sight.gaps:
        return touches
    for kick in _kicks_under_feet(log, rally, sight):
        at = bisect_left(touches, kick.time, key=lambda touch: touch.time)
        if at == len(touches) or touches[at].time - kick.time >= SAME_TOUCH or touches[at].rod != kick.rod:
            touches.insert(at, kick)
    touches = [touch if _settled(frames, sight, touch) else replace(touch, measured=False) for touch in touches]
    for found in video_kicks(log) if log.video else ():
        if (number := int(rally[found.row : found.row + 2].max())) >= 0:  # a rally may begin with this sighting
            _add_kick(touches, _as_touch(found, float(frames.time[found.row]), number))
    for found in video_stops(log) if log.video else ():
        if rally[found.row] >= 0:
            _add_stop(touches, _as_touch(found, float(frames.time[found.row]), int(rally[found.row])))
    return touches


def _as_touch(found: VideoTouch, time: float, rally: int) -> Touch:
    place, before, after = ((float(one.real), float(one.imag)) for one in (found.place, found.before, found.after))
    return Touch(time, time, found.rod, rally, *place, before, after, found.measured)


def _add_stop(touches: list[Touch], stop: Touch) -> None:
    """It is left out if its rod has a touch at that moment already."""
    first, end = (bisect_left(touches, stop.time + way * _BLURRED_TIME, key=lambda one: one.time) for way in (-1, 1))
    if all(one.rod != stop.rod for one in touches[first:end]):
        insort(touches, stop, key=lambda one: one.time)


def _add_kick(touches: list[Touch], kick: Touch) -> None:
    """It replaces its rod's touches at that moment, unless one of them is the same kick, which only takes its speed."""
    time, after = kick.time, kick.after
    first, stop = (bisect_left(touches, time + way * _BLURRED_TIME, key=lambda one: one.time) for way in (-1, 1))
    near = touches[first:stop]
    for at, one in enumerate(near, first):
        if one.rod == kick.rod and one.struck and same_velocity(np.array(after), np.array(one.after)):
            touches[at] = replace(one, after=after) if kick.measured else one
            return
    others = [one for one in near if one.rod != kick.rod]
    # What the ball meets next, it meets at the kick's speed.
    later = [replace(one, time=max(one.time, time + 0.001), before=after) for one in others if one.end >= time]
    touches[first:stop] = [*(one for one in others if one.end < time), kick, *later]


def _kicks_under_feet(log: MatchLog, rally: Column, sight: Sight) -> Iterator[Touch]:
    """A slow ball that is hidden for a moment, and then speeds away from the same rod, was kicked by that rod."""
    frames = log.frames
    for gap in sight.gaps if log.table.has_rods else ():
        last, back = frames.index_at(gap.start), frames.index_at(gap.end)
        if gap.seconds > _HIDDEN_BY_FOOT or back + 1 == len(frames) or not sight.followed[back + 1]:
            continue
        (vx0, vy0), (vx1, vy1) = sight.velocity(last).tolist(), frames.ball_velocity[back + 1, :2].tolist()
        came = math.hypot(vx0, vy0)
        if not (came < _CLEAR_KICK and math.hypot(vx1, vy1) > came + _CLEAR_KICK and rally[back + 1] >= 0):
            continue
        (x0, y0), (x, y) = frames.ball_position[[last, back], :2].tolist()
        if (rod := log.table.rod_in_reach(x, y)) and rod == log.table.rod_in_reach(x0, y0):
            time = float(frames.time[back + 1])
            yield Touch(time, time, rod.index, int(rally[back + 1]), x, y, (vx0, vy0), (vx1, vy1))


def _settled(frames: Frames, sight: Sight, touch: Touch) -> bool:
    """The next frame must have a velocity too, or else the step to it must agree."""
    row = frames.index_at(touch.end) + 1
    if row == len(frames) or (sight.followed[row] and np.isfinite(frames.ball_velocity[row, :2]).all()):
        return True
    return same_velocity(np.array(touch.after), sight.step(row))


def _flew_on(before: tuple[float, float], after: tuple[float, float]) -> bool:
    """A streak's place along its own path is rough, so in a video a change of speed alone shows no touch."""
    if math.hypot(*before) < _BLURRED_SPEED:
        return False
    factor, turn = cmath.polar(complex(*after) / complex(*before))
    return abs(turn) < _BLURRED_TURN and 1 / _BLURRED_FACTOR < factor < _BLURRED_FACTOR


def _arrival(frames: Frames, index: int) -> tuple[float, float]:
    """Takes the fastest of the last steps. A velocity across the knock is too low, and makes a block a stroke."""
    rows = slice(max(0, index - 2), index + 1)
    steps = np.diff(frames.ball_position[rows, :2], axis=0) / np.diff(frames.time[rows])[:, None]
    tried = np.vstack([steps, frames.ball_velocity[index, :2]])
    vx, vy = tried[np.nanargmax(np.hypot(*tried.T))].tolist()
    return vx, vy


def _with_rods(table: Table, before: Frame, after: Frame) -> tuple[bool, int | None]:
    index = table.nearest_rod(float(before.ball_position[0])).index
    if math.isnan(before.rod_angle[index] + after.rod_angle[index]) and jolt(before, after) > _BLIND_JOLT:
        return _without_rods(table, before, after)
    rod = toucher(table, before, after)
    return rod is not None, rod


def _along_a_side(table: Table, before: Frame, after: Frame) -> bool:
    """Away from the ends, a side wall or its ramp knocks the ball across the table, and only a figure along it."""
    along, across = np.abs(after.ball_velocity[:2] - before.ball_velocity[:2]).tolist()
    return table.has_rods and along > 2 * across and table.rods[1].x < before.ball_position[0] < table.rods[-2].x


def _without_rods(table: Table, before: Frame, after: Frame) -> tuple[bool, int | None]:
    """A knock away from walls and ramps is a touch by the rod in reach, unless its figures were elsewhere."""
    x, y, _ = before.ball_position.tolist()
    way = math.hypot(*before.ball_velocity[:2]) * (after.time - before.time)
    if not (table.clearance(x, y) > way + 0.005 or _along_a_side(table, before, after)):
        return False, None
    if not table.has_rods:
        return True, None
    rod = table.rod_in_reach(x, y)
    if rod is None:
        return False, None
    positions = [float(frame.rod_position[rod.index]) for frame in (before, after)]
    if math.isfinite(sum(positions)):
        slid = abs(positions[1] - positions[0]) * rod.travel
        if abs(rod.beside(positions[0], y)) > rod.side_reach + slid + way + _SLACK:
            return False, None
    return True, rod.index
