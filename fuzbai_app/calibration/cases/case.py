"""A segment with its data, ready to be compared with the twin."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.segments.rolls import Segment
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.recording.log import Column

if TYPE_CHECKING:
    from fuzbai_app.calibration.cases.batch_twin import BatchTwin


@dataclass(eq=False)
class Case:
    """Its `state` is what only this segment has, such as where the ball started and how it spun."""

    segment: Segment
    source: int  # which log
    keys: tuple[str, ...]  # the parameters that it can tell something about
    time: Floats
    guess: Floats  # of the state, from the data alone
    steps: Floats  # by which to vary the state; 0 for what stays as guessed
    prior_sigma: Floats  # how far from the guess the state is likely to be

    def residuals(self, twin: "BatchTwin", sets: Column, states: Floats) -> Floats:
        """Returns the twin minus the recording in standard deviations, with a row for each state and its parameters."""
        raise NotImplementedError

    def compare(self, twin: BulletTwin, params: Params, state: Floats) -> "CaseComparison":
        raise NotImplementedError


@dataclass(frozen=True)
class CaseComparison:
    """A ball has x, y and z in m. A rod has one column: how far it slid, or how far its foot swung, in m."""

    time: Floats
    recorded: Floats
    simulated: Floats

    @property
    def errors(self) -> Floats:
        return np.asarray(np.linalg.norm((self.recorded - self.simulated)[:, :2], axis=1))

    @property
    def error(self) -> float:
        return float(np.sqrt(np.mean(self.errors**2)))
