"""The whole fit: rolls, then bounces, then figure contacts, then drives, each given what went before."""

import math
import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuzbai_app.calibration import forecast, noise
from fuzbai_app.calibration.cases import Case
from fuzbai_app.calibration.dataset import Dataset
from fuzbai_app.calibration.estimate import Evidence, EvidenceJob, gather_evidence, scan
from fuzbai_app.calibration.fittable import FITTABLE
from fuzbai_app.calibration.pooling import Pool
from fuzbai_app.calibration.result import Estimate, Fit, score
from fuzbai_app.calibration.segments import Kind
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.processes import Mapper, workers
from fuzbai_app.table.params import Params, fit_together, specs
from fuzbai_app.table.table import FUZBAI

_FEWEST = 3  # segments of a kind
_BATCHES = 8  # whatever the number of cores, so that the result is the same
_LINEAR = ("floor.rolling_deceleration", "floor.drag", "table.tilt_x", "table.tilt_y")


@dataclass(frozen=True)
class _Stage:
    kinds: tuple[Kind, ...]
    most: int  # segments; more would cost time and add little
    rounds: int
    share: float  # of the progress bar
    scanned: str = ""  # a parameter that could be too far off for small steps to find
    candidates: Sequence[float] = ()


_BOUNCY = np.arange(0.15, 0.96, 0.1).tolist()
_STAGES = (
    _Stage((Kind.ROLL,), 400, 7, 0.25),
    _Stage((Kind.BOUNCE,), 44, 5, 0.45, "wall.restitution", _BOUNCY),
    _Stage((Kind.CONTACT,), 32, 4, 0.15, "figure.restitution", _BOUNCY),
    _Stage(
        (Kind.SLIDE, Kind.TURN), 320, 7, 0.15, "cameras.delay", [*np.arange(0, 0.2, 0.01), *np.arange(0.2, 0.5, 0.02)]
    ),
)


