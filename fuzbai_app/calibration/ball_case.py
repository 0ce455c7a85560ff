"""A roll, a bounce or a figure contact, compared with the twin."""

import numpy as np

from fuzbai_app.calibration.cases import Case, Comparison
from fuzbai_app.calibration.segments import FEWEST, BallSurvey, Kind, Segment
from fuzbai_app.calibration.track import Samples
from fuzbai_app.calibration.track_features import fit_lines, rough_velocity
from fuzbai_app.calibration.twin import SteadyRod, Twin
from fuzbai_app.table.angles import wrap_angle
from fuzbai_app.table.frames import Floats
from fuzbai_app.table.params import Params

ROLL_KEYS = ("floor.rolling_deceleration", "floor.drag", "table.tilt_x", "table.tilt_y", "floor.friction")
_WALL_KEYS = ("wall.restitution", "wall.friction", "floor.friction")
_ROLLING = 0.8  # m/s², more than a rolling ball loses on any table that we know of
_FIGURE_KEYS = ("figure.restitution",)


class BallCase(Case):
    """The state is x, y, vx, vy and the slip along x and y. A contact adds the spin about z, and two more numbers:
    the rod's position and angle, or how far the walls are from where the recording has them."""

    def __init__(self, segment: Segment, source: int, survey: BallSurvey) -> None:
        ball = self.ball = survey.ball.between(segment.start, segment.end)
        self.table, self.segment, self.source = survey.table, segment, source
        self.time, self._slide_speed = ball.time - ball.time[0], 0.0
        self._measured = bool(np.isfinite(ball.velocity).all())
        speed = np.hypot(*rough_velocity(ball).T)
        self._weigh(survey, speed)
        guess, steps, leeway = self._start(), [2e-4, 2e-4, 2e-3, 2e-3, 0.02, 0.02], [0.05, 0.05, 1, 1, 1, 1]
        if segment.kind is Kind.ROLL and not (self._measured or any(guess[4:])):
            # With places alone, a free slip would explain any bend of a plain roll as a slide on ice.
            guess, steps, leeway = guess[:4], steps[:4], leeway[:4]
        if segment.kind is not Kind.ROLL:  # Bullet's contacts come in whole steps, so small changes tell nothing
            steps = [2e-3, 2e-3, 0.02, 0.02, 0.15, 0.15, 8.0]
            guess, leeway = [*guess, 0.0], [*leeway[:4], 0.1 + speed[0] / 3, 0.1 + speed[0] / 3, 25.0]
        if segment.kind is Kind.CONTACT:
            guess, steps, leeway = guess + self._rod(survey), [*steps, 0.005, 0.02], [*leeway, 0.01, 0.01]
        elif segment.kind is Kind.BOUNCE and not self.table.has_rods:
            guess, steps, leeway = [*guess, 0.0, 0.0], [*steps, 2e-3, 2e-3], [*leeway, 0.015, 0.015]
        self.guess, self.steps, self.leeway = np.array(guess), np.array(steps), np.array(leeway, float)

    def _weigh(self, survey: BallSurvey, speed: Floats) -> None:
        ball, moment = self.ball, self.segment.moment
        place, velocity = survey.noise.of_places(ball, speed), survey.noise.velocity * ball.spread
        if np.isfinite(moment):
            clearance = np.array([self.table.clearance(x, y) for x, y in ball.place.tolist()])
            knocked = np.maximum.accumulate(clearance < 0) | (ball.time > moment - 0.015)
            place, velocity = (
                np.hypot(place, knocked * 0.0015 * speed[0]),
                np.hypot(velocity, knocked * 0.03 * speed[0]),
            )
            velocity[np.abs(ball.time - moment) < 0.015] = np.inf
            if not self.table.ramps:
                place[clearance < 0.004] *= 10  # a picture cut at the wall misplaces the ball
        self._sigma = np.column_stack([place, place, velocity, velocity])[:, : 4 if self._measured else 2]

    def _start(self) -> list[float]:
        """A ball that changes speed quickly at first is sliding, and loses 2/7 of its slip from its velocity."""
        ball = self.ball[self.ball.time < self.segment.moment - 0.015]
        ball = ball if len(ball) > 1 else self.ball[:2]
        middle, place, velocity = fit_lines(ball.time[:6], ball.place[:6].T)
        if not self._measured:
            return [*(place - velocity * (middle - ball.time[0])).tolist(), *velocity.tolist(), *self._slip(ball)]
        flat = ball[np.minimum.accumulate([self.table.clearance(x, y) > 0 for x, y in ball.place.tolist()])]
        slip = np.zeros(2)
        if len(flat) > 2:
            early = min(len(flat) - 1, 4)
            if np.hypot(*(flat.velocity[0] - flat.velocity[early])) > 0.01 * early:
                slip = 3.5 * (flat.velocity[0] - flat.velocity[min(len(flat) - 1, 25)])
        return [*ball.place[0].tolist(), *ball.velocity[0].tolist(), *slip.tolist()]

    def _slip(self, ball: Samples) -> list[float]:
        """From places alone: only an acceleration that rolling can't account for shows one."""
        early = ball[ball.time < ball.time[0] + 0.3]
        if len(early) < FEWEST:
            return [0.0, 0.0]
        time = early.time - early.time[0]
        acceleration = 2 * np.polyfit(time, early.place, 2)[0]
        doubt = 27 * float(np.median(self._sigma)) / (time[-1] ** 2 * np.sqrt(len(time)))
        slides = np.hypot(*acceleration) > _ROLLING + 2 * doubt
        return [float(part) for part in -3.5 * acceleration * time[-1] * slides]

    def _rod(self, survey: BallSurvey) -> list[float]:
        track, rod, moment = survey.track, self.segment.rod, self.segment.moment
        rows = self.ball.row[np.abs(self.ball.time - moment) < 0.035]
        self._slide_speed, position = np.polyfit(track.time[rows] - self.ball.time[0], track.position[rows, rod], 1)
        return [float(position), wrap_angle(float(np.median(track.angle[rows, rod])))]

    def keys(self) -> tuple[str, ...]:
        if self.segment.kind is Kind.BOUNCE:
            return (*_WALL_KEYS, "floor.restitution") if self.table.ramps else _WALL_KEYS
        return ROLL_KEYS[: 4 + (len(self.guess) > 4)] if self.segment.kind is Kind.ROLL else _FIGURE_KEYS

    def _run(self, twin: Twin, params: Params, state: Floats) -> Floats:
        """As the cameras would report it: x, y, vx, vy, and then the height."""
        start, rod, shift = [*state.tolist(), 0.0, 0.0, 0.0][:7], None, np.zeros(2)
        if self.segment.kind is Kind.CONTACT:
            rod = SteadyRod(self.segment.rod, float(state[7]), float(self._slide_speed), float(state[8]))
        elif len(state) > 7:
            shift = state[7:]
            start[:2] = (state[:2] - shift).tolist()
        path = twin.run(params, self.table, start, self.time, rod)
        place, velocity, z = path[:, :2] + shift, path[:, 3:5], path[:, 2:3]
        if self.segment.kind is not Kind.ROLL and np.isfinite(self.ball.eye).all():
            depth = self.table.camera_height - z
            scale = (self.table.camera_height - self.table.ball_radius) / depth
            out = place - np.column_stack([self.ball.eye, np.full(len(z), self.table.middle)])
            place, velocity = place + out * (scale - 1), (velocity + out * path[:, 5:] / depth) * scale
        return np.hstack([place, velocity, z])

    def misfit(self, twin: Twin, params: Params, state: Floats) -> Floats:
        seen = np.hstack([self.ball.place, self.ball.velocity]) if self._measured else self.ball.place
        return np.asarray((self._run(twin, params, state)[:, : seen.shape[1]] - seen) / self._sigma).ravel()

    def compare(self, twin: Twin, params: Params, state: Floats) -> Comparison:
        recorded = np.column_stack([self.ball.place, np.full(len(self.time), self.table.ball_radius)])
        return Comparison(self.ball.time, recorded, self._run(twin, params, state)[:, [0, 1, 4]])
