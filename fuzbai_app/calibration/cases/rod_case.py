"""One axis of a rod following its commands, compared with the games' own drive."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case, CaseComparison
from fuzbai_app.calibration.segments.rolls import Kind, Segment
from fuzbai_app.calibration.segments.track import MeasuredTrack, rows_between
from fuzbai_app.core.config.params import Params, specs
from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.physics.runs import follow_orders
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import TICK, Floats
from fuzbai_app.recording.log import Column

if TYPE_CHECKING:
    from fuzbai_app.calibration.cases.batch_twin import BatchTwin

DELAY = "cameras.delay"
_TIMING = 0.004  # s: how far a frame or an order that went over a network may be from its recorded time


class Pace(NamedTuple):
    kept: float  # the largest share of its top speed that the drive kept for three frames or more
    peak: float  # m/s or rad/s


class RodCase(Case):
    """The state is the axis's place and speed at the first sample, and by how much its orders came later than usual."""

    def __init__(self, segment: Segment, source: int, track: MeasuredTrack) -> None:
        self.segment, self.source, self._rod = segment, source, track.log.table.rods[segment.rod]
        self._leg = track.log.table.figure.foot_bottom
        self._turns = segment.kind is Kind.TURN
        rows = rows_between(track.time, segment.start, segment.end)
        seen = (track.angle if self._turns else track.position)[rows, segment.rod].astype(float)
        self.time, self._seen = track.time[rows][np.isfinite(seen)], seen[np.isfinite(seen)]
        self._orders = _orders(track, segment)
        if self._turns:
            self._seen = np.unwrap(self._seen)
            if abs(self._seen[0]) < math.pi + 0.1:  # perhaps wrapped: take the turn that lies among the targets
                targets = np.clip(self._orders[:, 2] if len(self._orders) else [0.0], -math.tau, math.tau)
                middle = (self._seen.min() + self._seen.max() - targets.min() - targets.max()) / 2
                self._seen -= middle - wrap_angle(middle)
        speed = (self._seen[1] - self._seen[0]) / max(TICK, self.time[1] - self.time[0])
        self.guess = np.array([self._seen[0], speed, 0.0])
        sigma = 0.012 if self._turns else 0.003
        self.on_arrival, self.by_cameras = track.on_arrival, track.log.cameras is not None
        timing = _TIMING if track.on_arrival else 0.0
        self._sigma = np.hypot(sigma, timing * _speeds(self.time, self._seen))
        self.steps = np.array([0.3 * sigma, 10 * sigma, timing / 4])
        self.prior_sigma = np.array([10 * self._sigma[0], 1000 * sigma, _TIMING])
        axis = f"drives.{self._rod.role.label}.{'turn' if self._turns else 'slide'}"
        self.keys = f"{axis}_speed", f"{axis}_acceleration", DELAY

    def _run(self, twin: "BatchTwin", sets: Column, states: Floats) -> Floats:
        return twin.run_drives(sets, states, self._rod.index, self._turns, self._orders, self.time)

    def residuals(self, twin: "BatchTwin", sets: Column, states: Floats) -> Floats:
        return np.asarray((self._run(twin, sets, states)[..., 0] - self._seen) / self._sigma)

    def pace(self, twin: "BatchTwin", state: Floats) -> Pace:
        places, shares = self._run(twin, np.zeros(1, int), state[None])[0].T
        kept = np.min([shares[2:], shares[1:-1], shares[:-2]], axis=0).max(initial=0.0)
        peak = np.abs(np.diff(places) / np.maximum(TICK / 2, np.diff(self.time))).max()
        return Pace(float(kept), float(peak) * (1.0 if self._turns else self._rod.travel))

    def compare(self, twin: BulletTwin, params: Params, state: Floats) -> CaseComparison:
        path, lag = np.empty((len(self.time), 2)), params.cameras.delay + state[2]
        follow_orders(Drive(self._rod, params.drives), self._turns, state, self._orders, self.time, lag, path)
        scale = self._leg if self._turns else self._rod.travel
        return CaseComparison(self.time, self._seen[:, None] * scale, path[:, :1] * scale)


def _speeds(time: Floats, values: Floats) -> Floats:
    """Measures speeds over two frames to either side, since single steps are as uneven as the timing."""
    ahead, behind = (np.clip(np.arange(len(time)) + way, 0, len(time) - 1) for way in (2, -2))
    way = np.r_[0, np.cumsum(np.abs(np.diff(values)))]
    return np.asarray((way[ahead] - way[behind]) / np.maximum(TICK, time[ahead] - time[behind]))


def _orders(track: MeasuredTrack, segment: Segment) -> Floats:
    """Returns the commands that may act in the segment at any delay, and the last one before them."""
    orders = track.log.commands
    assert orders is not None
    own = np.flatnonzero(orders.rod == segment.rod)
    first, stop = np.searchsorted(orders.time[own], (segment.start - specs()[DELAY].high, segment.end))
    columns = orders.time, orders.position, orders.angle, orders.slide_speed, orders.turn_speed
    table = np.column_stack([column[own[max(0, first - 1) : stop]] for column in columns])
    return np.ascontiguousarray(table[np.isfinite(table).all(axis=1)], float)