def split(cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
    """To fit on, and to hold out: every fourth of those that are long enough to test a forecast."""
    held = [case for case in cases if any(forecast.trials(case))][1::4]
    aside = set(held)
    return [case for case in cases if case not in aside], held


def fit(
    dataset: Dataset,
    start: Params,
    free: Collection[str] = FITTABLE,
    progress: Callable[[float], None] = lambda _: None,
    jobs: int | None = None,
) -> Fit:
    cases, held = split(dataset.cases)
    chosen = [_spread([c for c in cases if c.segment.kind in stage.kinds], stage.most) for stage in _STAGES]
    if max(map(len, chosen)) < _FEWEST:
        raise FuzbaiError(f"There is too little usable data: {dataset.census}. {dataset.advice}")
    params, estimates, done = start, dict[str, Estimate](), 0.0
    with workers(jobs or min(_BATCHES, os.cpu_count() or 1)) as mapper:
        for stage, own in zip(_STAGES, chosen, strict=True):
            told = {key for case in own for key in case.keys()}  # noqa: SIM118
            keys = [k for k in FITTABLE if k in free and k in told and not (k in estimates and estimates[k].identified)]
            if keys and len(own) >= _FEWEST:
                search = _Search(stage, own, params, mapper, lambda part: progress(done + stage.share * part))  # noqa: B023
                estimates |= search.run(keys)
                params = search.params
            done += stage.share
    for key, residuals in dataset.residuals.items():
        if key in free and (found := noise.half_width(residuals)):
            estimates[key] = _judged(key, *found, start)
    ordered = {key: estimates.get(key) or _unknown(key, start) for key in FITTABLE if key in free}
    params = start.changed({key: estimate.value for key, estimate in ordered.items()})
    if table := dataset.table:
        # A file's ramps reach games on a field of its size, and a log without them must not turn FuzbAI's off.
        usual_size = FUZBAI.has_size(table.length, table.width)
        params = fit_together(params, FUZBAI)[0] if usual_size else params.sized_for(table)
    return Fit(start, params, ordered, dataset, len(held), score(held, start), score(held, params))


def _spread(cases: list[Case], most: int) -> list[Case]:
    return cases if len(cases) <= most else [cases[n] for n in np.linspace(0, len(cases) - 1, most).astype(int)]


def _unknown(key: str, start: Params) -> Estimate:
    return Estimate(start.get(key), specs()[key].low, specs()[key].high, f"No data. It needs {FITTABLE[key].needs}.")


def _looseness(key: str, value: float, half: float) -> float:
    """Above 1, the data doesn't determine it."""
    return half / max(FITTABLE[key].loosest, 0.3 * abs(value), 1e-12)


def _judged(key: str, value: float, half: float, start: Params) -> Estimate:
    spec, half = specs()[key], math.hypot(half, FITTABLE[key].least)
    low, high = (min(spec.high, max(spec.low, end)) for end in (value - half, value + half))
    if _looseness(key, value, half) > 1:
        return Estimate(start.get(key), low, high, f"Not determined. It needs more {FITTABLE[key].needs}.")
    if not spec.low + 1e-6 < value < spec.high - 1e-6:
        return Estimate(
            start.get(key), low, high, f"It ended on its bound, {min(spec.high, max(spec.low, value)):.3g}."
        )
    return Estimate(value, low, high)


class _Search:
    """Gauss–Newton steps on one stage's parameters."""

    def __init__(
        self, stage: _Stage, cases: list[Case], params: Params, mapper: Mapper, progress: Callable[[float], None]
    ) -> None:
        self._stage, self._map, self._progress = stage, mapper, progress
        self._groups = [group for n in range(_BATCHES) if (group := cases[n::_BATCHES])]
        self._states = [[case.guess for case in group] for group in self._groups]
        self.params = self._start = params
        self._done = 0.0

    def run(self, keys: list[str]) -> dict[str, Estimate]:
        stage = self._stage
        if stage.scanned in keys:
            candidates = [self.params.changed({stage.scanned: float(value)}) for value in stage.candidates]
            costs = np.vstack(list(self._map(scan, [(group, candidates) for group in self._groups])))
            self.params = candidates[int(costs.sum(axis=0).argmin())]
        free = estimates = self._converge(keys, stage.rounds)
        # What isn't determined goes back to where it was, and the rest make the best of that.
        while keys and (flagged := [key for key in keys if not estimates[key].identified]):
            worst = max(flagged, key=lambda k: _looseness(k, estimates[k].value, estimates[k].high - estimates[k].low))
            gone = [key for key in flagged if key == worst or key.startswith("drives.")]
            self.params = self.params.changed({key: self._start.get(key) for key in gone})
            keys = [key for key in keys if key not in gone]
            estimates = estimates | (self._converge(keys, 2) if keys else {})
        return {key: estimate.widened_to(free[key]) for key, estimate in estimates.items()}

    def _converge(self, keys: list[str], rounds: int) -> dict[str, Estimate]:
        scale = np.array([FITTABLE[key].step for key in keys])
        low, high = (np.array([getattr(specs()[key], end) for key in keys]) for end in ("low", "high"))
        for number in range(rounds):
            evidence, values = (
                self._evidence(keys, 2 if number < 2 else 1),
                np.array([self.params.get(k) for k in keys]),
            )
            pool = Pool([e for group in evidence for e in group], scale, low - values, high - values)
            # Far from where its slopes were taken, a step is only a direction.
            reach = np.maximum(
                0.5 * np.abs(values), [(30 if key in _LINEAR else 3) * FITTABLE[key].step for key in keys]
            )
            change = pool.best().clip(-reach, reach)
            values = (values + change).clip(low, high)
            self.params = self.params.changed(dict(zip(keys, values.tolist(), strict=True)))
            self._states = [
                [e.state + (e.follow @ change).clip(-c.leeway, c.leeway) for e, c in zip(es, cs, strict=True)]
                for es, cs in zip(evidence, self._groups, strict=True)
            ]
            if number and (np.abs(change) < scale / 5).all():
                break
        halves = np.hypot(pool.half_widths(), change)  # a search that hasn't come to rest is that much less sure
        return {
            key: _judged(key, float(v), float(h), self._start) for key, v, h in zip(keys, values, halves, strict=True)
        }

    def _evidence(self, keys: list[str], rounds: int) -> list[list[Evidence]]:
        steps = {key: FITTABLE[key].step for key in keys}
        found: list[Any] = []
        for evidence in self._map(
            gather_evidence,
            [EvidenceJob(*pair, self.params, steps, rounds) for pair in zip(self._groups, self._states, strict=True)],
        ):
            found.append(evidence)
            self._done += 1 / (len(self._groups) * (self._stage.rounds + 1))
            self._progress(min(1.0, self._done))
        return found
