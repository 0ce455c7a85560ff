"""Finding the rod moves that say most about a drive's limits."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fuzbai_app.calibration.segments.rolls import Kind, Segment
from fuzbai_app.calibration.segments.track import MeasuredTrack, Samples
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.recording.log import Column

_SECONDS = {Kind.SLIDE: 0.5, Kind.TURN: 0.25}  # that a window lasts
_LEAST = {Kind.SLIDE: 0.15, Kind.TURN: 0.6}  # of travel, and rad
_MOST_MOVES = 8  # of each rod and axis: so many of the widest, and as many at half speed or less
_LOOP = 0.15  # s at a window's end in which a command may no longer show
_FEWEST_FRAMES = 100  # in a log
_WINDOW_FRAMES = 8, 99  # at least and at most
_MOST_STRETCH = 1.5  # times its usual length, above which a window has a gap
_OPENING = 0.02  # s at a window's start, in which a command counts as opening it
_REACH_MARGIN = 0.01  # m beyond a rod's reach, within which it may have touched the ball
_ANGLE_NOISE = 0.04  # rad between two frames
_PACES = (0.03, 0.6), (0.45, 0.6)  # shares of the top speed, between which a command is slow, or at half speed


def find_moves(track: MeasuredTrack, touches: Samples) -> Iterator[Segment]:
    """Only motor rods count, since a person's limits aren't the table's. A ball holds a turn back, so turns that
    may have touched it are left out."""
    orders, time = track.log.commands, track.time
    if orders is None or not track.log.table.has_rods or len(time) < _FEWEST_FRAMES:
        return
    for rod in track.log.table.rods:
        own = orders.rod == rod.index
        kicks = np.zeros(len(time), bool)
        kicks[touches.row[np.abs(touches.place[:, 0] - rod.x) < rod.reach + _REACH_MARGIN]] = True
        if own.any() and not track.log.header.is_person(rod.team):
            for kind, values, targets, shares in (
                (Kind.SLIDE, track.position, orders.position, orders.slide_speed),
                (Kind.TURN, track.angle, orders.angle, orders.turn_speed),
            ):
                seen = np.where(kicks & (kind is Kind.TURN), np.nan, values[:, rod.index])
                for start, end in _windows(kind, time, seen, orders.time[own], targets[own], shares[own]):
                    yield Segment(kind, start, end, rod=rod.index)


def _windows(
    kind: Kind, time: Floats, values: Column, ordered: Floats, targets: Column, shares: Column
) -> Iterator[tuple[float, float]]:
    count = int(np.clip(_SECONDS[kind] / max(1e-3, np.median(np.diff(time))), *_WINDOW_FRAMES))
    if kind is Kind.TURN:  # a wrapped angle jumps, so steps are summed; those within the noise are left out
        steps = np.abs(wrap_angle(np.diff(values)))
        width = sliding_window_view(steps * (steps > _ANGLE_NOISE), count - 1).sum(axis=1)
    else:
        width = np.ptp(sliding_window_view(values, count), axis=1)
    start, end = time[: len(width)], time[count - 1 :]
    has_gap, before_commands = end - start > _MOST_STRETCH * _SECONDS[kind], start < ordered[0] - _OPENING
    width[~(width > _LEAST[kind]) | has_gap | before_commands] = 0

    def any_order(marked: Column, since: Floats, until: Floats, before: int = 0) -> Column:
        total = np.r_[0, np.cumsum(marked)]
        first = np.maximum(0, np.searchsorted(ordered, since) - before)
        return np.asarray(total[np.searchsorted(ordered, until)] > total[first])

    # A window that opens with a step shows the delay and the acceleration as well as the speed.
    width *= 1 + any_order(np.abs(np.diff(targets, prepend=targets[0])) > 2 * _LEAST[kind], start, start + _OPENING)
    slow, half = (any_order((shares > low) & (shares < high), start, end - _LOOP, before=1) for low, high in _PACES)
    for wanted, most in ((half, _MOST_MOVES // 2), (slow, _MOST_MOVES // 2), (True, _MOST_MOVES)):
        for _ in range(most):
            if (width * wanted)[at := int(np.argmax(width * wanted))] > 0:
                width[max(0, at - count) : at + count] = 0
                yield float(start[at]), float(end[at])
