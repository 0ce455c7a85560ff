"""What a calibration leaves with."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from fuzbai_app import __version__
from fuzbai_app.calibration.cases.dataset import Dataset
from fuzbai_app.calibration.checking.scores import Scores, millimetres
from fuzbai_app.calibration.checking.verdicts import Verdicts
from fuzbai_app.core.config.params import Limits, Params, specs
from fuzbai_app.core.table.teams import Role
from fuzbai_app.recording.log import now
from fuzbai_app.runtime.wording import clock_text

HEADER = ("Parameter", "Was", "Now", "95% interval", "Unit", "Note")
_KEYS_ACROSS = 3


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    flag: str = ""  # why it is not determined, and what would settle it
    by_log: dict[int, tuple[float, float]] = field(default_factory=dict)  # each one's own value and half-width

    @property
    def identified(self) -> bool:
        return not self.flag

    def rounded(self, value: float) -> str:
        """Rounds a value to the second digit of the interval's width."""
        width = min(self.high - self.low, max(0.5, abs(self.value)))
        return f"{value:z.{max(0, 1 - math.floor(math.log10(max(width, 1e-6))))}f}"


def _listed(keys: list[str]) -> str:
    """A limit of all four drives is named once."""
    limits = Counter(key.rsplit(".", 1)[1] for key in keys if key.startswith("drives."))
    shared = [limit for limit, count in limits.items() if count == len(Role)]
    if len(shared) == len(Limits.model_fields):
        return ", ".join([*(key for key in keys if not key.startswith("drives.")), "drives"])
    return ", ".join(
        [*(key for key in keys if key.rsplit(".", 1)[1] not in shared), *(f"drives.*.{n}" for n in shared)]
    )


@dataclass(frozen=True)
class Fit:
    start: Params
    params: Params
    estimates: dict[str, Estimate]
    dataset: Dataset
    scores: Scores
    engines_apart: float | None  # m, the median between Bullet and the batch engine through bounces
    warnings: list[str]
    notes: list[str]
    date: str = field(default_factory=now)

    @property
    def verdicts(self) -> Verdicts:
        return Verdicts.of(self.scores, self.dataset.has_rods)

    @property
    def how_tested(self) -> str:
        if not self.scores.headline.forecasts:
            return "No segment is long enough for a forecast, so the fit has not been tested on unseen data."
        tested = "Each segment was forecast with values that were fitted without it."
        if self.engines_apart is None:
            return tested
        apart = millimetres(self.engines_apart)
        return f"{tested} Through bounces, Bullet ends a median of {apart} from the batch engine, on which the fit ran."

    def changed(self, key: str) -> bool:
        return self.estimates[key].value != self.start.get(key)

    def span(self, key: str) -> str:
        spec, e = specs()[key], self.estimates[key]
        return "" if (e.low, e.high) == (spec.low, spec.high) else f"{e.rounded(e.low)} to {e.rounded(e.high)}"

    def rows(self) -> list[tuple[str, ...]]:
        rows: list[tuple[str, ...]] = []
        for key, e in self.estimates.items():
            was = f"{self.start.get(key):.4g}"
            rows.append(
                (key, was, e.rounded(e.value) if self.changed(key) else was, self.span(key), specs()[key].unit, e.flag)
            )
        return rows

    def status(self, key: str) -> str:
        if self.estimates[key].identified:
            return ""
        return "not determined, but moved" if self.changed(key) else "not determined, left as it was"

    def brief(self) -> tuple[list[tuple[str, ...]], list[str]]:
        """Returns the rows that have an interval, and one line for each reason why values aren't determined."""
        left: dict[str, list[str]] = {}
        for key, estimate in self.estimates.items():
            left.setdefault(estimate.flag, []).append(key)
        rows = [(*row[:5], self.status(row[0])) for row in self.rows() if row[3] or self.changed(row[0])]
        return rows, [f"{_listed(keys)}: {flag}" for flag, keys in left.items() if flag]

    def own_estimate(self, key: str, source: int) -> str:
        """Returns one log's estimate, with the other keys held at their values from all the logs."""
        e = self.estimates[key]
        return " ± ".join(map(e.rounded, e.by_log.get(source, ())))

    def by_log(self) -> list[tuple[tuple[str, ...], list[tuple[str, ...]]]]:
        """Returns tables of a few keys each, as a header and a row for each log. A single log gives no table."""
        keys, tables = [key for key, estimate in self.estimates.items() if len(estimate.by_log) > 1], []
        for first in range(0, len(keys), _KEYS_ACROSS):
            across = keys[first : first + _KEYS_ACROSS]
            rows = [
                (source.name, *(self.own_estimate(key, number) for key in across))
                for number, source in enumerate(self.dataset.sources)
            ]
            tables.append((("Each log by itself", *across), [row for row in rows if any(row[1:])]))
        return tables

    def as_json(self) -> dict[str, Any]:
        headline, sources = self.scores.headline, self.dataset.sources
        return {
            "parameters": {
                key: {
                    "value": e.value,
                    "low": e.low,
                    "high": e.high,
                    "identified": e.identified,
                    "note": e.flag,
                    "logs": [
                        {"log": sources[source].name, "value": value, "low": value - half, "high": value + half}
                        for source, (value, half) in e.by_log.items()
                    ],
                }
                for key, e in self.estimates.items()
            },
            "held_out_segments": sum(score.segments for score in self.scores.by_kind.values()),
            "error_before": headline.before,
            "error_after": headline.error,
            "error_constant_velocity": headline.naive,
            "engines_apart": self.engines_apart,
            **self.scores.as_json(self.dataset.has_rods),
            **self.verdicts.as_json(),
            **self.dataset.as_json(),
            "warnings": self.warnings,
            "notes": self.notes,
        }


def provenance(fit: Fit) -> list[str]:
    """Says where the values came from. These lines head a parameter file as comments, which any version skips."""
    lines = [f"Fitted by FuzbAI {__version__} on {fit.date}, from these logs:"]
    for source in fit.dataset.sources:
        facts = clock_text(source.seconds), f"frames at {source.rate_text}", source.scale.text
        lines.append(f"  {source.name}: {', '.join(fact for fact in facts if fact)}")
    lines += ["", "Fitted keys, with their 95% intervals. All others are as they were before the fit."]
    for key, estimate in fit.estimates.items():
        if estimate.identified or fit.changed(key):
            status = "" if estimate.identified else ", not determined"
            lines.append(f"  {key} = {estimate.rounded(estimate.value)} ({fit.span(key) or 'any value'}){status}")
    cautions = [fit.verdicts.summary, *(f"Warning: {warning}" for warning in fit.warnings), *fit.notes]
    return [*lines, "", *cautions]
