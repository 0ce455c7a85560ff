"""The forecast errors of each kind of segment, beside those of the defaults and of a naive guess."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.cases.foot_case import FootCase
from fuzbai_app.calibration.checking import forecast
from fuzbai_app.calibration.checking.feet import KICK_MEASURES, FootForecasts, forecast_feet
from fuzbai_app.calibration.checking.forecast import median_distance, spread_over
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.core.config.params import Params

# Forecasts, where an answer is waited for. More would cost time and hardly move a median.
MOST = {Kind.ROLL: 200, Kind.BOUNCE: 60, Kind.CONTACT: 120, Kind.KICK: 250}
BY_PLACE = (Kind.ROLL, Kind.BOUNCE, Kind.CONTACT)  # a kick is scored by its velocity instead
METHOD = (
    "The twin forecasts the ball up to 0.3 s ahead, and an error is its median distance from the recorded ball. "
    "The naive guess keeps its speed, and comes off a wall or a foot as off a mirror."
)
_DEFAULTS = Params()
TextTable = tuple[tuple[str, ...], list[tuple[str, ...]]]  # a header and rows


class Score(NamedTuple):
    """The errors are median distances in m. They are None without a forecast."""

    segments: int = 0
    forecasts: int = 0
    error: float | None = None
    before: float | None = None  # with the parameters that a fit started from
    defaults: float | None = None
    naive: float | None = None
    feet: FootForecasts | None = None  # of kicks and figure contacts, with the same three sets of parameters
    feet_before: FootForecasts | None = None
    feet_defaults: FootForecasts | None = None


def millimetres(error: float | None) -> str:
    return "none" if error is None else f"{error * 1000:.1f} mm"


def kick_figures(kicks: FootForecasts) -> tuple[str, str, str]:
    return f"{kicks.speed_bias:+z.0%}", f"{kicks.speed_error:.0%}", f"{math.degrees(kicks.heading_error):.1f}°"


@dataclass(frozen=True)
class Scores:
    by_kind: dict[Kind, Score]

    def of(self, kind: Kind) -> Score:
        return self.by_kind.get(kind, Score())

    @property
    def headline(self) -> Score:
        """This is the score of the rolls, or else of the first kind that has any forecasts."""
        return next((score for score in self.by_kind.values() if score.forecasts), Score())

    def table(self, fitted: bool) -> TextTable:
        titles = {"error": "Fitted, held out", "before": "Before"} if fitted else {"error": "These values"}
        titles |= {"defaults": "Defaults", "naive": "Naive guess"}
        rows = [
            (f"{kind.noun.capitalize()}s", str(score.segments), *(millimetres(getattr(score, name)) for name in titles))
            for kind, score in self.by_kind.items()
            if kind in BY_PLACE
        ]
        return ("Forecast error", "Segments", *titles.values()), rows

    def tables(self, fitted: bool) -> list[TextTable]:
        """Returns the table of distances, and that of the kicks if there are any."""
        score = self.of(Kind.KICK)
        columns = (
            {"Fitted, held out": score.feet, "Before": score.feet_before} if fitted else {"These values": score.feet}
        )
        figures = [kick_figures(kicks) for kicks in (*columns.values(), score.feet_defaults) if kicks]
        if not figures:
            return [self.table(fitted)]
        names = "Bias of speed", "Error of speed", "Error of heading"
        header = f"Median of {score.forecasts} kicks", *columns, "Defaults"
        return [self.table(fitted), (header, list(zip(names, *figures, strict=True)))]

    def as_json(self, has_rods: bool) -> dict[str, Any]:
        names = {"errors": "error", "errors_defaults": "defaults", "errors_naive": "naive", "counts": "segments"}
        kicks, no_kicks = self.of(Kind.KICK).feet, {"count": 0} | dict.fromkeys(KICK_MEASURES) if has_rods else None
        by_place = {
            name: {kind.value: getattr(self.of(kind), field) for kind in BY_PLACE} for name, field in names.items()
        }
        return by_place | {"kicks": kicks.as_json() if kicks else no_kicks}


class ForecastSet:
    """One kind's forecasts, which can be made with any parameters."""

    def __init__(self, twin: BulletTwin, cases: Sequence[Case], kind: Kind, most: int | None) -> None:
        self._twin, self.trials = twin, forecast.trials(cases, kind, most)
        self._touches = spread_over([c for c in cases if isinstance(c, FootCase) and c.segment.kind is kind], most)

    def _errors(self, params: Callable[[Case], Params]) -> tuple[float | None, FootForecasts | None]:
        feet = forecast_feet(self._twin, self._touches, params)
        return median_distance(feet.misses if feet else forecast.misses(self._twin, self.trials, params)), feet

    def score(self, params: Params) -> Score:
        """Scores parameters that were not fitted to these segments."""
        error, feet = self._errors(lambda _: params)
        defaults, feet_defaults = (error, feet) if params == _DEFAULTS else self._errors(lambda _: _DEFAULTS)
        naive = [*(t.naive - t.outcome for t in self.trials), *(c.naive_end - c.end for c in self._touches)]
        counts = len({trial.case for trial in self.trials}) + len(self._touches), len(naive)
        return Score(*counts, error, error, defaults, median_distance(np.array(naive)), feet, feet, feet_defaults)

    def held_out(self, before: Score, params: Callable[[Case], Params]) -> Score:
        """`params` gives those that were fitted without a segment."""
        error, feet = self._errors(params)
        return before._replace(error=error, feet=feet)


def evaluate(
    cases: Sequence[Case], params: Params, quick: bool = False, progress: Callable[[float], None] = lambda _: None
) -> Scores:
    by_kind = {}
    with BulletTwin() as twin:
        for done, (kind, most) in enumerate(MOST.items()):
            progress(done / len(MOST))
            by_kind[kind] = ForecastSet(twin, cases, kind, most if quick else None).score(params)
    return Scores(by_kind)
