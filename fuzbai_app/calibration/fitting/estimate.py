"""The work on single segments: each one's own state, and what it says beyond that."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from fuzbai_app.calibration.cases.batch_twin import BatchTwin
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.fitting.fittable import FITTABLE
from fuzbai_app.core.config.params import Params, specs
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table

_OUTLIER = 3.0  # standard deviations at which a sample counts half
_ROUGH = 0.5  # of each difference between a step up and a step down
_TRIED = np.array([1.0, 0.5, 0.2])  # shares of a step


class SegmentEvidence(NamedTuple):
    """With its state refitted, a segment's squared error at these keys' values v is |slope (v − at) + offset|²."""

    keys: tuple[str, ...]
    at: Floats
    slope: Floats
    offset: Floats
    state: Floats
    follow: Floats  # how the state changes with v, and in its last column how it should change anyway
    cost: float  # its whole squared error at `at`, for each number that was recorded
    size: int  # how many those are

    def cost_at(self, params: Params, scatter: float) -> float:
        """Returns the cost when the segment's own values may lie about `scatter` steps from these."""
        offset = self.offset + self.slope @ (np.array([params.get(key) for key in self.keys]) - self.at)
        by_step = scatter * self.slope * [FITTABLE[key].step for key in self.keys]
        left = offset @ np.linalg.solve(np.eye(len(offset)) + by_step @ by_step.T, offset)
        gain = float(left - self.offset @ self.offset) / self.size * max(1.0, self.cost)
        return max(self.cost / 4, self.cost + gain)

    def state_at(self, case: Case, params: Params, smooth: bool) -> Floats:
        """Only where the engine is smooth can the state's own last step be taken without trying it."""
        change = np.r_[np.array([params.get(key) for key in self.keys]) - self.at, smooth]
        return np.asarray(self.state + (self.follow @ change).clip(-case.prior_sigma, case.prior_sigma))


def _costs(residuals: Floats, case: Case, states: Floats) -> Floats:
    from_prior = (states - case.guess) / case.prior_sigma
    return np.asarray(_OUTLIER**2 * np.log1p((residuals / _OUTLIER) ** 2).sum(axis=1) + (from_prior**2).sum(axis=1))


