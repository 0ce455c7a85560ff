"""Where the other side's figures stand."""

import math

from fuzbai_app.table.frames import TICK
from fuzbai_app.table.geometry import TEAM_RODS, Rod
from fuzbai_app.table.teams import Team

RIVAL_RODS = sorted(TEAM_RODS[Team.BLUE], key=lambda rod: rod.x)
_UP = 0.55  # the cosine of an angle beyond which a ball passes under the feet


class Rivals:
    def __init__(self) -> None:
        self._places, self._speeds = [0.5] * 8, [0.0] * 8
        self._row: list[float] = []

    def update(self, first: list[float], second: list[float]) -> None:
        if not self._row:
            self._places = [0.5 if math.isnan(place) else place for place in first[5:13]]
        self._row, places, speeds = first, self._places, self._speeds
        for index in (2, 4, 6, 7):
            expected = places[index] + speeds[index] * TICK
            if math.isnan(surprise := (first[5 + index] + second[5 + index]) / 2 - expected):
                surprise = 0.0
                speeds[index] *= 0.8
            places[index] = expected + 0.5 * surprise
            speeds[index] += 15.0 * surprise

    def position(self, rod: Rod, seconds: float) -> float:
        """That long after the frame that was last seen. A sliding rod is taken to slow down."""
        position = self._places[rod.index] + self._speeds[rod.index] * seconds / (1 + 3 * seconds)
        return 0.0 if position < 0.0 else 1.0 if position > 1.0 else position

    def speed(self, rod: Rod) -> float:
        return abs(self._speeds[rod.index]) * rod.travel

    def is_up(self, rod: Rod) -> bool:
        return math.cos(self._row[13 + rod.index]) < _UP
