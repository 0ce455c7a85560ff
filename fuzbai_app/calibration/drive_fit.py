"""The drives' limits and the loop's delay."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from fuzbai_app.calibration import judging
from fuzbai_app.calibration.batch_twin import BatchTwin
from fuzbai_app.calibration.cases import Case
from fuzbai_app.calibration.result import Estimate
from fuzbai_app.calibration.rod_case import DELAY, RodCase
from fuzbai_app.calibration.search import FEWEST, MOVES, Search
from fuzbai_app.table.frames import TICK
from fuzbai_app.table.params import specs

_REACHED = 0.45  # of a top speed, from which it counts as measured


def _reached(search: Search) -> dict[str, float]:
    """For each top speed, the largest share of it that was kept in enough moves."""
    twin, shares = BatchTwin([search.params], search.table), defaultdict(list)
    for case, evidence in search.evidence.items():
        if isinstance(case, RodCase):
            shares[case.keys[0]].append(case.reached(twin, evidence.state))
    return {key: sorted([0.0] * FEWEST + found)[-FEWEST] for key, found in shares.items()}


def _without_polling(delay: Estimate) -> Estimate:
    """A recorder that polls gets each frame, and a table takes each order, up to a tick late."""
    low, value = (specs()[DELAY].within(end) for end in (delay.low - 1.5 * TICK, delay.value - TICK / 2))
    return replace(delay, value=value, low=low)


def fit_drives(search: Search, cases: Sequence[Case], free: Collection[str]) -> dict[str, Estimate]:
    start, moves = search.params, MOVES.choose(cases)
    search.add(MOVES, moves, free)
    estimates = judging.from_search(search, ())
    for key, share in _reached(search).items():
        if key in estimates and share == 0:
            estimates[key] = judging.unknown(key, start, "Not determined: the drives never reached it.")
        elif key in estimates and share < _REACHED:
            why = f"Not determined: the drives reached only {share:.0%} of it."
            estimates[key] = judging.undetermined(key, estimates[key], why)
    if DELAY in estimates and any(isinstance(move, RodCase) and move.on_arrival for move in moves):
        estimates[DELAY] = _without_polling(estimates[DELAY])
    for key, estimate in estimates.items():
        if not estimate.identified and estimate.low <= start.get(key) <= estimate.high:
            estimates[key] = replace(estimate, value=start.get(key))
    return estimates
