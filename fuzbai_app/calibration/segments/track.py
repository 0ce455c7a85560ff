"""What a log measured, as calibration reads it: the cameras where there are any, and else the frames."""

import math
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from fuzbai_app.core.physics.optics import BLUR
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import TICK, Floats
from fuzbai_app.recording.log import CameraReports, Column, MatchLog

SAME_FRAME = 1e-4  # s, within which two samples are of one frame
_CLEAR_PERCENTILE = 80  # % of the ball's reported sizes that are no larger than a clear view's
_LONGEST_REPEAT = 1.5 * TICK  # s, within which an equal frame is the same one again
_MOVING = 0.05  # m/s, above which a ball can't be in one place in two frames
_OFF_TICK, _MOST_OFF_TICK = 0.001, 0.1  # ticks, and the share of frames that may be so far off the table's own clock
_SPAN, _LEAST_WAY = 10, 0.03  # frames, and m that the ball moves in them, over which a velocity is tested
_MOST_MISMATCH = 0.15  # share of that distance by which the velocity may miss it
_BEAT_STEPS = 0.7 * TICK, 1.3 * TICK  # s between frames that may follow the cameras' beat
_BEAT_REACH = 100  # frames to either side, over which the beat's phase is averaged
_LEAST_COHERENCE = 0.3  # of that phase, where 1 is a perfect beat


def rows_between(time: Floats, start: float, end: float) -> slice:
    """Both ends are included, whatever their rounding."""
    return slice(*np.searchsorted(time, (start - 1e-9, end + 1e-9)))


@dataclass(frozen=True)
class Samples:
    """These are the frames in which the ball was seen."""

    time: Floats
    place: Floats  # (n, 2)
    velocity: Floats  # NaN unless the cameras measured it: a derived one would only repeat the places
    spread: Floats  # each sample's noise over that of one camera's clear view
    camera_x: Floats  # x of the camera that it was in effect seen from; NaN if unknown
    parallax: Floats  # by how much the cameras disagree in x, as they do about a ball in the air
    row: Column  # in the track's rods

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: Any) -> "Samples":
        return Samples(*(getattr(self, column.name)[rows].copy() for column in fields(self)))

    def between(self, start: float, end: float) -> "Samples":
        return self[rows_between(self.time, start, end)]


@dataclass(frozen=True)
class MeasuredTrack:
    log: MatchLog
    ball: Samples
    time: Floats  # of the rods
    position: Column  # (n, 8)
    angle: Column
    arrivals: tuple[Floats, Column]  # the time of every recorded frame, and whether it only repeats the one before
    on_arrival: bool = False  # whether the times are those of a recorder that polled, not the frames' own

    @property
    def step(self) -> float:
        """This is the median time between frames."""
        return float(np.median(np.diff(self.time))) if len(self.time) > 1 else 0.0

    @property
    def has_rods(self) -> bool:
        return self.log.table.has_rods and bool(np.isfinite(self.position + self.angle).any())

    @property
    def name(self) -> str:
        return self.log.path.name if self.log.path else self.log.header.origin or "log"


def read_track(log: MatchLog) -> MeasuredTrack:
    if log.cameras is not None and len(log.cameras.time):
        return _from_cameras(log, log.cameras)
    frames = log.frames
    # Without rods, a slow ball's place may well repeat, in whole pixels.
    repeats = _same_again(frames.ball_position[:, :2], frames.rod_position, frames.rod_angle)
    repeats &= np.isfinite(frames.rod_angle).any(axis=1) & _is_moving(frames.ball_velocity[:, :2])
    time, place = dejittered(frames.time)[~repeats], frames.ball_position[~repeats, :2].astype(float)
    unknown = np.full(len(time), np.nan)
    ball = Samples(time, place, place * np.nan, np.ones(len(time)), unknown, unknown, np.arange(len(time)))
    rods = frames.rod_position[~repeats], frames.rod_angle[~repeats]
    return MeasuredTrack(log, _seen(ball), time, *rods, (frames.time, repeats))


def visibility(cameras: CameraReports) -> Floats:
    """Returns the ball's visible share, from 0 to 1. Tables differ in the size that they report for a clear view."""
    seen = (cameras.ball_size > 0) & np.isfinite(cameras.ball_position).all(axis=2)
    clear = np.percentile(cameras.ball_size[seen], _CLEAR_PERCENTILE) if seen.any() else 1.0
    return np.where(seen, np.minimum(1.0, cameras.ball_size / clear), 0.0).astype(float)


def _same_again(*columns: Column) -> Column:
    values = np.nan_to_num(np.column_stack([c.reshape(len(c), math.prod(c.shape[1:])) for c in columns]))
    return np.asarray((np.diff(values, axis=0, prepend=np.nan) == 0).all(axis=1))


