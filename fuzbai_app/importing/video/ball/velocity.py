"""The velocity of a ball that left a streak, from frame to frame and from the streak itself."""

import math
from itertools import takewhile

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.recording.log import Column

_IN_LINE = math.cos(math.radians(25))  # between a streak and a step that has no kick or bounce across it
_FLIGHT_STEPS = 3  # to each side of a streak
_STEADY = 0.3  # share by which the steps into and out of a frame may differ, with no kick between them


def streak_velocities(time: Floats, place: Floats, travel: Column) -> Floats:
    """Returns (n, 2) in m/s, which is NaN without a streak.

    Steps between streaks give the speed best, and show how long the shutter is open. A lone streak's speed is its
    length over that time. If no two streaks follow each other, the shutter is taken to be open all through a frame,
    which gives the least speed that can be true.
    """
    at, velocity = place @ np.array([1, 1j]), np.full((len(time), 2), np.nan)
    if not travel.any():
        return velocity
    steps = np.r_[np.nan, np.diff(at) / np.diff(time), np.nan]  # into each frame, and out of the last
    between = np.r_[False, (travel[1:] != 0) & (travel[:-1] != 0), False]
    frames, seen = np.flatnonzero(travel).tolist(), np.flatnonzero(np.isfinite(at))
    in_line = {frame: [n for n in (frame, frame + 1) if _in_line(steps[n], travel[frame])] for frame in frames}
    exposures = [abs(travel[frame] / steps[n]) for frame in frames for n in in_line[frame] if between[n]]
    interval = float(np.median(np.diff(time)))
    exposure = min(interval, float(np.median(exposures))) if exposures else interval
    for frame in frames:
        if any(between[n] for n in in_line[frame]):
            found = middle_velocity(steps[_flight(frame, steps, between, travel[frame])])
        elif len(in_line[frame]) == 2 and abs(steps[frame] / steps[frame + 1] - 1) < _STEADY:
            found = (steps[frame] + steps[frame + 1]) / 2  # a short streak's length is less exact than these
        else:
            # The ball went from where it was last seen, or else toward where it is next seen.
            row = int(np.searchsorted(seen, frame))
            way = at[frame] - at[seen[row - 1]] if row else at[seen[min(1, len(seen) - 1)]] - at[frame]
            if not _in_line(way, travel[frame]):
                continue
            own = travel[frame] / exposure * np.sign((way * np.conj(travel[frame])).real)
            found = max([own, *steps[in_line[frame]]], key=abs)  # a step across a kick is too slow
        velocity[frame] = found.real, found.imag
    return velocity


def middle_velocity(steps: Column) -> complex:
    """Takes the median of one flight's steps. A foot may hide a part of its first streak, which then seems behind."""
    return complex(np.median(steps.real), np.median(steps.imag))


def _flight(frame: int, steps: Column, between: Column, travel: complex) -> list[int]:
    """Returns the nearest steps between streaks that follow each other along this frame's."""
    sides = range(frame, frame - _FLIGHT_STEPS, -1), range(frame + 1, frame + 1 + _FLIGHT_STEPS)
    return [n for side in sides for n in takewhile(lambda n: between[n] and _in_line(steps[n], travel), side)]


def _in_line(step: complex, travel: complex) -> bool:
    return bool(abs((step * np.conj(travel)).real) > _IN_LINE * abs(step) * abs(travel))
