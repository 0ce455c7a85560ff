"""What a track shows with no model of the ball: its noise, its breaks, and when a figure was near."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fuzbai_app.calibration.segments.track import MeasuredTrack, Samples
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import TICK, Floats
from fuzbai_app.recording.log import Column

SIDE = 4  # samples to either side of a step that are compared
LONGEST_STEP = 0.055  # s between two frames; a longer step is a gap
SLIDING = 5.0  # m/s², more than the floor ever does to a ball
WORST_TIMING = 0.006  # s
_SIGNIFICANT = 4.5  # standard deviations
_OUTLIER = 3.5  # standard deviations
_GAP = 1.5  # usual steps between two frames, above which one is missing
_LEAST_PLACE_NOISE, _LEAST_VELOCITY_NOISE = 1e-4, 1e-3  # m and m/s
_HAS_HEADING = 0.04  # m/s, above which the ball's direction is known
_TIMING_SPEEDS, _FEWEST_FOR_TIMING = (0.3, 1.5), 30  # m/s between which uneven timing shows, and samples needed
_JUMP_NOISE, _TURN_NOISE = 1.45, 2.5  # times one position's noise, in the two comparisons of fitted lines
_NEAR_ROD = 0.1  # m, beyond which no figure reaches the ball
_ANGLE_NOISE = 0.05  # rad over two frames


@dataclass(frozen=True)
class Noise:
    """Each value is a standard deviation, in m, m/s or s."""

    place: float
    velocity: float
    timing: float

    def of_places(self, ball: Samples, speed: Floats) -> Floats:
        return np.hypot(self.place * ball.spread, self.timing * speed)


def robust_deviation(values: Floats) -> float:
    """Returns the deviation about zero by sigma clipping. Unlike a median, this also works for whole pixels."""
    values = np.abs(values[np.isfinite(values)])
    if not len(values):
        return 0.0
    deviation = float(np.percentile(values, 68))
    for _ in range(4):
        deviation = float(np.sqrt(np.mean(values[values <= _OUTLIER * deviation + 1e-12] ** 2)))
    return deviation


def fit_lines(time: Floats, place: Floats) -> tuple[Floats, Floats, Floats]:
    """Fits a line to each window of (…, k) times and (…, 2, k) places. Returns its middle time, place and velocity."""
    middle = time.mean(axis=-1)
    lever = (time - middle[..., None])[..., None, :]
    return middle, place.mean(axis=-1), (place * lever).sum(axis=-1) / (lever * lever).sum(axis=-1)


def _lines(ball: Samples, count: int) -> tuple[Floats, Floats, Floats]:
    return fit_lines(sliding_window_view(ball.time, count), sliding_window_view(ball.place, count, axis=0))


def rough_velocity(ball: Samples) -> Floats:
    if np.isfinite(ball.velocity).all():
        return ball.velocity
    half = min(4, (len(ball) - 1) // 2)
    return np.pad(_lines(ball, 2 * half + 1)[2], ((half, half), (0, 0)), "edge")


def measure_noise(ball: Samples, velocity: Floats) -> Noise:
    """Uses each sample's distance from the line between its neighbours. Uneven timing shows only along the path."""
    before, after = np.diff(ball.time)[:-1], np.diff(ball.time)[1:]
    share = (before / (before + after))[:, None]
    gain = np.sqrt(1 + share**2 + (1 - share) ** 2) * ball.spread[1:-1, None]
    off, jitter = ((v[1:-1] - v[:-2] * (1 - share) - v[2:] * share) / gain for v in (ball.place, ball.velocity))
    (vx, vy), speed = velocity[1:-1].T, np.hypot(*velocity[1:-1].T) + 1e-9
    along, across = (off[:, 0] * vx + off[:, 1] * vy) / speed, (off[:, 1] * vx - off[:, 0] * vy) / speed
    place = max(_LEAST_PLACE_NOISE, robust_deviation(across[speed > _HAS_HEADING]))
    fast = (speed > _TIMING_SPEEDS[0]) & (speed < _TIMING_SPEEDS[1])
    excess = robust_deviation(along[fast]) ** 2 - robust_deviation(across[fast]) ** 2
    timing = np.sqrt(excess) / np.median(speed[fast]) if fast.sum() > _FEWEST_FOR_TIMING and excess > 0 else 0.0
    return Noise(place, max(_LEAST_VELOCITY_NOISE, robust_deviation(jitter)), min(WORST_TIMING, float(timing)))


