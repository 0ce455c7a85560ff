"""Where the other side's figures stand."""

import math

from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.frames import TICK, Row
from fuzbai_app.core.table.rod import RIVAL_INDICES, Rod

_UP = 0.55  # the cosine of an angle beyond which a ball passes under the feet
_ALPHA, _BETA = 0.5, 15.0  # an alpha-beta filter's gains: for the position, and per second for the speed
_COASTING = 0.8  # the share of its speed that an unseen rod keeps each tick


class Rivals:
    def __init__(self) -> None:
        self._places, self._speeds = [0.5] * at.ROD_COUNT, [0.0] * at.ROD_COUNT
        self._angles = [0.0] * at.ROD_COUNT
        self._begun = False

    def update(self, first: Row, second: Row) -> None:
        places, speeds = self._places, self._speeds
        for index in RIVAL_INDICES:
            column = at.SEEN_FIRST_POSITION + index
            if not (self._begun or math.isnan(first[column])):
                places[index] = first[column]
            expected = places[index] + speeds[index] * TICK
            residual = (first[column] + second[column]) / 2 - expected
            if math.isnan(residual):
                residual = 0.0
                speeds[index] *= _COASTING
            places[index] = expected + _ALPHA * residual
            speeds[index] += _BETA * residual
            self._angles[index] = first[at.SEEN_FIRST_ANGLE + index]
        self._begun = True

    def position(self, rod: Rod, seconds: float) -> float:
        """That long after the frame that was last seen. A sliding rod is taken to slow down."""
        position = self._places[rod.index] + self._speeds[rod.index] * seconds / (1 + 3 * seconds)
        return 0.0 if position < 0.0 else 1.0 if position > 1.0 else position

    def velocity(self, rod: Rod) -> float:
        return self._speeds[rod.index] * rod.travel

    def angle(self, rod: Rod) -> float:
        return self._angles[rod.index]

    def is_up(self, rod: Rod) -> bool:
        return math.cos(self._angles[rod.index]) < _UP
