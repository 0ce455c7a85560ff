"""A roll or a bounce, compared with the twin."""

from typing import TYPE_CHECKING

import numpy as np

from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case, CaseComparison
from fuzbai_app.calibration.cases.perspective import seen_from
from fuzbai_app.calibration.segments.bounces import CONTACT_MARGIN, Bounce
from fuzbai_app.calibration.segments.rolls import BallSurvey, Kind, Segment
from fuzbai_app.calibration.segments.track import Samples, rows_between
from fuzbai_app.calibration.segments.track_features import fit_lines
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.physics.runs import SLIP_X, SPIN, SPIN_TIME, START_SIZE, VX, X
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.recording.log import Column

if TYPE_CHECKING:
    from fuzbai_app.calibration.cases.batch_twin import BatchTwin

PLACE, VELOCITY, SLIP = slice(X, X + 2), slice(VX, VX + 2), slice(SLIP_X, SLIP_X + 2)
WALL_GAP, LEAN, _SIZE = START_SIZE, slice(START_SIZE + 1, START_SIZE + 3), START_SIZE + 3
ROLL_KEYS = ("floor.rolling_deceleration", "floor.drag", "table.tilt_x", "table.tilt_y")
_WALL_KEYS = ("wall.restitution", "wall.friction", "floor.friction")
_ROLLING = 0.8  # m/s², more than a rolling ball loses on any table that we know of
_CAMERA_HEIGHT = 1.5  # m, a guess
_KICKED = 1.2  # m/s, above which a ball is taken to have been kicked
_FEWEST_FOR_BEND = 6  # frames, to measure an acceleration from positions
_SPIN_LASTS = 0.3  # s after a kick