def find_breaks(ball: Samples, velocity: Floats, noise: Noise) -> Column:
    """Marks each sample that a gap, a touch or a silently dropped frame separates from the one before."""
    steps, sigma = np.diff(ball.time), noise.of_places(ball, np.hypot(*velocity.T))
    broken = steps > max(LONGEST_STEP, _GAP * float(np.median(steps)))
    if np.isfinite(ball.velocity).all():
        both, longest = np.hypot(ball.spread[1:], ball.spread[:-1]), steps + 2 * noise.timing
        broken |= np.hypot(*np.diff(velocity, axis=0).T) > SLIDING * longest + _SIGNIFICANT * noise.velocity * both
        slip = np.diff(ball.place, axis=0) - steps[:, None] * (velocity[1:] + velocity[:-1]) / 2
        broken |= np.hypot(*slip.T) > _SIGNIFICANT * np.hypot(sigma[1:], sigma[:-1])
    elif len(ball) > 2 * SIDE:
        broken[SIDE - 1 : 1 - SIDE] |= _kinks(ball, sigma)
    return np.concatenate([[True], broken])


def _kinks(ball: Samples, sigma: Floats) -> Column:
    """Marks where the lines through the samples before and after disagree most, in position or in velocity."""
    middle, place, velocity = _lines(ball, SIDE)
    apart, sigma = middle[SIDE:] - middle[:-SIDE], sigma[SIDE : 1 - SIDE]
    jump = place[SIDE:] - place[:-SIDE] - apart[:, None] * (velocity[SIDE:] + velocity[:-SIDE]) / 2
    turn = np.hypot(*(velocity[SIDE:] - velocity[:-SIDE]).T) - SLIDING / 2 * apart
    score = np.maximum(np.hypot(*jump.T) / (_JUMP_NOISE * sigma), turn * apart / (_TURN_NOISE * sigma))
    peak = sliding_window_view(np.pad(score, 2), 5).max(axis=1)
    return np.asarray((score > _SIGNIFICANT) & (score >= peak))


def figure_gaps(track: MeasuredTrack, velocity: Floats) -> Floats:
    """Returns how near a figure may have come around each sample. It is infinite where no rods were recorded."""
    ball, table = track.ball, track.log.table
    gaps = np.full(len(ball), np.inf)
    for rod in table.rods:
        near = np.flatnonzero(np.abs(ball.place[:, 0] - rod.x) < _NEAR_ROD)
        rows, (x, y) = ball.row[near], ball.place[near].T
        angle, position = track.angle[rows, rod.index], track.position[rows, rod.index]
        turned = (
            track.angle[np.minimum(rows + 1, len(track.time) - 1), rod.index]
            - track.angle[np.maximum(rows - 1, 0), rod.index]
        )
        swung = np.maximum(0.0, np.abs(wrap_angle(turned)) - _ANGLE_NOISE) * table.figure.toe / 2
        below, sin, cos = table.rod_height - table.ball_radius, np.sin(angle), np.cos(angle)
        down, across = below * cos - (x - rod.x) * sin, (x - rod.x) * cos + below * sin
        across = np.hypot(down - down.clip(0, table.figure.toe), across) - table.figure.foot_depth / 2 - swung
        figures = rod.first + position[:, None] * rod.travel + np.arange(rod.figures) * rod.spacing
        along = np.abs(y[:, None] - figures).min(axis=1) - table.figure.foot_width / 2
        gaps[near] = np.fmin(gaps[near], np.hypot(across.clip(0), along.clip(0)) - table.ball_radius)
    return np.asarray(gaps - np.hypot(*velocity.T) * max(TICK, track.step) / 2)
