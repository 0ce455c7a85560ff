"""The cameras' noise, from differences in which the motion itself cancels."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fuzbai_app.calibration.segments.track import SAME_FRAME, MeasuredTrack, visibility
from fuzbai_app.calibration.segments.track_features import robust_deviation
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Floats, Observation
from fuzbai_app.core.table.rows import SEEN_SIZE
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.core.table.teams import Team
from fuzbai_app.engines.bullet.simulator import Simulator

NOISE_KEYS = tuple(f"cameras.{name}_noise" for name in ("position", "velocity", "rod_position", "rod_angle"))
Residuals = dict[str, Floats]
_BLOCKS = 20  # into which the residuals are split, to estimate the standard error
_LEFT_OVER = 0.015  # of the value: the motion that differences fail to cancel
FEWEST_RESIDUALS = 100
_CLEAR = 0.97  # of the ball in view
_MOST_FRAMES = 30_000  # that are used for the rods' noise
_OUTLIER = 3.4  # standard deviations
_T_95 = 2.1  # standard errors to either end of a 95% interval, by Student's t for that many blocks


def _third_differences(values: Floats) -> Floats:
    """The differences are scaled to the standard deviation of one sample."""
    return np.diff(values, 3, axis=0) / math.sqrt(20)


def _disagreement(pairs: Floats) -> Floats:
    """Returns how the two cameras' difference changes between frames, scaled to one sample's standard deviation."""
    change = np.diff(pairs[:, 0] - pairs[:, 1], axis=0)
    return np.asarray(wrap_angle(change) / 2)


def _uneven_third_differences(time: Floats, values: Floats) -> Floats:
    """Returns what is left of four unevenly spaced samples beyond a parabola. They lie on the last axis of `values`."""
    apart = time[:, :, None] - time[:, None] + np.eye(4)
    weights = 1 / apart.prod(axis=2)
    return np.asarray(np.einsum("n...k,nk->n...", values, weights / np.linalg.norm(weights, axis=1, keepdims=True)))


def recorded_residuals(track: MeasuredTrack, rolls: Sequence[tuple[float, float]]) -> Residuals:
    """The ball counts only while it rolls in clear view, and only in ways that uneven timing doesn't affect."""
    cameras, frames = track.log.cameras, track.log.frames
    places = cameras.ball_position if cameras else frames.ball_position[:, None, :2]
    clear = visibility(cameras) > _CLEAR if cameras else np.isfinite(places[..., 0])
    alone: dict[str, list[Floats]] = {key: [np.empty(0)] for key in NOISE_KEYS}
    paired: dict[str, list[Floats]] = {key: [np.empty(0)] for key in NOISE_KEYS}
    for start, end in rolls:
        rows = np.arange(*np.searchsorted(track.time, (start - 1e-9, end + 1e-9)))
        rows = rows[np.diff(track.time[rows], prepend=-np.inf) > SAME_FRAME]
        time, good = (
            sliding_window_view(track.time[rows], 4),
            np.asarray(sliding_window_view(clear[rows], 4, axis=0).all(axis=2)),
        )
        place = sliding_window_view(places[rows].astype(float), 4, axis=0)
        way, differences = place[..., -1] - place[..., 0], _uneven_third_differences(time, place)
        way = np.mean(np.where(good[..., None], way, 0.0), axis=(0, 1)) + 1e-12
        alone[NOISE_KEYS[0]].append((differences @ (-way[1], way[0]) / math.hypot(*way))[good])
        if cameras:
            velocity = cameras.ball_velocity[rows].astype(float)
            alone[NOISE_KEYS[1]].append(
                _uneven_third_differences(time, sliding_window_view(velocity, 4, axis=0))[good].ravel()
            )
            both = clear[rows].all(axis=1)
            for key, pairs in zip(NOISE_KEYS, (places[rows].astype(float), velocity), strict=False):
                paired[key].append(_disagreement(pairs[both]).ravel())
    if cameras:
        for key, pairs in zip(NOISE_KEYS[2:], (cameras.rod_position, cameras.rod_angle), strict=True):
            paired[key].append(_disagreement(pairs[:_MOST_FRAMES].astype(float)).ravel())
    return {key: _enough(paired[key], alone[key]) for key in NOISE_KEYS}


def _enough(paired: list[Floats], alone: list[Floats]) -> Floats:
    """Two cameras see the same moment, so their difference is the better measure, where they share enough of it."""
    shared, own = ((joined := np.concatenate(parts))[np.isfinite(joined)] for parts in (paired, alone))
    return shared if len(shared) >= min(len(own), 4 * FEWEST_RESIDUALS) else own


def simulated_residuals(params: Params, frames: int = 600) -> Residuals:
    """Takes the same differences of what the twin's cameras report."""
    level = params.changed({"table.tilt_x": 0.0, "table.tilt_y": 0.0, "cameras.delay": 0.0, "cameras.dropped": 0.0})
    with Simulator(level, table=FUZBAI) as sim:
        seen = Observation(0.0, np.empty((frames, 2, SEEN_SIZE)))
        for row in seen.rows:
            sim.step()
            row[:] = sim.observe(Team.RED).rows
    parts = (
        _third_differences(seen.ball_position),
        _third_differences(seen.ball_velocity),
        _disagreement(seen.rod_position),
        _disagreement(seen.rod_angle),
    )
    return {key: part.ravel() for key, part in zip(NOISE_KEYS, parts, strict=True)}


def half_width(residuals: Floats) -> tuple[float, float] | None:
    """Returns the half-width of uniform noise like this, and that of its 95% interval, by the method of batch means."""
    if len(residuals) < FEWEST_RESIDUALS:
        return None
    kept = residuals[np.abs(residuals) <= _OUTLIER * robust_deviation(residuals) + 1e-12]
    blocks = np.sqrt([3 * np.mean(block**2) for block in np.array_split(kept, _BLOCKS)])
    value = float(np.sqrt(3 * np.mean(kept**2)))
    return value, math.hypot(_T_95 * float(blocks.std(ddof=1)) / math.sqrt(_BLOCKS), _LEFT_OVER * value)
