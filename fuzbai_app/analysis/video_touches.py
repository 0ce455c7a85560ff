"""The kicks of a slow ball in a video and the stops of a rolling one, found in the steps from one sighting to the next.

At 30 frames a second a kick and its block may fall between three frames, where a velocity from both neighbours shows
neither. The foot also hides the ball just then. Places and velocities are complex numbers here.
"""

import cmath
import math
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.video.ball.velocity import middle_velocity
from fuzbai_app.recording.log import Column, MatchLog

_SLOW = 1.0  # m/s, below which a ball waits for its kick
_GAIN = 0.8  # m/s that a kick must add
_HIDDEN = 0.21  # s for which a foot and the blur may hide a kick
_WAITED = 1.0  # s for which a ball may lie hidden at its rod
_IN_LINE = math.radians(25)
_SAME_FLIGHT = 0.7  # the least ratio of two speeds that confirm each other
_LEAST_STEP = 0.025  # m, which no tracker's noise explains
_ROLLING, _KEPT_SPEED = 0.4, 0.4  # m/s along the table, and the most of that speed which a stop leaves
_CAUGHT = 0.6  # s for which a figure may hide the ball that it stopped
_FIRST_FLIGHT = 0.075  # s over which a kick's speed is measured
_ONE_KICK = 0.1  # s


class VideoTouch(NamedTuple):
    row: int  # the first frame that shows a kick's ball on its way, or the last before a stop
    rod: int
    place: complex
    before: complex
    after: complex
    measured: bool  # False if only one step shows it, which gives the least speed that can be true


def video_kicks(log: MatchLog) -> Iterator[VideoTouch]:
    frames, table, (rows, time, place) = log.frames, log.table, _sightings(log)
    if len(rows) < 2 or not table.has_rods:
        return
    logged = frames.ball_velocity[rows, :2] @ np.array([1, 1j])
    seconds, moved = np.diff(time), np.diff(place)
    steps, latest = moved / seconds, -math.inf
    for at in np.flatnonzero(np.diff(time, prepend=log.start)[:-1] > _HIDDEN).tolist():
        if kick := _from_a_pin(log, rows, place, logged, at):
            yield kick
    waited = (np.abs(steps) < _SLOW) & (seconds <= _WAITED)
    left = (np.abs(moved) > _LEAST_STEP) & (seconds <= _HIDDEN)
    for at in (1 + np.flatnonzero(waited[:-1] & left[1:])).tolist():
        rod = _rod_at(table, place[at])
        if rod is None or time[at] - latest < _ONE_KICK or _is_stray(place[at : at + 4], table):
            continue
        if at > 1 and _bounced(place[at - 2 : at + 2], table):
            continue
        # It must have stayed at that rod for as long as it was hidden, before this sighting and after it.
        came_from = place[at - 1] if seconds[at - 1] > _HIDDEN else place[at]
        rolled_to = place[at] + steps[at - 1] * (time[at + 1] - frames.time[rows[at] + 1])
        if any(_rod_at(table, one) is not rod for one in (came_from, rolled_to)):
            continue
        flight = _flight(steps, seconds, at + 1)
        is_steady = len(flight) > 2 or (len(flight) == 2 and abs(flight[1] / flight[0]) > _SAME_FLIGHT)
        tried = [middle_velocity(flight)] if is_steady else [logged[at + 1], *flight[:1]]
        flights = [one for one in tried if _in_line(one, steps[at])]
        after = max([steps[at], *flights], key=abs)
        if abs(after) > abs(steps[at - 1]) + _GAIN and after.real * rod.team.forward > abs(after.imag) / 2:
            latest, measured = time[at], any(abs(one) > _SAME_FLIGHT * abs(after) for one in flights)
            yield VideoTouch(int(rows[at + 1]), rod.index, place[at], steps[at - 1], after, measured)


def _flight(steps: Column, seconds: Column, first: int) -> Column:
    """Returns the steps from this one on, for as long as the ball keeps its course and most of its speed."""

    def flies_on(n: int) -> bool:
        is_alike = _in_line(steps[n], steps[first]) and abs(steps[n]) > _KEPT_SPEED * abs(steps[first])
        return bool(is_alike and seconds[n] <= _HIDDEN and seconds[first:n].sum() < _FIRST_FLIGHT)

    return steps[list(takewhile(flies_on, range(first, len(steps))))]