class BallCase(Case):
    """The state is a run's start (`runs.py`), then how far inside the table's wall the recording has it, and last
    how far a ball seems to move for each metre that it rises, where the camera's place is unknown."""

    def __init__(self, segment: Segment, source: int, survey: BallSurvey, bounce: Bounce | None = None) -> None:
        rows = rows_between(survey.ball.time, segment.start, segment.end)
        ball = self.ball = survey.ball[rows]
        self.table, self.segment, self.source, self.bounce = survey.table, segment, source, bounce
        self.time, self.measured = ball.time - ball.time[0], survey.measured
        self.slides = False
        self._camera_known = bool(np.isfinite(ball.camera_x).all())
        self.inward = bounce.wall.inward if bounce else np.zeros(2)
        # The frames before the ball meets a ramp or a wall.
        free = survey.flat[rows] & survey.apart[rows] & (ball.time < segment.moment - CONTACT_MARGIN)
        self.free = len(ball) if segment.kind is Kind.ROLL else max(2, int(np.argmin(np.r_[free, False])))
        self.speed = float(np.median(survey.speed[rows][: self.free]))
        self._weigh(survey, survey.velocity[rows])
        self.guess, self.steps, self.prior_sigma = np.zeros(_SIZE), np.zeros(_SIZE), np.ones(_SIZE)
        self._guess_start(survey.noise.velocity)
        if segment.kind is Kind.ROLL:
            self._allow_roll()
        else:
            self._allow_bounce()

    def _allow(self, part: int | slice, step: float, prior_sigma: float) -> None:
        self.steps[part], self.prior_sigma[part] = step, prior_sigma

    def _allow_roll(self) -> None:
        self.keys = ROLL_KEYS
        self._allow(PLACE, 2e-4, 0.05)
        self._allow(VELOCITY, 2e-3, 1.0)
        # Places alone hide a brief slide, and a small slip would not show how a larger one bends the path.
        self._allow(SLIP, 0.02 if self.measured else 0.3, 1.0 if self.guess[SLIP].any() else 0.1 + 2 * self.speed)
        if self.guess[SLIP].any():  # or any bend of a plain roll could be a slide on ice
            self.keys += ("floor.friction",)

    def _allow_bounce(self) -> None:
        """Contacts come in whole steps of the engine, so small changes tell nothing."""
        self._allow(PLACE, 2e-3, 0.05)
        self._allow(VELOCITY, 0.02, 1.0)
        self.slides = self._may_slide()
        if self.slides:  # the frames show only the least that its slip can be, and a kicked ball's is its speed
            seen, velocity = self.guess[SLIP], self.guess[VELOCITY]
            least, way = float(np.hypot(*seen)), seen if seen.any() else velocity
            self.guess[SLIP] = way / np.hypot(*way) * (least + max(least, self.speed)) / 2
        if self.measured or self.guess[SLIP].any():
            self._allow(SLIP, 0.1, 0.1 + self.speed / 3)
        self.guess[SPIN_TIME] = alone = self.time[self.free - 1]
        self._allow(SPIN, 8.0, 10.0 + 25.0 * self.speed * np.exp(-alone / _SPIN_LASTS))
        self.keys = (*_WALL_KEYS, "floor.restitution") if self.table.ramps else _WALL_KEYS
        self._allow(WALL_GAP, 2e-3, 0.002 if self.measured else 0.005)
        if self.table.ramps and not self._camera_known:
            outward = self.ball.place[self.free - 1] - (self.table.length / 2, self.table.middle)
            self.guess[LEAN] = outward / _CAMERA_HEIGHT
            self._allow(LEAN, 0.1, 0.4)

    def _weigh(self, survey: BallSurvey, velocity: Floats) -> None:
        """Uneven timing shows only along the path, so places are compared along it and across."""
        ball, noise, moment, speed = self.ball, survey.noise, self.segment.moment, np.hypot(*velocity.T)
        self._heading = np.where(speed[:, None] > 0, velocity / (speed[:, None] + 1e-12), (1.0, 0.0))
        along, across = noise.of_places(ball, speed), noise.place * ball.spread
        quick = np.hypot(noise.velocity * ball.spread, noise.timing * _ROLLING)
        if np.isfinite(moment):
            knocked = np.arange(len(ball)) >= self.free
            along, across = (np.hypot(sigma, knocked * 0.001 * self.speed) for sigma in (along, across))
            quick = np.hypot(quick, knocked * 0.015 * self.speed)
            close = np.abs(ball.time - moment) < 0.012 + noise.timing
            quick[close], across[close] = np.inf, along[close]
            if self.bounce and not self.table.ramps:
                cut = self.bounce.wall.distance(self.table, ball.place) < self.table.ball_radius + 0.002
                along[cut], across[cut] = 5 * along[cut], 5 * along[cut]  # a picture cut at the wall misplaces the ball
        self._sigma = np.column_stack([along, across, quick, quick])

    def _guess_start(self, noise: float) -> None:
        """A ball that changes speed quickly at first is sliding, and loses 2/7 of its slip from its velocity."""
        ball = self.ball[: self.free]
        if not self.measured:
            middle, place, velocity = fit_lines(ball.time[:6], ball.place[:6].T)
            self.guess[PLACE], self.guess[VELOCITY] = place - velocity * (middle - ball.time[0]), velocity
            self.guess[SLIP] = self._slip(ball)
            return
        self.guess[PLACE], self.guess[VELOCITY] = ball.place[0], ball.velocity[0]
        early, late = (min(len(ball) - 1, int(np.searchsorted(self.time, after))) for after in (0.05, 0.25))
        uncertainty = 3 * noise * np.hypot(ball.spread[0], ball.spread[early])
        if np.hypot(*(ball.velocity[0] - ball.velocity[early])) > _ROLLING * self.time[early] + uncertainty:
            self.guess[SLIP] = 3.5 * (ball.velocity[0] - ball.velocity[late])

    def _acceleration(self, ball: Samples) -> tuple[Floats, float]:
        """Estimates the acceleration and its standard deviation from positions alone."""
        time = ball.time - ball.time[0]
        if len(ball) < _FEWEST_FOR_BEND:
            return np.zeros(2), np.inf
        uncertainty = 27 * float(np.median(self._sigma[: self.free, 0])) / (time[-1] ** 2 * np.sqrt(len(time)))
        return 2 * np.polyfit(time, ball.place, 2)[0], uncertainty

    def _slip(self, ball: Samples) -> Floats:
        """A slip shows only as an acceleration that rolling can't account for."""
        early = ball[ball.time < ball.time[0] + 0.3]
        acceleration, uncertainty = self._acceleration(early)
        slides = np.hypot(*acceleration) > _ROLLING + 2 * uncertainty
        return np.asarray(-3.5 * acceleration * np.ptp(early.time) if slides else np.zeros(2))

    def _may_slide(self) -> bool:
        """Returns whether the ball still slides at the contact. If the frames can't tell, a fast ball does."""
        ball = self.ball[: self.free]
        if self.measured:
            return bool(np.hypot(*fit_lines(ball.time[-5:], ball.velocity[-5:].T)[2]) > _ROLLING)
        acceleration, uncertainty = self._acceleration(ball)
        return bool(self.speed > _KICKED and np.hypot(*acceleration) + 2 * uncertainty > 2 * _ROLLING)

    def start(self, states: Floats) -> Floats:
        """Returns the start as the twin needs it, whose walls are where the table has them."""
        starts = states[..., :START_SIZE].copy()
        starts[..., PLACE] -= states[..., WALL_GAP, None] * self.inward
        return starts

    def as_seen(self, paths: Floats, states: Floats, rows: slice = slice(None)) -> tuple[Floats, Floats]:
        """Returns the places and velocities that the recording would have for the twin's paths."""
        shift = states[..., None, WALL_GAP, None] * self.inward
        place, velocity = paths[..., :2] + shift, paths[..., 3:5]
        if self.segment.kind is Kind.ROLL:
            return place, velocity
        if not self._camera_known:
            return place + states[..., None, LEAN] * (paths[..., 2:3] - self.table.ball_radius), velocity
        place, velocity = seen_from(self.table, self.ball.camera_x[rows], paths)
        return place + shift, velocity

    def residuals(self, twin: "BatchTwin", sets: Column, states: Floats) -> Floats:
        place, velocity = self.as_seen(twin.run_balls(sets, self.start(states), self.segment.rod, self.time), states)
        dx, dy = place[..., 0] - self.ball.place[:, 0], place[..., 1] - self.ball.place[:, 1]
        (cos, sin), sigma = self._heading.T, self._sigma
        parts = [(dx * cos + dy * sin) / sigma[:, 0], (dy * cos - dx * sin) / sigma[:, 1]]
        if self.measured:
            parts += [(velocity[..., axis] - self.ball.velocity[:, axis]) / sigma[:, 2 + axis] for axis in (0, 1)]
        return np.hstack(parts)

    def compare(self, twin: BulletTwin, params: Params, state: Floats) -> CaseComparison:
        path = twin.run(params, self.table, self.start(state), self.time, self.segment.rod)
        recorded = np.column_stack([self.ball.place, np.full(len(self.time), self.table.ball_radius)])
        return CaseComparison(self.ball.time, recorded, np.column_stack([self.as_seen(path, state)[0], path[:, 2]]))