def _weights(residual: Floats) -> Floats:
    scale = _OUTLIER * max(1.0, float(np.partition(np.abs(residual), len(residual) // 2)[len(residual) // 2]))
    return np.asarray((1 + (residual / scale) ** 2) ** -0.5)


def _perturbed(case: Case, state: Floats) -> Floats:
    """Returns the state, then with each of its parts a step up, then a step down."""
    steps = np.diag(case.steps)[case.steps > 0]
    return np.vstack([state, state + steps, state - steps])


def settle(case: Case, twin: BatchTwin, state: Floats, rounds: int) -> Floats:
    """Returns the state that fits best, with the twin's first set of parameters."""
    varied = case.steps > 0
    count, prior_sigma = int(varied.sum()), case.prior_sigma[varied]
    for _ in range(rounds):
        states = _perturbed(case, state)
        residuals = case.residuals(twin, np.zeros(len(states), int), states)
        weights = _weights(residuals[0])
        slopes = (
            (residuals[1 : 1 + count] - residuals[1 + count :])
            * weights
            * (prior_sigma / case.steps[varied] / 2)[:, None]
        )
        pull = slopes @ (residuals[0] * weights) + (state - case.guess)[varied] / prior_sigma
        step = -np.linalg.solve(slopes @ slopes.T + np.eye(count), pull)
        tried = np.tile(state, (len(_TRIED), 1))
        tried[:, varied] += np.outer(_TRIED, step * prior_sigma / max(1.0, float(np.abs(step).max())))
        before = _costs(residuals[:1], case, state[None])[0]
        costs = _costs(case.residuals(twin, np.zeros(len(tried), int), tried), case, tried)
        if costs.min() < before:
            state = tried[costs.argmin()]
        if before - costs.min() < max(1.0, 0.02 * before):
            break
    return state


class _Varied:
    """Holds sets of parameters: as they are, and with each key a step up and a step down.

    No segment has more than one drive, so all drives' speeds share their two sets, as do their accelerations.
    """

    def __init__(self, params: Params, keys: Sequence[str]) -> None:
        groups: dict[str, list[str]] = defaultdict(list)
        for key in keys:
            groups[key.rsplit("_", 1)[1] if key.startswith("drives.") else key].append(key)
        self.sets, self.up, self.span = [params], dict[str, int](), dict[str, float]()
        self.now = {key: params.get(key) for key in keys}
        for group in groups.values():
            high, low = (
                {key: specs()[key].within(self.now[key] + way * FITTABLE[key].step) for key in group} for way in (1, -1)
            )
            self.up |= dict.fromkeys(group, len(self.sets))
            self.span |= {key: high[key] - low[key] for key in group}
            self.sets += [params.changed(high), params.changed(low)]


def _evidence(case: Case, twin: BatchTwin, free: _Varied, state: Floats) -> SegmentEvidence:
    """A QR step takes out all that the segment's own state could explain.

    Where a step up and a step down don't mirror each other, the engine's result is rough or bent there. Those
    differences are taken out too, or they would pass for knowledge.
    """
    keys, varied = tuple(key for key in free.up if key in case.keys), case.steps > 0
    ups = np.array([free.up[key] for key in keys], int)
    downs, own, count = ups + 1, int(varied.sum()), len(keys)
    states = np.vstack([_perturbed(case, state), np.tile(state, (2 * count, 1))])
    residuals = case.residuals(twin, np.r_[np.zeros(1 + 2 * own, int), ups, downs], states)
    cost = float(_costs(residuals[:1], case, state[None])[0]) / residuals.shape[1]
    residuals *= _weights(residuals[0])
    up = np.r_[residuals[1 : 1 + own], residuals[1 + 2 * own :][:count]]
    down = np.r_[residuals[1 + own : 1 + 2 * own], residuals[1 + 2 * own + count :]]
    spans = [free.span[key] for key in keys]
    slopes = (up - down) / np.r_[2 * case.steps[varied] / case.prior_sigma[varied], spans][:, None]
    rough = ((up + down)[:own] / 2 - residuals[0]) * _ROUGH
    hidden = 2 * own
    data = np.vstack([slopes[:own], rough, slopes[own:], residuals[:1]]).T
    priors = np.eye(hidden + count + 1)
    priors[hidden:] = 0.0
    priors[:own, -1] = ((state - case.guess) / case.prior_sigma)[varied]
    r = np.asarray(np.linalg.qr(np.vstack([data, priors]), "r"))
    # A segment that no parameters could explain counts for that much less.
    unexplained = max(1.0, abs(r[-1, -1]) / np.sqrt(max(1, len(data) - own - count)))
    follow = np.zeros((len(state), count + 1))
    follow[varied] = -np.linalg.solve(r[:hidden, :hidden], r[:hidden, hidden:])[:own] * case.prior_sigma[varied, None]
    at = np.array([free.now[key] for key in keys])
    slope, offset = r[hidden:-1, hidden:-1] / unexplained, r[hidden:-1, -1] / unexplained
    return SegmentEvidence(keys, at, slope, offset, state, follow, cost, len(data))


def gather_evidence(
    cases: Sequence[Case],
    states: Sequence[Floats],
    params: Params,
    table: Table,
    free: Sequence[str],
    rounds: int,
    threads: int,
) -> list[SegmentEvidence]:
    varied = _Varied(params, free)
    shared = BatchTwin(varied.sets, table)
    cases[0].residuals(shared, np.zeros(1, int), states[0][None])  # any compiling is done here, where Ctrl+C reaches it

    def work(first: int) -> list[SegmentEvidence]:
        twin = shared.for_thread()
        pairs = zip(cases[first::threads], states[first::threads], strict=True)
        return [_evidence(case, twin, varied, settle(case, twin, state, rounds)) for case, state in pairs]

    with ThreadPoolExecutor(threads) as pool:
        shares = list(pool.map(work, range(threads)))
    return [shares[index % threads][index // threads] for index in range(len(cases))]


def settled_states(cases: Sequence[Case], params: Params, table: Table) -> list[Floats]:
    twin = BatchTwin([params], table)
    return [settle(case, twin, case.guess, 3) if case.steps.any() else case.guess for case in cases]


def scan(cases: Sequence[Case], candidates: Sequence[Params], table: Table) -> Params:
    """Returns the set that suits the segments best, from their guessed states."""
    twin, sets, total = BatchTwin(candidates, table), np.arange(len(candidates)), np.zeros(len(candidates))
    for case in cases:
        states = np.tile(case.guess, (len(sets), 1))
        total += np.log1p(_costs(case.residuals(twin, sets, states), case, states))
    return candidates[int(total.argmin())]