def _is_moving(velocity: Column) -> Column:
    return np.asarray((np.abs(velocity) > _MOVING).any(axis=-1))


def _repeats(cameras: CameraReports, on_arrival: bool) -> Column:
    """A recorder that polls can get a frame twice, and so can any when the next is lost.

    Only cameras without noise give two equal frames otherwise, of a table on which nothing moves.
    """
    noisy = (np.abs(np.diff(cameras.rod_angle, axis=1)) > 0).any(axis=(1, 2))
    soon = on_arrival & (np.diff(cameras.time, prepend=-np.inf) <= _LONGEST_REPEAT)
    moving = (_is_moving(cameras.ball_velocity) & (cameras.ball_size > 0)).any(axis=1)
    return np.asarray(
        _same_again(cameras.ball_position, cameras.rod_position, cameras.rod_angle) & (noisy | soon | moving)
    )


def _from_cameras(log: MatchLog, cameras: CameraReports) -> MeasuredTrack:
    ticks = (cameras.time - cameras.time[0]) / TICK
    on_arrival = bool(np.mean(np.abs(ticks - ticks.round()) > _OFF_TICK) > _MOST_OFF_TICK)
    arrivals = cameras.time, _repeats(cameras, on_arrival)
    if arrivals[1].any():
        cameras = CameraReports(*(getattr(cameras, column.name)[~arrivals[1]] for column in fields(cameras)))
        log = replace(log, cameras=cameras)
    time, visible = dejittered(cameras.time), visibility(cameras)
    weight = np.where(visible > 0, (1 + BLUR * (1 - visible)) ** -2, 0.0)
    with np.errstate(invalid="ignore", divide="ignore"):
        share = weight / weight.sum(axis=1, keepdims=True)
        spread = weight.sum(axis=1) ** -0.5
    place, velocity = (
        (np.where(visible[..., None] > 0, values, 0.0) * share[..., None]).sum(axis=1)
        for values in (cameras.ball_position, cameras.ball_velocity)
    )
    parallax = np.where(visible.all(axis=1), -np.diff(cameras.ball_position[..., 0], axis=1)[:, 0], np.nan)
    ball = _seen(Samples(time, place, velocity, spread, share @ log.table.camera_x, parallax, np.arange(len(time))))
    if not _velocity_is_sound(ball):
        ball = replace(ball, velocity=ball.velocity * np.nan)
    return MeasuredTrack(
        log, ball, time, _mean_of_two(cameras.rod_position), _mean_of_two(cameras.rod_angle), arrivals, on_arrival
    )


def _seen(ball: Samples) -> Samples:
    ball = ball[np.isfinite(ball.place).all(axis=1)]
    return ball[np.diff(ball.time, prepend=-np.inf) > SAME_FRAME]


def _velocity_is_sound(ball: Samples) -> bool:
    """Returns whether the velocity is in the units of the positions, and is no smoothed or late copy of them."""
    if len(ball) < 2 * _SPAN or not np.isfinite(ball.velocity).all():
        return False
    steps = np.diff(ball.time)[:, None] * (ball.velocity[1:] + ball.velocity[:-1]) / 2
    reckoned = np.cumsum(np.vstack([[0, 0], steps]), axis=0)
    way, reckoned = ball.place[_SPAN:] - ball.place[:-_SPAN], reckoned[_SPAN:] - reckoned[:-_SPAN]
    far = np.hypot(*way.T) > _LEAST_WAY
    return bool(far.any() and np.median(np.hypot(*(way - reckoned)[far].T) / np.hypot(*way[far].T)) < _MOST_MISMATCH)


def _mean_of_two(values: Column) -> Column:
    first, second = values[:, 0], values[:, 1]
    half = wrap_angle(second - first) / 2  # two wrapped angles may be a turn apart
    return np.where(np.isfinite(half), first + half, np.fmax(first, second))


def dejittered(time: Floats) -> Floats:
    """Frames timed on arrival jitter about the cameras' steady beat. Where that beat shows, they are put back on it."""
    if len(time) < 2 * _BEAT_REACH or not _BEAT_STEPS[0] < np.median(np.diff(time)) < _BEAT_STEPS[1]:
        return time
    window = np.ones(2 * _BEAT_REACH + 1) / (2 * _BEAT_REACH + 1)
    beat = np.convolve(np.pad(np.exp(2j * np.pi * time / TICK), _BEAT_REACH, "reflect"), window, "valid")
    phase = np.angle(beat) / (2 * np.pi) * TICK
    snapped = np.where(np.abs(beat) > _LEAST_COHERENCE, np.round((time - phase) / TICK) * TICK + phase, time)
    return np.maximum.accumulate(snapped)
