"""How the ball left the feet, as recorded and as Bullet forecasts it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.cases.foot_case import FootCase
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Floats


@dataclass(frozen=True)
class FootForecasts:
    """Each array has a row of x and y for each touch. There is at least one."""

    moments: list[tuple[int, float]]  # the log's number, and the time in it
    arriving: Floats  # m/s
    recorded: Floats
    predicted: Floats
    misses: Floats  # m, from the last recorded place to the twin's

    @property
    def speeds(self) -> tuple[Floats, Floats]:
        """These are the recorded speeds and the predicted ones."""
        return np.hypot(*self.recorded.T), np.hypot(*self.predicted.T)

    @property
    def headings(self) -> tuple[Floats, Floats]:
        """These are the recorded and the predicted angles from the table's length, the way the ball really went."""
        way = np.where(self.recorded[:, 0] < 0, -1.0, 1.0)
        recorded, predicted = (np.arctan2(way * v[:, 1], way * v[:, 0]) for v in (self.recorded, self.predicted))
        return recorded, predicted

    @property
    def speed_ratios(self) -> Floats:
        recorded, predicted = self.speeds
        return predicted / recorded

    @property
    def speed_bias(self) -> float:
        return float(np.median(self.speed_ratios - 1))

    @property
    def speed_error(self) -> float:
        return float(np.median(np.abs(self.speed_ratios - 1)))

    @property
    def heading_error(self) -> float:
        return float(np.median(np.abs(wrap_angle(np.subtract(*self.headings)))))

    @property
    def shares_missed(self) -> Floats:
        """These are the errors in velocity, each as a share of the change that the touch made."""
        return np.asarray(np.hypot(*(self.predicted - self.recorded).T) / np.hypot(*(self.recorded - self.arriving).T))

    def as_json(self) -> dict[str, Any]:
        return {"count": len(self.moments)} | {name: getattr(self, name) for name in KICK_MEASURES}


KICK_MEASURES = ("speed_bias", "speed_error", "heading_error")


def forecast_feet(
    twin: BulletTwin, cases: Sequence[FootCase], params: Callable[[Case], Params]
) -> FootForecasts | None:
    if not cases:
        return None
    predicted, ends = np.array([case.forecast(twin, params(case)) for case in cases]).transpose(1, 0, 2)
    arriving, recorded, seen = np.array([(case.arriving, case.leaving, case.end) for case in cases]).transpose(1, 0, 2)
    moments = [(case.source, case.segment.moment) for case in cases]
    return FootForecasts(moments, arriving, recorded, predicted, ends - seen)
