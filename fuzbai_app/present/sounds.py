"""Short synthesised sounds, and which of them a pair of frames makes."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.table.frames import Floats, Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.tracking.touches import MAX_FRAME_GAP, jolt, toucher

RATE = 48000  # samples a second
VOLUME = 0.6
_AUDIBLE = 0.3  # m/s of change
_HARD = 3.3  # m/s of change, from which a kick is a strike


class Sound(NamedTuple):
    time: float
    name: str
    loudness: float


def _times(seconds: float) -> Floats:
    return np.arange(int(RATE * seconds)) / RATE


def _noise(seconds: float, low: float, high: float) -> Floats:
    """Mostly between two pitches, with a peak of 1."""
    count = int(RATE * seconds)
    pitch = np.fft.rfftfreq(count, 1 / RATE)
    band = pitch**2 / (pitch**2 + low**2) / (1 + (pitch / high) ** 2)
    noise = np.fft.irfft(np.fft.rfft(np.random.default_rng(0).standard_normal(count)) * band, count)
    return np.asarray(noise / np.abs(noise).max())


def _knock(seconds: float, click: float, *modes: tuple[float, float, float]) -> Floats:
    """A click, and a struck body's modes: each a pitch, a strength, and the seconds in which it dies away."""
    time = _times(seconds)
    ring = sum(strength * np.sin(math.tau * pitch * time) * np.exp(-5 * time / life) for pitch, strength, life in modes)
    wave = ring + click * _noise(seconds, 900, 7000) * np.exp(-time * 420)
    return np.asarray(wave / np.abs(wave).max())


def _thud() -> Floats:
    """The ball in the goal, with two bounces."""
    knock = _knock(0.2, 0.7, (115, 1.0, 0.18), (290, 0.6, 0.1), (730, 0.4, 0.05))
    return mixed([(0.0, knock), (0.11, 0.35 * knock), (0.19, 0.15 * knock)])


def _tune(start: float, *notes: tuple[float, float]) -> Floats:
    """Each pitch for its seconds."""
    chimes = [_knock(length, 0.0, (pitch, 1.0, length), (2 * pitch, 0.3, length / 2)) for pitch, length in notes]
    return np.concatenate([np.zeros(int(RATE * start)), *chimes])


def _crowd(seconds: float) -> Floats:
    """A roar that swells and dies away."""
    return np.asarray(_noise(seconds, 350, 1300) * np.sin(np.pi * (_times(seconds) / seconds) ** 0.5) ** 2)


def _goal() -> Floats:
    tune = _tune(0.14, (523, 0.11), (659, 0.11), (784, 0.11), (1047, 0.8))
    return mixed([(0.0, _thud()), (0.0, 0.4 * tune), (0.0, 0.7 * _crowd(1.6))])


_MAKERS: dict[str, Callable[[], Floats]] = {
    "kick": lambda: _knock(0.06, 1.3, (640, 1.0, 0.05), (1480, 0.6, 0.03), (2900, 0.3, 0.015)),
    "strike": lambda: _knock(0.22, 2.4, (95, 0.9, 0.2), (610, 1.0, 0.06), (1520, 0.7, 0.04), (2350, 0.16, 0.2)),
    "wall": lambda: _knock(0.1, 0.6, (205, 1.0, 0.09), (470, 0.6, 0.05), (910, 0.3, 0.03)),
    "count": lambda: 0.5 * _tune(0.0, (880, 0.08)),
    "goal": _goal,
    "conceded": lambda: mixed([(0.0, _thud()), (0.0, 0.6 * _tune(0.14, (311, 0.2), (233, 0.5)))]),
}


@cache
def wave(name: str) -> Floats:
    return _MAKERS[name]()


def mixed(waves: Iterable[tuple[float, Floats]]) -> Floats:
    """Each from its time on, in seconds."""
    placed = [(round(time * RATE), samples) for time, samples in waves]
    mix = np.zeros(max((start + len(samples) for start, samples in placed), default=0))
    for start, samples in placed:
        mix[start : start + len(samples)] += samples
    return mix


def impact(table: Table, before: Frame, after: Frame) -> tuple[str, float] | None:
    """The sound, and its loudness from 0 to 1, of what the ball hit between two frames."""
    change = jolt(before, after)
    if not change > _AUDIBLE:
        return None
    kicked = table.has_rods and toucher(table, before, after) is not None
    return ("strike" if change > _HARD else "kick") if kicked else "wall", min(1.0, 0.15 + change / 6)


def share_at_impact(before: Frame, after: Frame) -> float:
    """How far from one frame to the next the ball's paths in and out cross. 1 if it hit nothing."""
    change, seconds = (before.ball_velocity - after.ball_velocity)[:2], after.time - before.time
    if not (jolt(before, after) > _AUDIBLE and seconds > 0):
        return 1.0
    lag = ((after.ball_position - before.ball_position) / seconds - after.ball_velocity)[:2]
    return float(np.nan_to_num(lag @ change / (change @ change), nan=1.0).clip(0, 1))


def impacts(table: Table, frames: Iterable[Frame]) -> Iterator[Sound]:
    """Nothing is heard across a gap."""
    for before, after in pairwise(frames):
        if after.time - before.time <= MAX_FRAME_GAP and (heard := impact(table, before, after)):
            yield Sound(before.time + share_at_impact(before, after) * (after.time - before.time), *heard)
