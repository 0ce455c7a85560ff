"""The agents that shoot on sight: one way of playing, at three levels."""

import math
import random
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from fuzbai_app.agents.guard import guard_angle, guard_position
from fuzbai_app.agents.path import Path
from fuzbai_app.agents.player import Player
from fuzbai_app.agents.sight import Sight
from fuzbai_app.agents.striker import Kick, Striker, is_playable
from fuzbai_app.table import geometry as g
from fuzbai_app.table.commands import Command
from fuzbai_app.table.frames import TICK, Observation


@dataclass(frozen=True)
class Level:
    reaction: int  # ticks before it notices that the ball changed course
    hesitation: int  # ticks with the ball before it kicks
    fastest_ball: float  # m/s; a faster one is only blocked
    slide_speed: float
    power: float
    aims: float  # 0 kicks straight ahead, 1 at the goal
    scatter: float  # rad
    tolerance: float  # m
    cover: float  # m between goalkeeper and defence


LEVELS = {
    "rookie": Level(22, 35, 0.5, 0.35, 0.2, 0.0, 0.12, 0.012, 0.0),
    "club": Level(7, 10, 0.9, 0.7, 0.5, 0.7, 0.1, 0.008, 0.015),
    "blitz": Level(0, 0, 2.0, 1.0, 1.0, 1.0, 0.04, 0.005, 0.03),
}
_PATIENCE = 120  # ticks after which any kick will do


class Agent(Player):
    def __init__(self, level: Level) -> None:
        self._level = level
        self.begin(0)

    def begin(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._sight = Sight()
        self._noticed: deque[Path | None] = deque(maxlen=self._level.reaction + 1)
        self._strikers = [Striker() for _ in g.OWN_RODS]
        self._held = [0] * 4
        self._error = [0.0] * 4
        self._ticks = 0

    def act(self, seen: Observation) -> Sequence[Command]:
        self._noticed.append(self._sight.update(seen))
        self._ticks += 1
        ball = self._noticed[0]
        if ball is not None and self._level.reaction:
            ball = ball.after(self._level.reaction * TICK)
        commands = [command for k in range(4) if (command := self._play(k, ball))]
        for command in commands:
            self._sight.ordered(command)
        return commands

    def _play(self, k: int, ball: Path | None) -> Command | None:
        drive, striker, level = self._sight.drives[k], self._strikers[k], self._level
        if ball is not None and (striker.swinging or is_playable(drive.rod, ball, level.fastest_ball)):
            if not self._held[k] % _PATIENCE:
                self._error[k] = self._random.gauss(0.0, level.scatter)
            self._held[k] += 1
            return striker.play(drive, ball, self._kick(k, ball), self._held[k] > level.hesitation)
        self._held[k] = 0
        if (self._ticks + k) % 2:  # guarding needs no more than 50 Hz
            return None
        if ball is None:
            return Command(k + 1, 0.5, 0.0, level.slide_speed)
        position = guard_position(drive, ball, level.cover)
        return Command(k + 1, position, guard_angle(drive, ball), level.slide_speed)

    def _kick(self, k: int, ball: Path) -> Kick:
        level = self._level
        heading = level.aims * heading_to_goal(ball) + self._error[k]
        tolerance = level.tolerance + 0.01 * min(1.0, abs(ball.vx) + abs(ball.vy) + self._held[k] / _PATIENCE / 2)
        return Kick(heading, level.power, tolerance, level.slide_speed)


def heading_to_goal(ball: Path) -> float:
    """Straight ahead if that is on target, and otherwise just inside the near post."""
    aim = min(g.WIDTH / 2 + 0.04, max(g.WIDTH / 2 - 0.04, ball.y))
    return math.atan2(aim - ball.y, g.LENGTH - ball.x)
