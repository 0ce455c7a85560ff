"""The figures' parameters, from kicks, blocks and traps.

A touch is too rough a function of them for slopes, so every touch is forecast over a grid of their values.
"""

import math
from collections.abc import Callable, Collection, Sequence

import numpy as np

from fuzbai_app.calibration.cases.batch_twin import BatchTwin
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.cases.foot_case import FOOT_KEYS, FootCase
from fuzbai_app.calibration.fitting import judging
from fuzbai_app.calibration.fitting.agreement import Part
from fuzbai_app.calibration.fitting.result import Estimate
from fuzbai_app.calibration.fitting.search import TOUCHES
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.core.config.params import Params, specs
from fuzbai_app.core.physics import runs
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.recording.log import Column

_RESTITUTION, _FRICTION = FOOT_KEYS
_TRIED = {_RESTITUTION: np.linspace(0.0, 1.0, 9), _FRICTION: np.array([0.02, 0.1, 0.2, 0.35, 0.55, 0.8, 1.2])}
_BETWEEN = {_RESTITUTION: 12, _FRICTION: 4}  # steps from one value that is tried to the next, which are interpolated
# m by which the ball is moved, along the table and across. The engine notices a contact only at its next step.
_NUDGES = np.array([(0.0, 0.0), (0.0008, 0.0005), (-0.0008, -0.0005)])
_LEAST_SCALE = 0.01  # misses, which are logarithms, are taken to scatter by at least this
_WILD = 1.0  # a miss beyond this is of a ball in the air, or of another touch
_ROUNDING = 0.2  # of their scatter, within which a cost is a parabola
_RESAMPLES = 200  # of the bootstrap
_FEWEST = 10  # touches, for a part of them to have an estimate of its own
_MATTERS = 0.1  # by which the restitutions of kicks and of blocks must differ, to count as two
_BIASED = 0.04  # share of a kick's change of speed, from which a median miss counts
_OUTVOTED = 0.1  # of its weight that a block then keeps
# Frictions from which a ball may grip the foot, and surely does. More then changes nothing, and noise passes for more.
_MAY_GRIP, _GRIPS = 0.3, 0.8


def _interpolation(count: int, between: int) -> Floats:
    """Returns the matrix that interpolates linearly between that many values."""
    fine = np.linspace(0, count - 1, (count - 1) * between + 1)
    return np.asarray((1 - np.abs(fine[:, None] - np.arange(count))).clip(0))


def _log_ratios(case: FootCase, twin: BatchTwin, count: int) -> Column:
    """Compares the twin's change of the ball's velocity with the recorded one, for each of its sets of parameters.

    The complex logarithm of their ratio holds the miss in size, and the angle between them.
    """
    starts = np.tile(case.guess, (len(_NUDGES), count, 1))
    starts[..., [runs.X, runs.Y]] += _NUDGES[:, None]
    sets = np.tile(np.arange(count), len(_NUDGES))
    paths = twin.run_balls(sets, starts.reshape(len(sets), -1), case.segment.rod, case.checks[:1])
    leaving = np.median(case.outcome(paths[:, [0, 0]])[0].reshape(len(_NUDGES), count, 2), axis=0)
    return np.asarray(np.log((leaving - case.arriving) @ (1, 1j) / ((case.leaving - case.arriving) @ (1, 1j)) + 1e-9))


