"""Weakening any agent as people are weak: later, slower, softer and less exact."""

import math
import random
from collections.abc import MutableSequence
from dataclasses import dataclass

from fuzbai_app.core.skills.estimator import StateEstimator
from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import TICK, Floats
from fuzbai_app.core.table.rod import RIVAL_INDICES

_LATEST = 40  # ticks
_DRIFT = 0.02  # of its error, which a misjudgement sheds each tick
_REMEMBERED = at.SEEN_FIRST_ANGLE


@dataclass(frozen=True)
class Weakness:
    late: int = 0  # ticks before it notices what the ball and the rival's rods do
    slide: float = 1.0  # share of the motors' top speed along the rod
    power: float = 1.0  # and of turning
    error: float = 0.0  # m, the deviation of its idea of where the ball is along the rod


class Senses:
    """Stands between the cameras and a tactic, and between its commands and the motors."""

    def __init__(self, weakness: Weakness, seed: int) -> None:
        self.weakness, self._random = weakness, random.Random(seed)
        self._error, self._ticks = 0.0, 0
        self._past = [[[0.0] * _REMEMBERED for _ in range(2)] for _ in range(_LATEST + 1)]

    def slow_down(self, estimator: StateEstimator) -> None:
        """Once, so that the tactic plans with the speeds that it will get."""
        for drive in estimator.drives:
            drive.slide.top_speed *= self.weakness.slide
            drive.turn.top_speed *= self.weakness.power

    def slowed(self, command: Command) -> Command:
        drive, position, angle, slide_speed, turn_speed = command
        weakness = self.weakness
        return Command(drive, position, angle, min(1.0, slide_speed) * weakness.slide, turn_speed * weakness.power)

    def blur(self, first: MutableSequence[float] | Floats, second: MutableSequence[float] | Floats) -> None:
        """Change a tick's two reports into what it makes of them. It takes the ball to have rolled on meanwhile."""
        if self.weakness.error:
            fresh = self._random.gauss(0.0, self.weakness.error * math.sqrt(2 * _DRIFT))
            self._error += fresh - _DRIFT * self._error
        if self.weakness.late:
            self._recall(0, first)
            self._recall(1, second)
            self._ticks += 1
        first[1] += self._error
        second[1] += self._error

    def _recall(self, camera: int, row: MutableSequence[float] | Floats) -> None:
        late = self.weakness.late
        newest, noticed = (
            self._past[self._ticks % (late + 1)][camera],
            self._past[max(0, self._ticks - late) % (late + 1)][camera],
        )
        for column in range(_REMEMBERED):
            newest[column] = row[column]
        for column in range(at.SEEN_FIRST_POSITION):
            row[column] = noticed[column]
        for index in RIVAL_INDICES:
            row[at.SEEN_FIRST_POSITION + index] = noticed[at.SEEN_FIRST_POSITION + index]
        row[0] += row[2] * late * TICK
        row[1] += row[3] * late * TICK
