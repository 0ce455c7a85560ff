"""The ball's parameters: rolls and then bounces, in one pool."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from fuzbai_app.calibration.cases.ball_case import BallCase
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.fitting import agreement, judging
from fuzbai_app.calibration.fitting.search import BOUNCES, ROLLS, Search
from fuzbai_app.calibration.fitting.sweep import SWEPT, Sweep, sweep
from fuzbai_app.core.config.params import specs

_MOST_SWEPT = {"wall.friction": 40, "floor.restitution": 20}  # bounces
# By how much more a value may be off where places alone must tell whether a ball slides.
_UNSEEN_SLIDE = {"wall.restitution": 0.02, "floor.friction": 0.018, "floor.drag": 0.008}
_WRONG_TABLE = "Not fitted, since the recording doesn't suit its table's ramps. See the warning."


class BallFit:
    def __init__(self, search: Search, cases: Sequence[Case], free: Collection[str], walls: bool) -> None:
        self._search, self._start, self._sweeps = search, search.params, list[Sweep]()
        self._bounces = BOUNCES.choose(cases) if walls else []
        by_slopes = [key for key in free if key not in SWEPT]
        search.add(ROLLS, ROLLS.choose(cases), by_slopes)
        search.add(BOUNCES, self._bounces, by_slopes)
        for key in SWEPT:
            if key in free and self._bounces and key in self._bounces[0].keys:
                self._sweep(key)
        if self._sweeps:
            search.converge(self._bounces, 2, anew=True)
        self.estimates = judging.from_search(search, self._sweeps)
        if not all(isinstance(case, BallCase) and case.measured for case in search.evidence):
            for key in _UNSEEN_SLIDE.keys() & self.estimates.keys():
                self.estimates[key] = judging.widened(key, self.estimates[key], _UNSEEN_SLIDE[key])
        self.patterns = list(agreement.patterns(search.pool())) if search.keys else []
        self._leave_undetermined()
        for key in () if walls else ("wall.restitution", "wall.friction", "floor.restitution"):
            self.estimates[key] = replace(judging.unknown(key, self._start), flag=_WRONG_TABLE)

    def _sweep(self, key: str) -> None:
        swept = sweep(self._search, replace(BOUNCES, most=_MOST_SWEPT[key]).choose(self._bounces), key)
        self._sweeps.append(swept)
        self._follow(swept, swept.best())

    def _along(self, swept: Sweep, value: float) -> dict[str, float]:
        """Returns the swept key at that value, and how far each other key's best moves with it."""
        now = self._search.params.get(swept.key)
        return {key: swept.other_at(key, value) - swept.other_at(key, now) for key in self._search.keys}

    def _follow(self, swept: Sweep, value: float) -> None:
        search, shifts = self._search, self._along(swept, value)
        moved = {key: specs()[key].within(search.params.get(key) + shift) for key, shift in shifts.items()}
        search.params = search.params.changed(moved | {swept.key: value})

    def _leave_undetermined(self) -> None:
        """Such a value goes back to what it was unless the data speaks against that. The rest make the best of it."""
        search, estimates, start = self._search, self.estimates, self._start
        left = [s for s in self._sweeps if not (estimates[s.key].identified or s.speaks_against(start.get(s.key)))]
        for swept in left:
            self._follow(swept, start.get(swept.key))
            self._sweeps.remove(swept)
        if left:
            search.converge(self._bounces, 3, anew=True)
        halves = search.pool().half_widths() if search.keys else {}
        for key in sorted(search.keys, key=lambda key: -judging.relative_width(key, estimates[key])):
            if not estimates[key].identified and abs(search.params.get(key) - start.get(key)) <= halves[key] / 2:
                search.hold({key: start.get(key)})
                halves = search.pool().half_widths() if search.keys else {}
        for key, estimate in estimates.items():
            value, half, spec = search.params.get(key), halves.get(key, 0.0), specs()[key]
            low, high = min(estimate.low, spec.within(value - half)), max(estimate.high, spec.within(value + half))
            estimates[key] = replace(estimate, value=value, low=low, high=high)

    def fitted_on(self, chosen: Callable[[Case], bool]) -> dict[str, float]:
        """Returns the values that those segments alone give."""
        search = self._search
        values = search.pool().best(np.array([chosen(case) for case in search.evidence])) if search.keys else {}
        for swept in self._sweeps:
            values[swept.key] = swept.best(np.array([chosen(case) for case in swept.cases]))
            for key, shift in self._along(swept, values[swept.key]).items():
                values[key] = specs()[key].within(values[key] + shift)
        return values
