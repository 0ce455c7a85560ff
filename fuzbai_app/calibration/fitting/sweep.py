"""Trying a parameter over its whole range, where slopes would mislead.

Wall friction is such a one: once a ball grips, more of it changes nothing. So is the floor's bounce, which shows only
in the rough business of a ball that hops over a ramp.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.fitting.search import Search, SearchPoint
from fuzbai_app.core.config.params import Params, specs
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.recording.log import Column

SWEPT = {
    "wall.friction": (0.01, 0.045, 0.08, 0.12, 0.165, 0.22, 0.3, 0.7),
    "floor.restitution": (0.1, 0.27, 0.45, 0.7),
}
_RULED_OUT = 2.0  # standard errors by which the segments must fit a value worse than the best
_UNLIKELY = 1.5  # standard errors from which the data speaks against a value
_SLIGHT = 0.15  # a difference in a segment's cost that the engine's whole steps can make by themselves
_LEAST_REACH = 0.6  # of the way to a value that is ruled out, since nothing was tried in between
_RESAMPLES = 200  # of the bootstrap
_GOOD_FIT = 0.25  # a cost that is no better for being smaller


def _lowest(values: Floats, totals: Floats) -> float:
    """Returns the vertex of the parabola through the best value and its neighbours."""
    at = int(totals.argmin())
    if not 0 < at < len(values) - 1:
        return float(values[at])
    before, after = totals[at - 1] - totals[at], totals[at + 1] - totals[at]
    return float(np.interp(at + (before - after) / (before + after + 1e-12) / 2, np.arange(len(values)), values))


@dataclass(frozen=True)
class Sweep:
    key: str
    cases: Sequence[Case]
    fitted: Sequence[Params]  # at each value that was tried, with the other keys at their best there
    costs: Floats  # (values, cases)

    @property
    def values(self) -> Floats:
        return np.array(SWEPT[self.key])

    def best(self, chosen: Column | None = None) -> float:
        """Returns the mean of the best value over resamplings.

        Of values that fit about as well, the last counts only where the one before it is ruled out.
        """
        shares = np.random.default_rng(0).exponential(size=(len(self.cases), _RESAMPLES))
        totals = self.costs @ (shares if chosen is None else shares * chosen[:, None])
        lowest = np.array([_lowest(self.values, total) for total in totals.T])
        lowest = lowest.clip(max=max(self.values[-2], self.interval()[0]))
        return float(np.mean(np.sort(lowest)[_RESAMPLES // 10 : -_RESAMPLES // 10]))

    @property
    def _strength(self) -> Floats:
        """This is the evidence against each value in standard errors, from paired differences with the best value."""
        worse = self.costs - self.costs[self.costs.sum(axis=1).argmin()]
        return np.asarray(worse.sum(axis=1) / np.sqrt((worse**2 + _SLIGHT**2).sum(axis=1)))

    def speaks_against(self, value: float) -> bool:
        return bool(np.interp(value, self.values, self._strength) > _UNLIKELY)

    def interval(self) -> tuple[float, float]:
        """The interval spans the values that aren't ruled out, and goes on to where the evidence rules one out."""
        strength = self._strength
        allowed, values, spec = np.flatnonzero(strength < _RULED_OUT), self.values, specs()[self.key]

        def end(last: int, beyond: int) -> float:
            share = max(_LEAST_REACH, (_RULED_OUT - strength[last]) / (strength[beyond] - strength[last]))
            return float(values[last] + share * (values[beyond] - values[last]))

        low = end(allowed[0], allowed[0] - 1) if allowed[0] else spec.low
        return low, end(allowed[-1], allowed[-1] + 1) if allowed[-1] + 1 < len(values) else spec.high

    def other_at(self, key: str, value: float) -> float:
        """Returns another key's best value, when this one has that value."""
        return float(np.interp(value, self.values, [params.get(key) for params in self.fitted]))

    def shifts(self, key: str, held: float) -> list[float]:
        """Returns how far another key's best value moves as this one goes from `held` over its interval."""
        low, high = self.interval()
        values = [held, low, high, *(value for value in self.values.tolist() if low < value < high)]
        return [self.other_at(key, value) - self.other_at(key, held) for value in values]


def sweep(search: Search, cases: Sequence[Case], key: str) -> Sweep:
    """Tries the values outward from the present one, so that each step starts near its answer."""
    values = SWEPT[key]
    middle = int(np.abs(np.array(values) - search.params.get(key)).argmin())
    tried: dict[int, SearchPoint] = {}
    for index in (*range(middle, len(values)), *range(middle - 1, -1, -1)):
        near = tried[index - int(np.sign(index - middle))].params if tried else search.params
        tried[index] = search.attempt(cases, near.changed({key: values[index]}))
    attempts = [tried[index] for index in range(len(values))]
    # A wrong value would pass for scatter, so all get only as much as the best one needs.
    scatter = min(attempt.scatter for attempt in attempts)
    costs = [[each.evidence[case].cost_at(each.params, scatter) for case in cases] for each in attempts]
    return Sweep(key, cases, [attempt.params for attempt in attempts], np.log(_GOOD_FIT + np.array(costs)))
