"""Every touch of the ball in a log."""

import math
from dataclasses import dataclass, replace

import numpy as np

from fuzbai_app.recording.log import Column, MatchLog
from fuzbai_app.table.frames import Frame
from fuzbai_app.table.rod import ROD_TEAMS
from fuzbai_app.table.table import Table
from fuzbai_app.table.teams import Team
from fuzbai_app.tracking.touches import LEAST_JOLT, MAX_FRAME_GAP, toucher

SAME_TOUCH = 0.06  # s; one rod's contacts closer than this are one touch
_BLIND_JOLT = 0.25  # m/s; without rod data only a clear knock counts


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

    @property
    def team(self) -> Team | None:
        return None if self.rod is None else ROD_TEAMS[self.rod]

    @property
    def speed(self) -> float:
        return math.hypot(*self.after)

    @property
    def struck(self) -> bool:
        """Whether the ball left faster than it came, which no still figure can do."""
        return self.speed > math.hypot(*self.before) + 0.1


def find_touches(log: MatchLog, rally: Column) -> list[Touch]:
    frames, with_rods = log.frames, log.frames.has_rods and log.table.has_rods
    jolts = np.hypot(*np.diff(frames.ball_velocity[:, :2], axis=0).T)
    known = jolts[np.isfinite(jolts)]
    # Most frames have no touch, so the median is the recording's noise.
    least = max(LEAST_JOLT if with_rods else _BLIND_JOLT, 4 * float(np.median(known)) if len(known) else 0.0)
    touches: list[Touch] = []
    for index in np.flatnonzero((jolts > least) & (rally[1:] >= 0) & (np.diff(frames.time) <= MAX_FRAME_GAP)).tolist():
        before, after = frames[index], frames[index + 1]
        x, y, _ = before.ball_position.tolist()
        touched, rod = _with_rods(log.table, before, after) if with_rods else _without_rods(log.table, before, after)
        if not touched:
            continue
        (vx0, vy0, _), (vx1, vy1, _) = before.ball_velocity.tolist(), after.ball_velocity.tolist()
        if touches and touches[-1].rod == rod and after.time - touches[-1].end < SAME_TOUCH:
            touches[-1] = replace(touches[-1], end=after.time, after=(vx1, vy1))
        else:
            touches.append(Touch(after.time, after.time, rod, int(rally[index + 1]), x, y, (vx0, vy0), (vx1, vy1)))
    return touches


def _with_rods(table: Table, before: Frame, after: Frame) -> tuple[bool, int | None]:
    rod = toucher(table, before, after)
    return rod is not None, rod


def _without_rods(table: Table, before: Frame, after: Frame) -> tuple[bool, int | None]:
    """A knock where no wall or ramp is, by the rod that has the ball in reach."""
    x, y, _ = before.ball_position.tolist()
    way = math.hypot(*before.ball_velocity[:2]) * (after.time - before.time)
    if not table.clearance(x, y) > way + 0.005:
        return False, None
    if not table.has_rods:
        return True, None
    rod = table.rod_in_reach(x, y)
    return rod is not None, rod.index if rod else None