def video_stops(log: MatchLog) -> Iterator[VideoTouch]:
    """A ball that rolls up to a rod, and is next seen there but far short of its course, was stopped by that rod."""
    table, (rows, time, place) = log.table, _sightings(log)
    if len(rows) < 4 or not table.has_rods:
        return
    seconds, steps = np.diff(time), np.diff(place) / np.diff(time)
    # The step across a stop is a mix of both velocities, so the one after it counts too.
    came, across, went = steps[:-2].real, steps[1:-1].real, steps[2:].real
    fell_short = (came - across) * np.sign(came) * seconds[1:-1] > _LEAST_STEP
    slowed = (np.abs(came) > _ROLLING) & (np.minimum(across * came, went * came) < _KEPT_SPEED * came**2)
    is_shown = (seconds[:-2] <= _HIDDEN) & (seconds[1:-1] <= _CAUGHT)
    for at in (1 + np.flatnonzero(fell_short & slowed & is_shown)).tolist():
        rod, reached = _rod_at(table, place[at + 1]), place[at] + steps[at - 1] * min(seconds[at], _HIDDEN / 2)
        leapt = _is_stray(place[at - 1 : at + 3], table) and not (at > 1 and _in_line(steps[at - 2], steps[at - 1]))
        if rod is None or leapt or not 0 < reached.real < table.length:
            continue
        if all(_rod_at(table, one) is not rod for one in np.linspace(place[at], reached, 4)):
            continue  # its course did not lead there
        after = steps[at + 1] if abs(steps[at + 1]) < abs(steps[at - 1]) else 0j  # a faster one is the next kick's
        yield VideoTouch(int(rows[at]), rod.index, place[at + 1], steps[at - 1], after, False)


def _sightings(log: MatchLog) -> tuple[Column, Column, Column]:
    """Returns the rows in which the ball is seen, with their times and places."""
    rows = np.flatnonzero(np.isfinite(log.frames.ball_position[:, 0]))
    return rows, log.frames.time[rows], log.frames.ball_position[rows, :2] @ np.array([1, 1j])


def _from_a_pin(log: MatchLog, rows: Column, place: Column, logged: Column, at: int) -> VideoTouch | None:
    """A ball that a foot hid for long shows first as it speeds away from that rod. `at` counts the sightings."""
    time, table = log.frames.time, log.table
    if rows[at + 1] != rows[at] + 1:
        return None
    interval = time[rows[at + 1]] - time[rows[at]]
    step = (place[at + 1] - place[at]) / interval
    flights = [one for one in logged[at : at + 2] if _in_line(one, step)]
    after = max([step, *flights], key=abs)
    # It began at its streak's tail, or else where it was when the frame before did not show it.
    starts = [place[at] - share * step * interval for share in ((0.5, 1.0) if np.isfinite(logged[at]) else (0.0,))]
    rods = [(rod, one) for one in starts if (rod := _rod_at(table, one)) and rod.team.forward * step.real > 0]
    rod, began = rods[0] if rods else (None, starts[0])
    if rod is None or after.real * rod.team.forward < max(_SLOW + _GAIN, abs(after.imag) / 2):
        return None
    if at:  # it must have been lying at that rod
        came = abs(place[at - 1] - place[at - 2]) / (time[rows[at - 1]] - time[rows[at - 2]]) if at > 1 else 0.0
        if came > _SLOW or _rod_at(table, place[at - 1]) is not rod:
            return None
    return VideoTouch(int(rows[at]), rod.index, began, 0j, after, bool(flights))


def _rod_at(table: Table, place: complex) -> Rod | None:
    """The last sighting may already show the ball a little way along."""
    rod = table.nearest_rod(place.real)
    return rod if abs(place.real - rod.x) <= rod.reach + table.ball_radius else None


def _in_line(velocity: complex, step: complex) -> bool:
    return abs(velocity * step) > 0 and abs(cmath.phase(velocity / step)) < _IN_LINE


def _bounced(places: Column, table: Table) -> bool:
    """Of four sightings, a step across a bounce off an end wall looks slow, and the next would pass for a kick."""
    inward = np.minimum(places.real, table.length - places.real)
    came, _, went = np.diff(inward)
    return bool(0 < went < -came and inward[1] - table.ball_radius < -came and not table.between_posts(places[1].imag))


def _is_stray(places: Column, table: Table) -> bool:
    """A track that leaps away, and is back at once and stays, was on something else."""
    return len(places) > 2 and bool((np.abs(places[2:] - places[0]) < table.ball_radius).all())
