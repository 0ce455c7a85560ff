"""Testing a fit in Bullet, each segment with values that were fitted without it."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from fuzbai_app.calibration.cases.batch_twin import BatchTwin
from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.checking import forecast
from fuzbai_app.calibration.checking.scores import MOST, Scores, score_trials
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.table.table import Table

FOLDS = 4


def deal_folds(cases: Sequence[Case]) -> dict[Case, int]:
    """Each kind's segments go to the folds in turn."""
    dealt, folds = Counter[Kind](), {}
    for case in cases:
        folds[case] = dealt[case.segment.kind] % FOLDS
        dealt[case.segment.kind] += 1
    return folds


def validate(
    folds: dict[Case, int], without: Sequence[Params], start: Params, table: Table, stepped: Callable[[], None]
) -> tuple[Scores, float | None]:
    """`without` has the values fitted without each fold. Also gives how far the batch engine, on which they were
    fitted, ends from Bullet through bounces and contacts: the median, in m."""
    by_kind, apart, batch = {}, [np.empty((0, 2))], BatchTwin(without, table)
    with BulletTwin() as twin:
        for kind in forecast.KINDS:
            trials = sorted(forecast.trials(list(folds), kind, MOST[kind]), key=lambda trial: folds[trial.case])
            misses = forecast.misses(twin, trials, lambda case: without[folds[case]])
            by_kind[kind] = score_trials(twin, trials, start)._replace(error=forecast.median_distance(misses))
            stepped()
            for trial, miss in zip(trials, misses, strict=True):
                if kind is not Kind.ROLL:
                    case, times = trial.case, np.array([trial.seconds])
                    path = batch.run_balls(
                        np.array([folds[case]]), case.start(trial.state[None]), case.segment.rod, times
                    )
                    apart.append(trial.miss(path[0]) - miss)
    return Scores(by_kind), forecast.median_distance(np.vstack(apart))
