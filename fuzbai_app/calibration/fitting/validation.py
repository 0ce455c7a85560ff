"""Cross-validation in Bullet. Values that forecast worse than those they would replace are not adopted."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fuzbai_app.calibration.cases.ball_case import ROLL_KEYS
from fuzbai_app.calibration.cases.batch_twin import BatchTwin
from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.cases.foot_case import FOOT_KEYS
from fuzbai_app.calibration.checking import forecast
from fuzbai_app.calibration.checking.scores import MOST, ForecastSet, Score, Scores
from fuzbai_app.calibration.fitting import judging
from fuzbai_app.calibration.fitting.result import Estimate
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.table.table import Table

FOLDS = 4
_FEWEST, _PLENTY = 5, 20  # forecasts, to overrule a fit at all, and for any growth of the error to do so
_BY_CHANCE = 1.25  # times the error before, which a median of fewer than plenty often is with better values
_CLEARLY = 1.1  # times the error before, above which an adopted fit is warned of
_NOT_ADOPTED = "Not adopted: the fitted value forecast the held-out segments worse."


class _KeyGroup(NamedTuple):
    """These values stand or fall by the forecasts of those kinds of segment."""

    name: str
    keys: tuple[str, ...]
    kinds: tuple[Kind, ...]
    most: float = 1.0  # times the error before


_GROUPS = (
    _KeyGroup("rolls", ROLL_KEYS, (Kind.ROLL,)),
    _KeyGroup("bounces", ("wall.restitution", "wall.friction", "floor.restitution"), (Kind.BOUNCE,)),
    # Sliding balls measure this one, and a bounce shows little of it.
    _KeyGroup("bounces", ("floor.friction",), (Kind.BOUNCE,), _CLEARLY),
    _KeyGroup("kicks and blocks", FOOT_KEYS, (Kind.CONTACT, Kind.KICK)),
)


def deal_folds(cases: Sequence[Case]) -> dict[Case, int]:
    """Each kind's segments go to the folds in turn."""
    dealt, folds = Counter[Kind](), {}
    for case in cases:
        folds[case] = dealt[case.segment.kind] % FOLDS
        dealt[case.segment.kind] += 1
    return folds


def _growth(scores: Sequence[Score]) -> float:
    """Returns the held-out error over the error before. Feet are judged by the ball's velocity."""
    after = [score.feet.shares_missed for score in scores if score.feet]
    before = [score.feet_before.shares_missed for score in scores if score.feet_before]
    if after:
        return float(np.median(np.concatenate(after)) / (np.median(np.concatenate(before)) + 1e-12))
    return (scores[0].error or 0.0) / ((scores[0].before or 0.0) + 1e-12)


class Validation:
    """`without` has the values fitted without each fold. Afterwards, `estimates` holds only what was adopted."""

    def __init__(
        self,
        folds: Mapping[Case, int],
        without: Sequence[Params],
        estimates: Mapping[str, Estimate],
        start: Params,
        table: Table,
        stepped: Callable[[], None],
    ) -> None:
        self._folds, self._without, self._start = folds, list(without), start
        self.estimates, self.warnings, self.notes = dict(estimates), list[str](), list[str]()
        by_kind: dict[Kind, Score] = {}
        with BulletTwin() as twin:
            sets = {kind: ForecastSet(twin, list(folds), kind, most) for kind, most in MOST.items()}
            for group in _GROUPS:
                for kind in (kind for kind in group.kinds if kind not in by_kind):
                    by_kind[kind] = sets[kind].held_out(sets[kind].score(start), self._params_for)
                self._test(group, sets, by_kind)
                stepped()
            self.engines_apart = self._engines_apart(twin, sets[Kind.BOUNCE].trials, table)
        self.scores = Scores(by_kind)
        self.warnings += self._still_worse()

    def _params_for(self, case: Case) -> Params:
        return self._without[self._folds[case]]

    def _test(self, group: _KeyGroup, sets: Mapping[Kind, ForecastSet], scores: dict[Kind, Score]) -> None:
        """If the group's values are not adopted, `scores` become those without them."""
        old = {key: self._start.get(key) for key in group.keys}
        changed = [key for key in old if key in self.estimates and self.estimates[key].value != old[key]]
        own = [scores[kind] for kind in group.kinds]
        count = sum(score.forecasts for score in own)
        if not changed or count < _FEWEST or _growth(own) <= (group.most if count >= _PLENTY else _BY_CHANCE):
            return
        contradicted = [key for key in changed if self._reject(key)]
        (self.warnings if contradicted else self.notes).append(
            f"The fit of {', '.join(changed)} was not adopted, because the error on held-out {group.name} was "
            f"{_growth(own) - 1:.1%} larger than before. The old values stay."
        )
        self._without = [params.changed(old) for params in self._without]
        scores |= {kind: sets[kind].held_out(scores[kind], self._params_for) for kind in group.kinds}

    def _reject(self, key: str) -> bool:
        """Returns whether the old value lies outside the fit's interval, which can't be believed then."""
        estimate, old = self.estimates[key], self._start.get(key)
        outside = not estimate.low <= old <= estimate.high
        self.estimates[key] = replace(judging.moved(estimate, old), flag=_NOT_ADOPTED if outside else estimate.flag)
        return outside

    def _still_worse(self) -> Iterator[str]:
        for kind, score in self.scores.by_kind.items():
            if (growth := _growth([score])) > _CLEARLY:
                yield (
                    f"With the new values, the error on held-out {kind.noun}s is {growth - 1:.0%} larger than before, "
                    f"over {score.forecasts} of them."
                )

    def _engines_apart(self, twin: BulletTwin, trials: Sequence[forecast.Trial], table: Table) -> float | None:
        """Returns how far the batch engine, on which the fit ran, ends from Bullet: the median, in m."""
        batch, apart = BatchTwin(self._without, table), -forecast.misses(twin, trials, self._params_for)
        for row, trial in enumerate(trials):
            case, times = trial.case, np.array([trial.seconds])
            path = batch.run_balls(
                np.array([self._folds[case]]), case.start(trial.state[None]), case.segment.rod, times
            )
            apart[row] += trial.miss(path[0])
        return forecast.median_distance(apart)