class FootFit:
    def __init__(self, cases: Sequence[Case], start: Params, table: Table, free: Collection[str]) -> None:
        self._keys = [key for key in FOOT_KEYS if key in free]
        self._cases = [case for case in TOUCHES.choose(cases) if isinstance(case, FootCase) and self._keys]
        self.estimates: dict[str, Estimate] = {}
        self.notes: list[str] = []
        if not self._cases:
            return
        self._kicks = np.array([case.segment.kind is Kind.KICK for case in self._cases])
        misses = self._misses(start, table)
        self._costs, self._sizes, self._by_kicks = self._weighed(misses), misses[..., 0], False
        self.estimates = {key: self._estimate(key) for key in self._keys}
        self._prefer_kicks()
        for key in reversed(self._keys):
            self._leave_undetermined(key, start.get(key))

    def _misses(self, start: Params, table: Table) -> Floats:
        """Returns each touch's miss at each point of the grid, in size and in direction."""
        tried = [_TRIED[key] if key in self._keys else np.array([start.get(key)]) for key in FOOT_KEYS]
        sets = [start.changed({_RESTITUTION: e, _FRICTION: mu}) for e in tried[0].tolist() for mu in tried[1].tolist()]
        twin = BatchTwin(sets, table)
        misses = np.array([_log_ratios(case, twin, len(sets)) for case in self._cases]).reshape(-1, *map(len, tried))
        misses = misses.real.clip(-_WILD, _WILD) + 1j * misses.imag.clip(-_WILD, _WILD)
        rows, columns = (_interpolation(len(v), _BETWEEN[key]) for key, v in zip(FOOT_KEYS, tried, strict=True))
        grid = np.meshgrid(rows @ tried[0], columns @ tried[1], indexing="ij")
        self._grid = {key: values.ravel() for key, values in zip(FOOT_KEYS, grid, strict=True)}
        fine = (rows @ misses @ columns.T).reshape(len(misses), -1)
        return np.stack([fine.real, fine.imag], axis=-1)

    def _weighed(self, misses: Floats) -> Floats:
        """The costs grow as the misses' sizes and not as their squares, so the best values leave a median miss of zero.

        Kicks and blocks each have their own scatter, which is that at the best values.
        """
        scale = np.full((len(misses), 1, 2), 0.1)
        for _ in range(3):
            costs = np.hypot(misses / scale, _ROUNDING).sum(axis=2)
            left = np.abs(misses[:, costs.sum(axis=0).argmin()])
            for own in (self._kicks, ~self._kicks):
                scale[own] = np.maximum(_LEAST_SCALE, np.median(left[own] if own.sum() >= _FEWEST else left, axis=0))
        return np.asarray(costs)

    def _best(self, chosen: Column) -> int:
        """Returns the best point of the grid for those touches. Where the kicks decide, it leaves them no bias."""
        total, kicks = self._costs[chosen].sum(axis=0), chosen & self._kicks
        if self._by_kicks and kicks.any():
            total += kicks.sum() * (np.abs(np.median(self._sizes[kicks], axis=0)) / _BIASED - 0.5).clip(0)
        return int(total.argmin())

    def _resampled(self, key: str, chosen: Column) -> tuple[float, float, float]:
        """Returns the best value for those touches, and its 95% interval by the Bayesian bootstrap."""
        costs, values = self._costs[chosen], self._grid[key]
        shares = np.random.default_rng(0).exponential(size=(_RESAMPLES, len(costs)))
        total = costs.sum(axis=0)
        # Resampling a few touches says too little, so what the likelihood allows counts too.
        likely = values[total <= total.min() + 2.0]
        low, high = np.percentile(values[(shares @ costs).argmin(axis=1)], [2.5, 97.5])
        best = float(values[self._best(chosen)])
        return best, float(min(low, best, likely.min())), float(max(high, best, likely.max()))

    def _part(self, key: str, chosen: Column) -> Part:
        value, low, high = self._resampled(key, chosen)
        return Part(value, max(value - low, high - value))

    def _estimate(self, key: str) -> Estimate:
        sources = np.array([case.source for case in self._cases])
        logs = {int(n): self._part(key, sources == n) for n in np.unique(sources) if (sources == n).sum() >= _FEWEST}
        value, low, high = self._resampled(key, sources >= 0)
        if key == _FRICTION and high >= _GRIPS:
            low, high = min(low, _MAY_GRIP), specs()[key].high
        estimate = judging.judged(key, value, low, high, logs)
        return estimate if len(sources) >= _FEWEST else judging.undetermined(key, estimate)

    def _leave_undetermined(self, key: str, was: float) -> None:
        """Such a value goes back to what it was unless the data speaks against that."""
        estimate = self.estimates[key]
        if not estimate.identified and estimate.low <= was <= estimate.high:
            self.estimates[key] = judging.moved(estimate, was)
            self._keys.remove(key)
            away = np.abs(self._grid[key] - was)
            kept = away == away.min()
            self._costs, self._sizes = self._costs[:, kept], self._sizes[:, kept]
            self._grid = {name: v[kept] for name, v in self._grid.items()}
            for other, value in self.fitted_on(lambda _: True).items():
                self.estimates[other] = judging.moved(self.estimates[other], value)

    def _prefer_kicks(self) -> None:
        """The twin has one restitution for kicks and blocks. Where none suits both, the kicks decide."""
        if _RESTITUTION not in self._keys or min(self._kicks.sum(), (~self._kicks).sum()) < _FEWEST:
            return
        kicks, blocks = (self._part(_RESTITUTION, own) for own in (self._kicks, ~self._kicks))
        if differ := abs(kicks.value - blocks.value) > max(_MATTERS, math.hypot(kicks.half, blocks.half)):
            self.notes.append(
                f"{_RESTITUTION} is {kicks.text} for kicks, but {blocks.text} for blocks and traps. The twin has one "
                "value for both, which is chosen so that kicks come out right."
            )
        if differ or abs(np.median(self._sizes[self._kicks, self._best(np.ones_like(self._kicks))])) > _BIASED:
            self._costs[~self._kicks] *= _OUTVOTED
            self._by_kicks = True
            for key, shared in self.estimates.items():
                own = self._estimate(key)
                self.estimates[key] = judging.moved(judging.moved(own, shared.value), own.value)

    def fitted_on(self, chosen: Callable[[Case], bool]) -> dict[str, float]:
        """Returns the values that those touches alone give."""
        if not self._cases:
            return {}
        best = self._best(np.array([chosen(case) for case in self._cases]))
        return {key: float(self._grid[key][best]) for key in self._keys}
