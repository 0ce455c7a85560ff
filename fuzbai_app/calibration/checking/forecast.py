"""The errors that are reported: how far Bullet's ball ends from the recorded one, given only what came before."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from fuzbai_app.calibration.cases.ball_case import PLACE, SLIP, VELOCITY, WALL_GAP, BallCase
from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.calibration.segments.track_features import fit_lines
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.table.frames import Floats

HISTORY, AHEAD = 0.2, 0.3  # s
_Item = TypeVar("_Item")
_STRIDE = 0.1  # s between the starts of two forecasts
_LAST = 0.12  # s before a contact, from which its forecast starts; a kicked ball is still slowing


class Trial(NamedTuple):
    case: BallCase
    state: Floats
    seconds: float
    row: int  # of the frame nearest the outcome
    outcome: Floats
    naive: Floats  # at a constant speed, and off a wall as off a mirror

    def miss(self, path: Floats) -> Floats:
        """Returns the vector from the recorded outcome to the end of the twin's run."""
        return np.asarray(self.case.as_seen(path, self.state, slice(self.row, self.row + 1))[0][0] - self.outcome)


def _trial(case: BallCase, state: Floats, began: float, ends: float) -> Trial:
    time, place = case.ball.time, case.ball.place
    outcome = np.array([np.interp(ends, time, along) for along in place.T])
    naive = state[PLACE] + state[VELOCITY] * (ends - began)
    if case.bounce:
        beyond = case.table.ball_radius + state[WALL_GAP] - float(case.bounce.wall.distance(case.table, naive))
        naive += 2 * max(0.0, beyond) * case.inward
    return Trial(case, state, float(ends - began), int(np.abs(time - ends).argmin()), outcome, naive)


def _along_roll(case: BallCase) -> Iterator[Trial]:
    """Each forecast starts at the middle of a line fitted to its history, where that line is most accurate."""
    time, place = case.ball.time, case.ball.place
    for now in np.arange(time[0] + HISTORY, time[-1] - AHEAD + 1e-6, _STRIDE).tolist():
        past = (time > now - HISTORY - 1e-6) & (time < now + 1e-6)
        if past.sum() >= 4:
            state = np.zeros(len(case.guess))
            middle, state[PLACE], state[VELOCITY] = fit_lines(time[past], place[past].T)
            yield _trial(case, state, float(middle), now + AHEAD)


def _through_bounce(case: BallCase) -> Iterator[Trial]:
    """The forecast starts from the last frames in which the ball touched nothing."""
    ball, state = case.ball[: case.free], case.guess.copy()
    now, recent = ball.time[-1], _LAST / 2 if case.measured else _LAST
    past = ball[(ball.time > now - recent - 1e-6) | (np.arange(len(ball)) >= len(ball) - 3)]
    middle, state[PLACE], state[VELOCITY] = fit_lines(past.time, past.place.T)
    if case.measured:
        state[VELOCITY] = past.velocity.mean(axis=0)
    state[SLIP] = case.guess[SLIP] - 3.5 * (case.guess[VELOCITY] - state[VELOCITY]) if case.slides else 0.0
    ends = min(now + AHEAD, case.ball.time[-1])
    if ends > case.segment.moment + 0.03:
        yield _trial(case, state, float(middle), ends)


def trials(cases: Sequence[Case], kind: Kind, most: int | None = None) -> list[Trial]:
    find = _along_roll if kind is Kind.ROLL else _through_bounce
    found = [
        trial for case in cases if isinstance(case, BallCase) and case.segment.kind is kind for trial in find(case)
    ]
    return spread_over(found, most)


def spread_over(items: list[_Item], most: int | None) -> list[_Item]:
    """Returns at most that many, evenly spaced."""
    if most is None or len(items) <= most:
        return items
    return [items[index] for index in np.linspace(0, len(items) - 1, most).astype(int)]


def misses(twin: BulletTwin, all_trials: Sequence[Trial], params: Callable[[Case], Params]) -> Floats:
    found = np.empty((len(all_trials), 2))
    for row, trial in enumerate(all_trials):
        case, times = trial.case, np.array([trial.seconds])
        found[row] = trial.miss(twin.run(params(case), case.table, case.start(trial.state), times, case.segment.rod))
    return found


def median_distance(found: Floats) -> float | None:
    return float(np.median(np.hypot(*found.T))) if len(found) else None
