"""Gauss–Newton steps that alternate between the segments' own states and the parameters."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fuzbai_app.calibration.cases.ball_case import ROLL_KEYS
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.fitting.estimate import SegmentEvidence, gather_evidence, scan
from fuzbai_app.calibration.fitting.fittable import FITTABLE
from fuzbai_app.calibration.fitting.pooling import PooledEvidence
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table

FEWEST = 3  # segments of a kind
_ATTEMPT_ROUNDS = 3
_SETTLING = 3  # rounds for a state that starts from its guess


@dataclass(frozen=True)
class Stage:
    kinds: tuple[Kind, ...]
    most: int  # segments; more would cost time and add little
    rounds: int
    scanned: str = ""  # a parameter that could be too far off for small steps to find
    candidates: Sequence[float] = ()

    def choose(self, cases: Sequence[Case]) -> list[Case]:
        own = [case for case in cases if case.segment.kind in self.kinds]
        if len(own) <= self.most:
            return own if len(own) >= FEWEST else []
        return [own[index] for index in np.linspace(0, len(own) - 1, self.most).astype(int)]


_BOUNCY = np.arange(0.15, 0.96, 0.1).tolist()
_DELAYS = [*np.arange(0, 0.2, 0.01).tolist(), *np.arange(0.2, 0.5, 0.02).tolist()]
ROLLS = Stage((Kind.ROLL,), 200, 5)
BOUNCES = Stage((Kind.BOUNCE,), 120, 5, "wall.restitution", _BOUNCY)
TOUCHES = Stage((Kind.CONTACT, Kind.KICK), 400, 1)
MOVES = Stage((Kind.SLIDE, Kind.TURN), 176, 7, "cameras.delay", _DELAYS)


class SearchPoint(NamedTuple):
    params: Params
    evidence: Mapping[Case, SegmentEvidence]
    scatter: float  # of the segments' own values about those, in steps


def _toward(params: Params, best: Mapping[str, float]) -> tuple[Params, dict[str, float]]:
    """Takes a limited step, since slopes hold only nearby. It also returns how far each key moved."""
    values = {}
    for key, wanted in best.items():
        now = params.get(key)
        reach = max(0.3 * abs(now), (30 if key in ROLL_KEYS else 2) * FITTABLE[key].step)
        values[key] = min(now + reach, max(now - reach, wanted))
    return params.changed(values), {key: abs(value - params.get(key)) for key, value in values.items()}


class Search:
    """Each stage adds its kinds of segment to one pool, so what is unsure in one carries over to the next."""

    def __init__(self, params: Params, table: Table, threads: int, stepped: Callable[[], None]) -> None:
        self.params, self.table, self._threads, self._stepped = params, table, threads, stepped
        self.evidence: dict[Case, SegmentEvidence] = {}
        self.keys: list[str] = []
        self.last_change: dict[str, float] = {}

    def add(self, stage: Stage, cases: Sequence[Case], free: Collection[str]) -> None:
        told = {key for case in cases for key in case.keys if key in free}
        self.keys = [key for key in FITTABLE if key in told or key in self.keys]
        if stage.scanned in told:
            candidates = [self.params.changed({stage.scanned: value}) for value in stage.candidates]
            self.params = scan(cases, candidates, self.table)
        self.converge(cases, stage.rounds)

    def converge(self, cases: Sequence[Case], rounds: int, anew: bool = False) -> None:
        keys = [key for key in self.keys if any(key in case.keys for case in cases)]
        smooth = not any(case.segment.kind is Kind.BOUNCE for case in cases)
        for number in range(rounds if keys else 0):
            known = cases[0] in self.evidence and not (anew and number == 0)
            states = [self.evidence[c].state_at(c, self.params, smooth) if known else c.guess for c in cases]
            settling = (1 if known else _SETTLING) - (1 if smooth else 0)
            self.evidence |= self._gather(cases, states, self.params, settling)
            self.params, changes = _toward(self.params, self.pool().best())
            self.last_change |= {key: changes[key] for key in keys}
            if number and all(changes[key] < FITTABLE[key].step / 5 for key in keys):
                break

    def _gather(
        self, cases: Sequence[Case], states: Sequence[Floats], params: Params, rounds: int
    ) -> dict[Case, SegmentEvidence]:
        keys = [key for key in self.keys if any(key in case.keys for case in cases)]
        found = gather_evidence(cases, states, params, self.table, keys, rounds, self._threads)
        self._stepped()
        return dict(zip(cases, found, strict=True))

    def pool(self) -> PooledEvidence:
        return PooledEvidence(self.evidence, self.keys, self.params)

    def hold(self, values: Mapping[str, float]) -> None:
        """These keys are fitted no more, and the others make the best of that."""
        self.keys, self.params = [key for key in self.keys if key not in values], self.params.changed(values)
        if self.keys:
            self.params = self.params.changed(self.pool().best())

    def attempt(self, cases: Sequence[Case], params: Params) -> SearchPoint:
        """Takes a few steps from other parameters and the guessed states, and leaves the search as it is."""
        for _ in range(_ATTEMPT_ROUNDS):
            evidence = self._gather(cases, [case.guess for case in cases], params, _SETTLING)
            if not self.keys:
                return SearchPoint(params, evidence, 0.0)
            pool = PooledEvidence(self.evidence | evidence, self.keys, params)
            params, changes = _toward(params, pool.best())
            if all(changes[key] < FITTABLE[key].step for key in cases[0].keys if key in changes):
                break
        return SearchPoint(params, evidence, pool.scatter[cases[0].segment.kind])
