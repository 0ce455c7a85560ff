"""How the cameras' frames jitter, how many are lost, and by how much the two cameras disagree."""

import math
from collections.abc import Sequence

import numpy as np

from fuzbai_app.calibration.segments.rolls import BallSurvey, Segment
from fuzbai_app.calibration.segments.track import MeasuredTrack, rows_between, visibility
from fuzbai_app.calibration.segments.track_features import WORST_TIMING
from fuzbai_app.core.table.frames import TICK, Floats

FAULT_KEYS = JITTER, DROPPED, OFFSET_X, OFFSET_Y = tuple(
    f"cameras.{name}" for name in ("jitter", "dropped", "offset_x", "offset_y")
)
# For each key, rows of two numbers. The sum of the first over that of the second is the value, or the jitter's square.
FaultSamples = dict[str, Floats]
_NONE = np.empty((0, 2))
_CLEAR = 0.8  # of the ball in view
_BRISK = 0.25, 1.5  # m/s between which a late frame shows in a rolling ball's place
_LONGEST_LOSS = 6  # frames in a row; a longer gap is a pause in the recording
_EVEN, _EVEN_SHARE = 0.15, 0.9  # of a frame's time, and the share of steps that are so close to a whole number of them
_FEWEST = 100  # samples
_BLOCKS, _T_95 = 20, 2.1  # into which they are split, and Student's t for a 95% interval from that many


def _jitter(survey: BallSurvey, rolls: Sequence[slice]) -> Floats:
    """A late frame misplaces the ball along its path, and noise does so as much across it."""
    samples = [_NONE]
    if survey.track.on_arrival or survey.noise.timing >= WORST_TIMING:  # the recorder's own, or rolls broken by it
        return _NONE
    for rows in rolls:
        time, place, speed = survey.ball.time[rows], survey.ball.place[rows] @ (1, 1j), survey.speed[rows][1:-1]
        share = np.diff(time)[:-1] / (time[2:] - time[:-2])
        off = (place[1:-1] - place[:-2] * (1 - share) - place[2:] * share) / np.sqrt(1 + share**2 + (1 - share) ** 2)
        off *= np.exp(-1j * np.angle(survey.velocity[rows][1:-1] @ (1, 1j)))
        pairs = np.column_stack([3 * (off.real**2 - off.imag**2), speed**2]) / survey.ball.spread[rows][1:-1, None] ** 2
        samples.append(pairs[(speed > _BRISK[0]) & (speed < _BRISK[1])])
    return np.vstack(samples)


def _dropped(track: MeasuredTrack) -> Floats:
    """A frame is lost if it repeats the last, or is missing. A recorder that polls unevenly hides both."""
    time, repeats = track.arrivals
    steps = np.diff(time)
    usual = float(np.median(steps)) if len(steps) else 0.0
    if usual <= 0 or track.log.header.given_rate:  # times that were made from a rate show no gaps
        return _NONE
    frames = np.round(steps / usual)
    if np.mean(np.abs(steps / usual - frames) < _EVEN) < _EVEN_SHARE or usual < TICK * (1 - _EVEN):
        return _NONE
    if track.log.cameras is not None and usual > TICK * (1 + _EVEN):  # it skipped frames that may have been lost
        return _NONE
    return np.column_stack([frames - 1 + repeats[1:], frames])[(frames > 0) & (frames <= _LONGEST_LOSS)]


def _offsets(survey: BallSurvey, rolls: Sequence[slice]) -> list[Floats]:
    """Only a rolling ball counts, since the cameras also disagree about one in the air."""
    cameras = survey.track.log.cameras
    if cameras is None or not rolls:
        return [_NONE, _NONE]
    rows = np.concatenate([survey.ball.row[rows] for rows in rolls])
    places = cameras.ball_position[rows[(visibility(cameras)[rows] > _CLEAR).all(axis=1)]].astype(float)
    return [np.column_stack([apart, np.ones(len(apart))]) for apart in (places[:, 1] - places[:, 0]).T]


def fault_samples(track: MeasuredTrack, survey: BallSurvey | None, rolls: Sequence[Segment]) -> FaultSamples:
    if survey is None:
        return dict.fromkeys(FAULT_KEYS, _NONE) | {DROPPED: _dropped(track)}
    rows = [rows_between(survey.ball.time, roll.start, roll.end) for roll in rolls]
    return dict(zip(FAULT_KEYS, (_jitter(survey, rows), _dropped(track), *_offsets(survey, rows)), strict=True))


def fault_interval(key: str, samples: Floats) -> tuple[float, float, float] | None:
    """Returns the value and its 95% interval, by the method of batch means."""
    if len(samples) < _FEWEST:
        return None
    sums, weights = np.transpose([block.sum(axis=0) for block in np.array_split(samples, _BLOCKS)])
    value = float(sums.sum() / weights.sum())
    half = _T_95 * float((sums - value * weights).std(ddof=1) / weights.mean()) / math.sqrt(_BLOCKS)
    ends = np.array([value, value - half, value + half])
    value, low, high = (np.sqrt(ends.clip(0)) if key == JITTER else ends).tolist()
    return value, low, high
