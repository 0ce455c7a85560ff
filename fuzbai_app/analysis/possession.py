"""When the ball was in play, and in whose reach."""

from collections.abc import Sequence

import numpy as np

from fuzbai_app.analysis.sight import Sight
from fuzbai_app.analysis.touches import Touch
from fuzbai_app.core.table.events import STOPPAGES, Call
from fuzbai_app.core.table.frames import LONGEST_FRAME, Floats
from fuzbai_app.core.table.rod import ROD_TEAMS
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.recording.log import Column, MatchLog

NOBODY = -1
_RALLY_GAP = 1.0  # s without the ball, which ends a rally where nobody refereed
TEAM_OF_ROD = np.array(ROD_TEAMS)


def rallies(log: MatchLog) -> Column:
    """Numbers each frame's rally, with -1 out of play. Without a referee, a long gap ends a rally."""
    time = log.frames.time
    if log.events is None:
        seen = np.isfinite(log.frames.ball_position[:, 0])
        numbers = np.full(len(time), -1)
        numbers[seen] = np.cumsum(np.diff(time[seen], prepend=time[seen][:1]) > _RALLY_GAP)
        return numbers
    calls = [event for event in log.events if event.call is Call.SERVE or event.call in STOPPAGES]
    # A recording may begin in the middle of a rally.
    first = 0 if not any(e.call is Call.START for e in log.events) else -1
    numbers = np.array([first] + [n if event.call is Call.SERVE else -1 for n, event in enumerate(calls, 1)])
    return numbers[np.searchsorted([event.time for event in calls], time - 1e-6)]


def playing_seconds(log: MatchLog, rally: Column) -> Floats:
    """Returns each frame's playing time since the frame before."""
    steps = np.diff(log.frames.time, prepend=log.start)
    return np.where((rally >= 0) & (steps <= LONGEST_FRAME), steps, 0.0)


def holders(log: MatchLog, rally: Column, sight: Sight, touches: Sequence[Touch]) -> Column | None:
    """Finds the rod that has the ball in reach in each frame. Returns None if the table's rods are unknown.

    A frame stands for the time since the one before, so the first after a gap is nobody's.
    """
    if not log.table.has_rods:
        return None
    x, y = log.frames.ball_position[:, :2].T
    holder, nearest = np.full(len(x), NOBODY, np.int8), np.full(len(x), np.inf)
    for rod in log.table.rods:
        # Where two rods reach the ball, it is the nearer one's, as it is for the referee.
        near = np.flatnonzero((np.abs(x - rod.x) <= np.minimum(rod.reach, nearest)) & (rally >= 0))
        middles = [rod.figure_y(0.5, figure) for figure in range(rod.figures)]
        covered = near[np.abs(y[near, None] - middles).min(axis=1) <= rod.travel / 2 + rod.side_reach]
        holder[covered], nearest[covered] = rod.index, np.abs(x[covered] - rod.x)
    holder[sight.hides(log.frames.time - 1e-6)] = NOBODY
    if log.header.source != "simulator":  # a ball that only rolled past a side's rods was never that side's
        holder[~np.isin(TEAM_OF_ROD[holder], [t.team for t in touches if t.team is not None])] = NOBODY
    return holder


def seconds_by_rod(holder: Column, seconds: Floats) -> Floats:
    return np.bincount(holder + 1, seconds, minlength=ROD_COUNT + 1)[1:].astype(float)


def team_shares(by_rod: Floats) -> tuple[float, float] | None:
    """Returns each team's share of the time that the ball was in someone's reach."""
    red, blue = np.bincount(TEAM_OF_ROD, by_rod).tolist()
    return (red / (red + blue), blue / (red + blue)) if red + blue > 0 else None


def red_share_over_time(time: Floats, holder: Column, seconds: Floats, window: float) -> tuple[Floats, Floats]:
    """Returns red's share in a window about each of a few hundred moments. It is NaN where nobody had the ball."""
    moments = np.linspace(time[0], time[-1], 400)
    edges = np.searchsorted(time, [moments - window / 2, moments + window / 2])
    held = np.where(holder == NOBODY, 0.0, seconds)
    both, red = (
        np.diff(np.append(0, np.cumsum(s))[edges], axis=0)[0] for s in (held, held * (TEAM_OF_ROD[holder] == 0))
    )
    return moments, np.divide(red, both, out=np.full(len(moments), np.nan), where=both > 0.05)
