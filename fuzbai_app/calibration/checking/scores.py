"""The forecast errors of each kind of segment, beside those of the defaults and of a naive guess."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.checking import forecast
from fuzbai_app.calibration.checking.forecast import KINDS, Trial, median_distance
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.core.config.params import Params

# Forecasts, where an answer is waited for. More would cost time and hardly move a median.
MOST = {Kind.ROLL: 200, Kind.BOUNCE: 60, Kind.CONTACT: 40}
METHOD = (
    "The twin forecasts the ball up to 0.3 s ahead, and an error is its median distance from the recorded ball. "
    "The naive guess keeps its speed, and comes off a wall or a foot as off a mirror."
)
_DEFAULTS = Params()


class Score(NamedTuple):
    """The errors are median distances in m. They are None without a forecast."""

    segments: int = 0
    forecasts: int = 0
    error: float | None = None
    before: float | None = None  # with the parameters that a fit started from
    defaults: float | None = None
    naive: float | None = None


def millimetres(error: float | None) -> str:
    return "none" if error is None else f"{error * 1000:.1f} mm"


@dataclass(frozen=True)
class Scores:
    by_kind: dict[Kind, Score]

    @property
    def headline(self) -> Score:
        """This is the score of the rolls, or else of the first kind that has any forecasts."""
        return next((score for score in self.by_kind.values() if score.forecasts), Score())

    def table(self, fitted: bool) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
        """Returns the header and the rows."""
        titles = {"error": "Fitted, held out", "before": "Before"} if fitted else {"error": "These values"}
        titles |= {"defaults": "Defaults", "naive": "Naive guess"}
        rows = [
            (f"{kind.noun.capitalize()}s", str(score.segments), *(millimetres(getattr(score, name)) for name in titles))
            for kind, score in self.by_kind.items()
        ]
        return ("Forecast error", "Segments", *titles.values()), rows

    def as_json(self) -> dict[str, Any]:
        names = {"errors": "error", "errors_defaults": "defaults", "errors_naive": "naive", "counts": "segments"}
        return {
            name: {kind.value: getattr(score, field) for kind, score in self.by_kind.items()}
            for name, field in names.items()
        }


def score_trials(twin: BulletTwin, trials: Sequence[Trial], start: Params) -> Score:
    """Scores parameters that were not fitted to these trials."""

    def error_with(params: Params) -> float | None:
        return median_distance(forecast.misses(twin, trials, lambda _: params))

    error = error_with(start)
    naive = median_distance(forecast.naive_misses(trials))
    defaults = error if start == _DEFAULTS else error_with(_DEFAULTS)
    return Score(len({trial.case for trial in trials}), len(trials), error, error, defaults, naive)


def evaluate(
    cases: Sequence[Case], params: Params, quick: bool = False, progress: Callable[[float], None] = lambda _: None
) -> Scores:
    by_kind = {}
    with BulletTwin() as twin:
        for done, kind in enumerate(KINDS):
            progress(done / len(KINDS))
            by_kind[kind] = score_trials(twin, forecast.trials(cases, kind, MOST[kind] if quick else None), params)
    return Scores(by_kind)
