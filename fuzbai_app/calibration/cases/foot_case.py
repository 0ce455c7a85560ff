"""A kick, a block or a trap, forecast by the twin from what came before it."""

import math

import numpy as np

from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case, CaseComparison
from fuzbai_app.calibration.cases.perspective import seen_from
from fuzbai_app.calibration.segments.contacts import FootTouch
from fuzbai_app.calibration.segments.rolls import BallSurvey
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.physics import runs
from fuzbai_app.core.table.frames import TICK, Floats

FOOT_KEYS = ("figure.restitution", "figure.friction")
_LEAD = 0.02  # s before the touch at which a run starts, at least
_CLEAR = 0.02  # s after it, by which the twin's ball has left the foot too


class FootCase(Case):
    """The state is a run's start (`runs.py`). It is never fitted, since it could then explain any outcome."""

    def __init__(self, touch: FootTouch, source: int, survey: BallSurvey) -> None:
        self.segment, self.source, self.table, self.keys = touch.segment, source, survey.table, FOOT_KEYS
        self.arriving, self.leaving = touch.before.velocity, touch.after.velocity
        moment, swing = touch.segment.moment, touch.swing
        # A run covers two frames at least, and a swing can begin only with one of its ticks.
        latest = min(moment - _LEAD, survey.ball.between(touch.segment.start, touch.segment.end).time[-2])
        self._began = swing.start + TICK * math.floor((latest - swing.start) / TICK)
        self.guess, self.steps, self.prior_sigma = (np.zeros(runs.START_SIZE) for _ in range(3))
        self._lay_out(touch)
        self.ball = ball = survey.ball.between(self._began, touch.segment.end)
        self.time = ball.time - self._began
        measured = max(touch.after.time, moment + _CLEAR) - self._began
        self.checks = np.array([measured, max(measured, self.time[-1])])  # when velocity and place are compared
        self.end = ball.place[-1] + self.leaving * (self.checks[1] - self.time[-1])
        # Off the foot as off a mirror.
        self.naive_end = touch.before.at(moment) + self.arriving * (-1, 1) * (self._began + self.checks[1] - moment)

    def _lay_out(self, touch: FootTouch) -> None:
        start, swing, began = self.guess, touch.swing, self._began
        start[[runs.X, runs.Y]], start[[runs.VX, runs.VY]] = touch.before.at(began), self.arriving
        start[[runs.SLIP_X, runs.SLIP_Y]] = touch.slip
        start[runs.POSITION] = touch.position - touch.sliding * (touch.segment.moment - began)
        start[runs.SLIDING], start[[runs.ANGLE, runs.TURNING]] = touch.sliding, swing.at(began)
        start[runs.SWING_TIME], start[runs.SWING_TARGET] = max(0.0, swing.start - began), swing.target
        start[runs.SWING_SPEED], start[runs.SWING_ACCELERATION] = swing.top_speed, swing.acceleration

    def outcome(self, paths: Floats) -> tuple[Floats, Floats]:
        """Returns the velocity and the last place that would be recorded, for the twin's paths at the `checks`."""
        place, velocity = paths[..., :2], paths[..., 3:5]
        if np.isfinite(self.ball.camera_x[-1]):
            place, velocity = seen_from(self.table, self.ball.camera_x[[-1, -1]], paths)
        return velocity[..., 0, :], place[..., 1, :]

    def forecast(self, twin: BulletTwin, params: Params) -> tuple[Floats, Floats]:
        return self.outcome(twin.run(params, self.table, self.guess, self.checks, self.segment.rod))

    def compare(self, twin: BulletTwin, params: Params, state: Floats) -> CaseComparison:
        path = twin.run(params, self.table, state, self.time, self.segment.rod)
        recorded = np.column_stack([self.ball.place, np.full(len(self.time), self.table.ball_radius)])
        return CaseComparison(self.ball.time, recorded, path[:, :3])
