"""Where in a track the ball was left alone, and the free rolls there. No parameter has a say in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

import numpy as np

from fuzbai_app.analysis.runs import true_runs
from fuzbai_app.calibration.segments import track_features
from fuzbai_app.calibration.segments.track import MeasuredTrack
from fuzbai_app.core.table.frames import Floats

MOVING = 0.03  # m/s
FEWEST = 8  # samples
SHORTEST_ROLL, LONGEST_ROLL = 0.2, 1.5  # s
FASTEST = 3.5  # m/s; a faster ball hops
_WALL_BAND = 0.008  # m; nearer a wall than this, a cut picture misplaces the ball
_CLOSE = 0.003  # m from a figure
_RAMP_BAND = 0.002  # m; nearer a ramp than this, the ball may be on it
_LEAST_LIFT, _LIFT_DEVIATIONS = 0.003, 6  # m of parallax plus standard deviations, above which the ball is in the air
_LONGEST_COUNTED = 0.05  # s that one step between frames adds to the time in motion
_CUBIC_FROM = 0.7  # s; a shorter roll must fit a parabola
_MOST_MEAN_SQUARE, _WORST_RESIDUAL = 2.0, 4.5  # of a smooth roll's residuals, in variances and standard deviations


class Kind(StrEnum):
    ROLL = "roll"
    BOUNCE = "bounce"
    CONTACT = "figure"
    KICK = "kick"
    SLIDE = "rod slide"
    TURN = "rod turn"

    @property
    def noun(self) -> str:
        return "figure contact" if self is Kind.CONTACT else self.value


@dataclass(frozen=True)
class Segment:
    kind: Kind
    start: float
    end: float
    moment: float = np.inf  # of the bounce or contact
    rod: int = -1


class BallSurvey:
    def __init__(self, track: MeasuredTrack) -> None:
        self.track, self.ball, self.table = track, track.ball, track.log.table
        self.velocity = track_features.rough_velocity(self.ball)
        self.speed = np.hypot(*self.velocity.T)
        self.noise = track_features.measure_noise(self.ball, self.velocity)
        self.measured = bool(np.isfinite(self.ball.velocity).all())
        self._breaks = track_features.find_breaks(self.ball, self.velocity, self.noise)
        self.apart = track_features.figure_gaps(track, self.velocity) > _CLOSE
        clearance = np.array([self.table.clearance(x, y) for x, y in self.ball.place.tolist()])
        parallax = self.ball.parallax[np.isfinite(self.ball.parallax)]
        lift = self.ball.parallax - (np.median(parallax) if len(parallax) else 0.0)
        grounded = ~(lift > _LEAST_LIFT + _LIFT_DEVIATIONS * self.noise.place * self.ball.spread)
        self.flat = (clearance > (_RAMP_BAND if self.table.ramps else _WALL_BAND)) & grounded

    @property
    def moving_seconds(self) -> float:
        return float(np.diff(self.ball.time).clip(max=_LONGEST_COUNTED)[self.speed[1:] > MOVING].sum())

    def segment(self, kind: Kind, first: int, last: int, moment: float = np.inf, rod: int = -1) -> Segment:
        return Segment(kind, float(self.ball.time[first]), float(self.ball.time[last]), float(moment), rod)

    def rolls(self) -> Iterator[Segment]:
        time = self.ball.time
        sigma = self.noise.of_places(self.ball, self.speed)
        for a, b in true_runs(self.flat & self.apart & (self.speed > MOVING) & (self.speed < FASTEST), self._breaks):
            pieces = int((time[b - 1] - time[a]) / LONGEST_ROLL) + 1
            for first, stop in pairwise(np.linspace(a, b, pieces + 1).astype(int).tolist()):
                for start, end in self._smooth_parts(first, stop, sigma):
                    yield self.segment(Kind.ROLL, start, end - 1)

    def _smooth_parts(self, a: int, b: int, sigma: Floats) -> Iterator[tuple[int, int]]:
        """Places alone hide small knocks from the search for breaks, so such a stretch must also fit a cubic."""
        time = self.ball.time[a:b]
        if b - a < FEWEST or time[-1] - time[0] < SHORTEST_ROLL:
            return
        seconds = time[-1] - time[0]
        powers = np.vander(2 * (time - time[0]) / seconds - 1, 4 if seconds > _CUBIC_FROM else 3)
        powers, place = powers / sigma[a:b, None], (self.ball.place[a:b] - self.ball.place[a]) / sigma[a:b, None]
        off = place - powers @ np.linalg.lstsq(powers, place, rcond=None)[0]
        if self.measured or (np.mean(off**2) < _MOST_MEAN_SQUARE and np.abs(off).max() < _WORST_RESIDUAL):
            yield a, b
        else:
            cut = a + _best_cut(powers[:, -3:], place)
            yield from self._smooth_parts(a, cut, sigma)
            yield from self._smooth_parts(cut, b, sigma)

    def reach(self, at: int, way: int, seconds: float, excused: int) -> int:
        """Returns the last sample that way before anything else happens. Ramps jolt, so breaks on them don't count."""
        time, end = self.ball.time, at
        while 0 <= (ahead := end + way) < len(time) and abs(time[ahead] - time[at]) <= seconds:
            pardon = abs(ahead - at) <= excused or (self.table.ramps and not (self.flat[ahead] and self.flat[end]))
            touched = not self.apart[ahead] and (self.table.ramps or abs(ahead - at) > excused)
            if (
                touched
                or abs(time[ahead] - time[end]) > track_features.LONGEST_STEP
                or (self._breaks[max(ahead, end)] and not pardon)
            ):
                break
            end = ahead
        return end


def _best_cut(powers: Floats, place: Floats) -> int:
    """Returns the sample at which two parabolas, one to each side, fit best."""

    def explained(basis: Floats, values: Floats) -> Floats:
        gram = np.cumsum(basis[:, :, None] * basis[:, None], axis=0)
        moments = np.cumsum(basis[:, :, None] * values[:, None], axis=0)
        ridge = 1e-11 * gram[:, 2:, 2:] * np.eye(3)
        return np.asarray((np.linalg.solve(gram + ridge, moments) * moments).sum(axis=(1, 2)))

    return 1 + int(np.argmax(explained(powers, place)[:-1] + explained(powers[::-1], place[::-1])[-2::-1]))
