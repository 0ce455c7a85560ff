"""Finding the rod moves that say most about a drive's limits."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fuzbai_app.calibration.segments import Kind, Segment
from fuzbai_app.calibration.track import Track
from fuzbai_app.table import geometry as g

_SECONDS = {Kind.SLIDE: 0.5, Kind.TURN: 0.25}
_LEAST = {Kind.SLIDE: 0.15, Kind.TURN: 0.6}  # of travel, and rad
_MOST_MOVES = 8  # of each rod and axis: so many of the widest, and as many at a lowered speed
_LOOP = 0.15  # s before a window in which its commands may lie


def find_moves(track: Track) -> Iterator[Segment]:
    """Of motor rods only: a person's limits are no property of the table."""
    orders, time = track.log.commands, track.time
    if orders is None or not track.log.table.has_rods or len(time) < 100:
        return
    for rod in (rod for rod in g.RODS if rod.team.label not in track.log.header.people):
        own = orders.rod == rod.index
        for kind, values, shares in (
            (Kind.SLIDE, track.position[:, rod.index], orders.slide_speed[own]),
            (Kind.TURN, track.angle[:, rod.index], orders.turn_speed[own]),
        ):
            count = int(np.clip(_SECONDS[kind] / max(1e-3, np.median(np.diff(time))), 8, 99))
            if not len(shares):
                continue
            steps = np.abs((np.diff(values) + np.pi) % (2 * np.pi) - np.pi) if kind is Kind.TURN else None
            windows = sliding_window_view(values, count)
            width = np.ptp(windows, axis=1)
            if steps is not None:  # a wrapped angle jumps
                width = sliding_window_view(np.where(steps > 0.04, steps, steps * 0), count - 1).sum(axis=1)
            start, end = time[: len(width)], time[count - 1 :]
            width[
                ~(width > _LEAST[kind]) | (end - start > 1.5 * _SECONDS[kind]) | (start < orders.time[own][0] - 0.1)
            ] = 0
            lowered = np.r_[0, np.cumsum((shares > 0.03) & (shares < 0.8))]
            after, until = (
                np.searchsorted(orders.time[own], start - _LOOP / 2),
                np.searchsorted(orders.time[own], end - _LOOP),
            )
            slow = lowered[np.maximum(after, until)] > lowered[np.maximum(0, after - 1)]
            width = np.convolve(width, np.ones(count // 2) / (count // 2), "same") * (width > 0)  # centres a move
            for wanted in (slow, True):
                for _ in range(_MOST_MOVES):
                    if (width * wanted)[at := int(np.argmax(width * wanted))] > 0:
                        width[max(0, at - count) : at + count] = 0
                        yield Segment(kind, float(start[at]), float(end[at]), rod=rod.index)
