"""The whole fit: the ball's parameters, the feet's, the drives' and the cameras', and then the test in Bullet."""

from collections.abc import Callable, Collection

from fuzbai_app.calibration.cases.dataset import Dataset
from fuzbai_app.calibration.checking.field_warnings import dataset_notes, field_warnings
from fuzbai_app.calibration.checking.scores import millimetres
from fuzbai_app.calibration.fitting import judging
from fuzbai_app.calibration.fitting.ball_fit import BallFit
from fuzbai_app.calibration.fitting.drive_fit import fit_drives
from fuzbai_app.calibration.fitting.fittable import FITTABLE
from fuzbai_app.calibration.fitting.foot_fit import FootFit
from fuzbai_app.calibration.fitting.result import Fit
from fuzbai_app.calibration.fitting.search import BOUNCES, MOVES, ROLLS, TOUCHES, Search
from fuzbai_app.calibration.fitting.validation import FOLDS, Validation, deal_folds
from fuzbai_app.calibration.segments.camera_faults import FAULT_KEYS
from fuzbai_app.calibration.segments.noise import NOISE_KEYS
from fuzbai_app.core.config.params import Params, fit_together
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.processes import check_jobs, usable_cores

_USUAL_STEPS = 40
_MOST_THREADS = 4  # much of the work is Python's, which they can't share
_ENGINES_APART = 0.005  # m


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
    if not any(stage.choose(dataset.cases) for stage in (ROLLS, BOUNCES, TOUCHES, MOVES)):
        raise FuzbaiError(f"There is too little usable data: {dataset.census}. {dataset.advice}")
    stepped, table = _FitProgress(progress), dataset.table
    about_field = field_warnings(dataset)
    spoiled = any(warning.spoils_walls for warning in about_field)
    ball = BallFit(Search(start, table, threads, stepped), dataset.cases, free, walls=not spoiled)
    feet = FootFit(dataset.cases, start.changed({key: e.value for key, e in ball.estimates.items()}), table, free)
    stepped()
    found = ball.estimates | feet.estimates | fit_drives(Search(start, table, threads, stepped), dataset.cases, free)
    found |= {key: judging.noise_estimate(key, dataset, start) for key in NOISE_KEYS}
    found |= {key: judging.fault_estimate(key, dataset, start) for key in FAULT_KEYS}
    estimates = {key: found.get(key) or judging.unknown(key, start) for key in FITTABLE if key in free}
    params, folds = start.changed({key: e.value for key, e in estimates.items()}), deal_folds(dataset.cases)

    def without(fold: int) -> Params:
        others = {case for case in folds if folds[case] != fold}
        return params.changed(ball.fitted_on(others.__contains__) | feet.fitted_on(others.__contains__))

    tested = Validation(folds, [without(fold) for fold in range(FOLDS)], estimates, start, table, stepped)
    estimates, apart = tested.estimates, tested.engines_apart
    params = start.changed({key: estimate.value for key, estimate in estimates.items()})
    warnings = [warning.text for warning in about_field]
    warnings += [*tested.warnings, *judging.warnings(estimates, dataset), *ball.patterns]
    if apart is not None and apart > _ENGINES_APART:
        warnings.append(
            f"With these values, Bullet ends a median of {millimetres(apart)} from the batch engine through bounces. "
            "Games are played in Bullet, so its errors are those to believe."
        )
    if FUZBAI.has_size(table.length, table.width):  # a log without ramps must not turn FuzbAI's off
        params = fit_together(params, FUZBAI)[0].model_copy(update={"made_for": table if table.has_rods else FUZBAI})
    else:
        params = params.sized_for(table).tied_to(table)
    notes = [*dataset_notes(dataset), *feet.notes, *tested.notes]
    return Fit(start, params, estimates, dataset, tested.scores, apart, warnings, notes)
