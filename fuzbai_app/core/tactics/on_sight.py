"""The agents that shoot on sight: one way of playing, at three levels."""

import random
from dataclasses import dataclass

from fuzbai_app.core.skills.aiming import heading_to_goal
from fuzbai_app.core.skills.estimator import StateEstimator
from fuzbai_app.core.skills.guard import guard_angle, guard_position
from fuzbai_app.core.skills.reaction import Reaction
from fuzbai_app.core.skills.striker import Kick, Striker, comes_in_reach
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import Row
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.tactics.tactic import Tactic


@dataclass(frozen=True)
class Level:
    reaction: int  # ticks before it notices that the ball changed course
    hesitation: int  # ticks with the ball before it kicks
    fastest_ball: float  # m/s; a faster one is only blocked
    slide_speed: float  # share of the top speed
    power: float  # share of the top turning speed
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
_GETTING_READY = 0.15  # s before the ball is in reach
_LOOSENESS = 0.01  # m of tolerance that a fast ball or a long wait adds


class OnSightTactic(Tactic):
    def __init__(self, level: Level, table: Table, seed: int) -> None:
        self._level, self._random = level, random.Random(seed)
        self.estimator, self._reaction = StateEstimator(table), Reaction(level.reaction)
        self._strikers = [Striker() for _ in table.own_rods]
        self._held = [0] * 4
        self._error = [0.0] * 4
        self._ticks = 0

    def look(self, table: Table, first: Row, second: Row) -> BallTrajectory | None:
        self._ticks += 1
        return self._reaction.follow(table, self.estimator.update(table, first, second))

    def command(self, k: int, ball: BallTrajectory | None) -> Command | None:
        drive, striker, level = self.estimator.drives[k], self._strikers[k], self._level
        if ball is not None and (striker.swinging() or self._can_play(drive.rod, ball)):
            if not self._held[k] % _PATIENCE:
                self._error[k] = self._random.gauss(0.0, level.scatter)
            self._held[k] += 1
            return striker.play(drive, ball, self._kick(k, ball), self._held[k] > level.hesitation)
        self._held[k] = 0
        if (self._ticks + k) % 2:  # guarding needs no more than 50 Hz
            return None
        if ball is None:
            return Command(k + 1, 0.5, 0.0, level.slide_speed, 1.0)
        position = guard_position(drive, ball, level.cover)
        return Command(k + 1, position, guard_angle(drive, ball), level.slide_speed, 1.0)

    def _can_play(self, rod: Rod, ball: BallTrajectory) -> bool:
        return (
            comes_in_reach(rod, ball, _GETTING_READY) and abs(ball.vx) < self._level.fastest_ball and rod.covers(ball.y)
        )

    def _kick(self, k: int, ball: BallTrajectory) -> Kick:
        level = self._level
        heading = level.aims * heading_to_goal(ball) + self._error[k]
        tolerance = level.tolerance + _LOOSENESS * min(1.0, abs(ball.vx) + abs(ball.vy) + self._held[k] / _PATIENCE / 2)
        return Kick(heading, level.power, tolerance, level.slide_speed)
