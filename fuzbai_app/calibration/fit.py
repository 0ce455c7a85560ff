"""The whole fit: the ball's parameters, the drives' and the noise, and then the test in Bullet."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

import numpy as np

from fuzbai_app.calibration.cases.batch_twin import BatchTwin
from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.cases.dataset import Dataset
from fuzbai_app.calibration.checking import forecast
from fuzbai_app.calibration.checking.field_warnings import dataset_notes, field_warnings
from fuzbai_app.calibration.checking.scores import MOST, Scores, millimetres, score_trials
from fuzbai_app.calibration.fitting import judging
from fuzbai_app.calibration.fitting.ball_fit import BallFit
from fuzbai_app.calibration.fitting.drive_fit import fit_drives
from fuzbai_app.calibration.fitting.fittable import FITTABLE
from fuzbai_app.calibration.fitting.result import Fit
from fuzbai_app.calibration.fitting.search import BOUNCES, CONTACTS, MOVES, ROLLS, Search
from fuzbai_app.calibration.segments.noise import NOISE_KEYS
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.core.config.params import Params, fit_together
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.processes import check_jobs, usable_cores

_USUAL_STEPS = 40
_MOST_THREADS = 4  # much of the work is Python's, which they can't share
_ENGINES_APART = 0.005  # m
FOLDS = 4  # of the cross-validation


class _FitProgress:
    """The number of steps isn't known beforehand, so the bar slows as it fills."""

    def __init__(self, show: Callable[[float], None]) -> None:
        self._show, self._steps = show, 0

    def __call__(self) -> None:
        self._steps += 1
        self._show(min(self._steps / _USUAL_STEPS, self._steps / (self._steps + 3)))


def fit(
    dataset: Dataset,
    start: Params,
    free: Collection[str] = FITTABLE,
    progress: Callable[[float], None] = lambda _: None,
    jobs: int | None = None,
) -> Fit:
    threads = min(_MOST_THREADS, usable_cores()) if jobs is None else jobs
    check_jobs(threads)
    if not any(stage.choose(dataset.cases) for stage in (ROLLS, BOUNCES, CONTACTS, MOVES)):
        raise FuzbaiError(f"There is too little usable data: {dataset.census}. {dataset.advice}")
    stepped, table = _FitProgress(progress), dataset.table
    about_field = field_warnings(dataset)
    spoiled = any(warning.spoils_walls for warning in about_field)
    ball = BallFit(Search(start, table, threads, stepped), dataset.cases, free, walls=not spoiled)
    found = ball.estimates | fit_drives(Search(start, table, threads, stepped), dataset.cases, free)
    found |= {key: judging.noise_estimate(key, dataset, start) for key in NOISE_KEYS}
    estimates = {key: found.get(key) or judging.unknown(key, start) for key in FITTABLE if key in free}
    params = start.changed({key: estimate.value for key, estimate in estimates.items()})

    folds = deal_folds(dataset.cases)
    without = [params.changed(ball.fitted_on(lambda case: folds[case] != fold)) for fold in range(FOLDS)]  # noqa: B023
    scores, apart = validate(folds, without, start, table, stepped)
    warnings = [*(warning.text for warning in about_field), *judging.warnings(estimates, dataset), *ball.patterns]
    if apart is not None and apart > _ENGINES_APART:
        warnings.append(
            f"With these values, Bullet ends a median of {millimetres(apart)} from the batch engine through bounces. "
            "Games are played in Bullet, so its errors are those to believe."
        )
    if FUZBAI.has_size(table.length, table.width):  # a log without ramps must not turn FuzbAI's off
        params = fit_together(params, FUZBAI)[0].model_copy(update={"made_for": table if table.has_rods else FUZBAI})
    else:
        params = params.sized_for(table).tied_to(table)
    return Fit(start, params, estimates, dataset, scores, apart, warnings, dataset_notes(dataset))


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
