"""Whether parts of the data agree on a value: the logs with each other, slow bounces with fast ones, and so on."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from fuzbai_app.calibration.cases.ball_case import BallCase
from fuzbai_app.calibration.fitting.fittable import FITTABLE
from fuzbai_app.calibration.fitting.pooling import PooledEvidence
from fuzbai_app.calibration.segments.rolls import Kind

_BY_CHANCE = 0.002  # the chance below which a difference is believed; many are looked for
_MATTERS = 4  # times the method's own error
_FEWEST = 10  # segments, to look for a pattern in


class Part(NamedTuple):
    """Holds one parameter's estimate from a part of the data."""

    value: float
    half: float  # of its 95% interval

    @property
    def text(self) -> str:
        places = max(0, 1 - math.floor(math.log10(max(2 * self.half, 1e-6))))
        return f"{self.value:z.{places}f} ± {self.half:.{places}f}"


def _scatter(key: str, parts: Sequence[Part]) -> tuple[float, float]:
    """Returns the chance of so much difference by accident, and the deviation between the parts' true values.

    The second is DerSimonian and Laird's estimate, as in a meta-analysis.
    """
    values, halves = np.transpose(parts)
    weights = (1.96 / np.hypot(halves, FITTABLE[key].least + 1e-12)) ** 2
    spread, free = weights @ (values - np.average(values, weights=weights)) ** 2, len(parts) - 1
    variance = max(0.0, spread - free) / (weights.sum() - weights @ weights / weights.sum())
    return float(special.chdtrc(free, spread)), math.sqrt(variance)


def disagreement(key: str, parts: Sequence[Part]) -> float:
    """Returns what the parts' disagreement adds to the half-width of the interval, in quadrature."""
    if len(parts) < 2:
        return 0.0
    return float(special.stdtrit(max(2, len(parts) - 1), 0.975)) * _scatter(key, parts)[1] / math.sqrt(len(parts))


def disagree(key: str, parts: Sequence[Part]) -> bool:
    if len(parts) < 2:
        return False
    values = [part.value for part in parts]
    matters = max(_MATTERS * FITTABLE[key].least, 0.05 * abs(float(np.median(values))))
    return _scatter(key, parts)[0] < _BY_CHANCE and max(values) - min(values) > matters


def by_log(pool: PooledEvidence, key: str) -> dict[int, Part]:
    sources = np.array([case.source for case in pool.cases])
    found = {int(source): pool.alone(key, sources == source) for source in np.unique(sources)}
    return {source: Part(*part) for source, part in found.items() if part and math.isfinite(part[1])}


class _Pattern(NamedTuple):
    key: str
    kind: Kind
    feature: Callable[[BallCase], float]
    sides: tuple[str, str]  # below its median, and above
    meaning: str


def _heading(case: BallCase) -> float:
    dx, dy = np.abs(case.ball.place[-1] - case.ball.place[0])
    return math.atan2(dy, dx)


def _approach_speed(case: BallCase) -> float:
    return case.bounce.passage.speeds[0] if case.bounce else math.nan


def _mean_x(case: BallCase) -> float:
    return float(case.ball.place[:, 0].mean())


def _mean_y(case: BallCase) -> float:
    return float(case.ball.place[:, 1].mean())


_BY_SPEED = "for slow bounces", "for fast ones"
_BY_HEADING = "along the table", "across it"
_BY_END = "toward red's end", "toward blue's"
_BY_SIDE = "toward the top wall", "toward the bottom one"
_WARPED = "The floor may be warped, or a lens may bend the picture."
_PATTERNS = (
    _Pattern("wall.restitution", Kind.BOUNCE, _approach_speed, _BY_SPEED, "The twin's is the same at any speed."),
    _Pattern("wall.restitution", Kind.BOUNCE, _mean_y, _BY_SIDE, "The twin's walls are all alike."),
    _Pattern("floor.rolling_deceleration", Kind.ROLL, _heading, _BY_HEADING, "The field may be stretched one way."),
    _Pattern("table.tilt_x", Kind.ROLL, _mean_x, _BY_END, _WARPED),
    _Pattern("table.tilt_y", Kind.ROLL, _mean_y, _BY_SIDE, _WARPED),
)


def patterns(pool: PooledEvidence) -> Iterator[str]:
    """Warns where the residuals depend on something that the twin ignores."""
    for key, kind, feature, sides, meaning in _PATTERNS:
        values = np.array(
            [feature(c) if isinstance(c, BallCase) and c.segment.kind is kind else np.nan for c in pool.cases]
        )
        if key in pool.keys and np.isfinite(values).sum() >= _FEWEST:
            middle = np.nanmedian(values)
            parts = [Part(*part) for half in (values <= middle, values > middle) if (part := pool.alone(key, half))]
            if all(math.isfinite(part.half) for part in parts) and disagree(key, parts):
                first, second = (f"{part.text} {side}" for part, side in zip(parts, sides, strict=True))
                yield f"What the fit leaves over has a pattern: {key} is {first}, and {second}. {meaning}"
