"""The drives' limits and the loop's delay."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from fuzbai_app.calibration.cases.batch_twin import BatchTwin
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.cases.rod_case import DELAY, Pace, RodCase
from fuzbai_app.calibration.fitting import judging
from fuzbai_app.calibration.fitting.result import Estimate
from fuzbai_app.calibration.fitting.search import FEWEST, MOVES, Search
from fuzbai_app.core.config.params import Params, specs
from fuzbai_app.core.table.frames import TICK

_REACHED = 0.45  # of a top speed, from which it counts as measured
# s by which a drive seems to take longer to gather speed, in frames blended between ticks and in polled ones.
_BLUR, _POLLED_BLUR = 0.002, 0.009


def _paces(search: Search) -> dict[tuple[str, str], list[Pace]]:
    """Groups the moves' paces by the keys of their drive's speed and acceleration."""
    twin, paces = BatchTwin([search.params], search.table), defaultdict(list)
    for case, evidence in search.evidence.items():
        if isinstance(case, RodCase):
            paces[case.keys[0], case.keys[1]].append(case.pace(twin, evidence.state))
    return paces


def _top_speed(key: str, estimate: Estimate, paces: Sequence[Pace], start: Params) -> Estimate:
    share = sorted([0.0] * FEWEST + [pace.kept for pace in paces])[-FEWEST]
    if share == 0:
        return judging.unknown(key, start, "Not determined: the drives never reached it.")
    if share < _REACHED:
        return judging.undetermined(key, estimate, f"Not determined: the drives reached only {share:.0%} of it.")
    return estimate


def _acceleration(key: str, estimate: Estimate, paces: Sequence[Pace], blur: float) -> Estimate:
    """The sooner a drive is at its speed, the more of that time is the recording's blur."""
    seconds = max(1e-3, float(np.percentile([pace.peak for pace in paces], 75)) / estimate.value)
    estimate = replace(estimate, high=specs()[key].within(estimate.high + estimate.value * blur / seconds))
    return judging.undetermined(key, estimate) if judging.relative_width(key, estimate) > 1 else estimate


def _without_polling(delay: Estimate) -> Estimate:
    """A recorder that polls gets each frame, and a table takes each order, up to a tick late."""
    low, value = (specs()[DELAY].within(end) for end in (delay.low - 1.5 * TICK, delay.value - TICK / 2))
    return replace(delay, value=value, low=low)


def fit_drives(search: Search, cases: Sequence[Case], free: Collection[str]) -> dict[str, Estimate]:
    start, moves = search.params, MOVES.choose(cases)
    search.add(MOVES, moves, free)
    estimates = judging.from_search(search, ())
    polled = any(isinstance(move, RodCase) and move.on_arrival for move in moves)
    for (speed, acceleration), paces in _paces(search).items():
        if speed in estimates:
            estimates[speed] = _top_speed(speed, estimates[speed], paces, start)
        if acceleration in estimates:
            blur = _POLLED_BLUR if polled else _BLUR
            estimates[acceleration] = _acceleration(acceleration, estimates[acceleration], paces, blur)
    if polled and DELAY in estimates:
        estimates[DELAY] = _without_polling(estimates[DELAY])
    if not any(isinstance(move, RodCase) and move.by_cameras for move in moves):
        estimates.pop(DELAY, None)  # whatever lag the frames have, it isn't the cameras'
    for key, estimate in estimates.items():
        if not estimate.identified and estimate.low <= start.get(key) <= estimate.high:
            estimates[key] = replace(estimate, value=start.get(key))
    return estimates
