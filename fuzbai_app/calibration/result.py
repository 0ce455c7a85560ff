"""What a calibration leaves with."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from fuzbai_app.calibration import forecast
from fuzbai_app.calibration.cases import Case
from fuzbai_app.calibration.dataset import Dataset
from fuzbai_app.table.params import Params, specs

HEADER = ("Parameter", "Was", "Now", "95% interval", "Unit", "Note")


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    flag: str = ""  # why it was left as it was

    @property
    def identified(self) -> bool:
        return not self.flag

    def widened_to(self, other: "Estimate") -> "Estimate":
        return replace(self, low=min(self.low, other.low), high=max(self.high, other.high))


class Score(NamedTuple):
    """Median distances in m. None if no segment is long enough."""

    error: float | None
    constant_velocity: float | None
    forecasts: int


def score(cases: Sequence[Case], params: Params) -> Score:
    trials = [trial for case in cases for trial in forecast.trials(case)]
    return Score(forecast.twin_error(trials, params), forecast.constant_velocity_error(trials), len(trials))


def millimetres(error: float | None) -> str:
    return "unavailable" if error is None else f"{error * 1000:.1f} mm"


@dataclass(frozen=True)
class Fit:
    start: Params
    params: Params
    estimates: dict[str, Estimate]
    dataset: Dataset
    held_out: int
    before: Score
    after: Score

    @property
    def verdict(self) -> str:
        if not self.after.forecasts:
            return "Too few segments last 0.5 s to hold any out, so the fit has not been tested on unseen data."
        return (
            f"Error 0.3 s ahead, on {self.held_out} segments that the fit didn't see: {millimetres(self.before.error)} "
            f"before and {millimetres(self.after.error)} after. A constant velocity gives "
            f"{millimetres(self.after.constant_velocity)}."
        )

    def rows(self) -> list[tuple[str, ...]]:
        return [self._row(key, estimate) for key, estimate in self.estimates.items()]

    def _row(self, key: str, e: Estimate) -> tuple[str, ...]:
        """Figures go as far as the interval's second digit."""
        spec, was = specs()[key], f"{self.start.get(key):.4g}"
        places = max(0, 1 - math.floor(math.log10(max(e.high - e.low, 1e-6))))
        span = "" if (e.low, e.high) == (spec.low, spec.high) else f"{e.low:z.{places}f} to {e.high:z.{places}f}"
        return key, was, f"{e.value:z.{places}f}" if e.identified else was, span, spec.unit, e.flag

    def brief(self) -> tuple[list[tuple[str, ...]], list[str]]:
        """For print: the rows that have an interval, and one line for each reason why values were left."""
        left: dict[str, list[str]] = {}
        for key, estimate in self.estimates.items():
            left.setdefault(estimate.flag, []).append(key)
        rows = [(*row[:5], "left as it was" if row[5] else "") for row in self.rows() if row[3]]
        return rows, [f"{', '.join(keys)}: {flag}" for flag, keys in left.items() if flag]

    def as_json(self) -> dict[str, Any]:
        return {
            "parameters": {
                key: {"value": e.value, "low": e.low, "high": e.high, "identified": e.identified, "note": e.flag}
                for key, e in self.estimates.items()
            },
            "segments": len(self.dataset.cases),
            "held_out_segments": self.held_out,
            "share_used": self.dataset.share_used,
            "error_before": self.before.error,
            "error_after": self.after.error,
            "error_constant_velocity": self.after.constant_velocity,
        }
