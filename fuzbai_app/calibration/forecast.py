"""The error that is reported: how far the twin is from the recorded ball 0.3 s ahead, given the 0.2 s before."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fuzbai_app.calibration.ball_case import BallCase
from fuzbai_app.calibration.cases import Case
from fuzbai_app.calibration.segments import Kind
from fuzbai_app.calibration.track_features import fit_lines
from fuzbai_app.calibration.twin import Twin
from fuzbai_app.table.frames import Floats
from fuzbai_app.table.params import Params
from fuzbai_app.table.table import Table

HISTORY, AHEAD = 0.2, 0.3  # s
_STRIDE = 0.1


class Trial(NamedTuple):
    """Starts from the straight line through the history, at its middle, where that line is right."""

    table: Table
    place: Floats
    velocity: Floats
    seconds: float
    outcome: Floats


def trials(case: Case) -> Iterator[Trial]:
    if not isinstance(case, BallCase) or case.segment.kind is Kind.CONTACT:
        return
    time, place = case.ball.time, case.ball.place
    for now in np.arange(time[0] + HISTORY, time[-1] - AHEAD + 1e-6, _STRIDE).tolist():
        past = (time > now - HISTORY - 1e-6) & (time < now + 1e-6)
        if past.sum() >= 4 and not now - HISTORY < case.segment.moment < now + 0.02:
            middle, start, velocity = fit_lines(time[past], place[past].T)
            outcome = np.array([np.interp(now + AHEAD, time, along) for along in place.T])
            yield Trial(case.table, start, velocity, float(now + AHEAD - middle), outcome)


def twin_error(all_trials: Sequence[Trial], params: Params) -> float | None:
    with Twin() as twin:
        ends = [
            twin.run(params, t.table, [*t.place.tolist(), *t.velocity.tolist(), 0, 0, 0], np.array([t.seconds]))[0, :2]
            for t in all_trials
        ]
    return _median_miss(all_trials, ends)


def constant_velocity_error(all_trials: Sequence[Trial]) -> float | None:
    return _median_miss(all_trials, [t.place + t.velocity * t.seconds for t in all_trials])


def _median_miss(all_trials: Sequence[Trial], ends: Sequence[Floats]) -> float | None:
    misses = [np.hypot(*(end - trial.outcome)) for trial, end in zip(all_trials, ends, strict=True)]
    return float(np.median(misses)) if misses else None
