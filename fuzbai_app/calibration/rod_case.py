"""One axis of a rod following its commands, compared with the games' own drive."""

import math

import numpy as np

from fuzbai_app.calibration.cases import Case, Comparison
from fuzbai_app.calibration.segments import Kind, Segment
from fuzbai_app.calibration.track import Track
from fuzbai_app.calibration.twin import Twin
from fuzbai_app.table.angles import wrap_angle
from fuzbai_app.table.drives import Drive
from fuzbai_app.table.frames import Floats
from fuzbai_app.table.params import Params, specs

DELAY = "cameras.delay"


class RodCase(Case):
    """The state is the axis's place and speed at the first sample."""

    def __init__(self, segment: Segment, source: int, track: Track) -> None:
        self.segment, self.source, self._rod = segment, source, track.log.table.rods[segment.rod]
        self._leg = track.log.table.figure.foot_bottom
        self._turns = segment.kind is Kind.TURN
        rows = slice(*np.searchsorted(track.time, (segment.start - 1e-9, segment.end + 1e-9)))
        seen = (track.angle if self._turns else track.position)[rows, segment.rod].astype(float)
        self.time, self._seen = track.time[rows][np.isfinite(seen)], seen[np.isfinite(seen)]
        self._orders = _orders(track, segment)
        self._sigma = 0.012 if self._turns else 0.003
        if self._turns:
            self._seen = np.unwrap(self._seen)
            if abs(self._seen[0]) < math.pi + 0.1:  # perhaps wrapped: take the turn that lies among the targets
                targets = np.clip([order[2] for order in self._orders] or [0.0], -math.tau, math.tau)
                middle = (self._seen.min() + self._seen.max() - targets.min() - targets.max()) / 2
                self._seen -= middle - wrap_angle(middle)
        speed = (self._seen[1] - self._seen[0]) / max(1e-3, self.time[1] - self.time[0])
        self.guess = np.array([self._seen[0], speed])
        self.steps, self.leeway = self._sigma * np.array([0.3, 10.0]), self._sigma * np.array([10.0, 1000.0])

    def keys(self) -> tuple[str, ...]:
        axis = f"drives.{self._rod.role.label}.{'turn' if self._turns else 'slide'}"
        return f"{axis}_speed", f"{axis}_acceleration", DELAY

    def _run(self, params: Params, state: Floats) -> Floats:
        drive, delay = Drive(self._rod, params.drives), params.cameras.delay
        axis, now = drive.turn if self._turns else drive.slide, float(self.time[0]) - delay
        axis.put(float(state[0]))
        axis.speed, places = float(state[1]), []
        orders = iter([*self._orders, (math.inf, 0, 0, 0, 0)])
        order = next(orders)
        for then in (self.time - delay).tolist():
            while order[0] <= then:
                if order[0] > now:
                    axis.advance(order[0] - now)
                    now = order[0]
                drive.order(*order[1:])
                order = next(orders)
            axis.advance(then - now)
            drive.meet_end_stops()
            now = then
            places.append(axis.place)
        return np.array(places)

    def misfit(self, twin: Twin, params: Params, state: Floats) -> Floats:
        return np.asarray((self._run(params, state) - self._seen) / self._sigma)

    def compare(self, twin: Twin, params: Params, state: Floats) -> Comparison:
        scale = self._leg if self._turns else self._rod.travel
        return Comparison(self.time, self._seen[:, None] * scale, self._run(params, state)[:, None] * scale)


def _orders(track: Track, segment: Segment) -> list[tuple[float, ...]]:
    """Those that may act in the segment at any delay, and the last one before."""
    orders = track.log.commands
    assert orders is not None
    own = np.flatnonzero(orders.rod == segment.rod)
    first, stop = np.searchsorted(orders.time[own], (segment.start - specs()[DELAY].high, segment.end))
    columns = orders.time, orders.position, orders.angle, orders.slide_speed, orders.turn_speed
    table = np.column_stack([column[own[max(0, first - 1) : stop]] for column in columns])
    return [tuple(row) for row in table[np.isfinite(table).all(axis=1)].tolist()]
