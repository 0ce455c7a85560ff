"""One rally from a frame, as far as the frame knows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fuzbai_app.core.physics.ball import MAX_BALL_SPEED
from fuzbai_app.core.rules.judge import GameJudge
from fuzbai_app.core.rules.referee import Referee
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.play.matches.task import Task
from fuzbai_app.play.seats.player import Player

if TYPE_CHECKING:
    from fuzbai_app.engines.bullet.simulator import Simulator

_HIGHEST_BALL = 0.5  # m


class _OneRallyJudge(GameJudge):
    def ending(self, score: tuple[int, int]) -> str:
        return "The rally is over"


@dataclass(frozen=True)
class Situation(Task):
    frame: Frame

    @property
    def opening(self) -> Frame:
        return self.frame

    def set_up(self, sim: "Simulator", players: Sequence[Player]) -> None:
        positions = np.nan_to_num(self.frame.rod_position, nan=0.5).clip(0, 1)
        angles = np.where(np.isfinite(self.frame.rod_angle), self.frame.rod_angle, 0.0)
        for index, (position, angle) in enumerate(zip(positions.tolist(), angles.tolist(), strict=True)):
            sim.place_rod(index, position, wrap_angle(angle))

    def referee(self, rules: Rules, table: Table) -> Referee:
        return Referee(rules, table, judge=_OneRallyJudge(rules, table))

    def serve(self, sim: "Simulator", random: np.random.Generator) -> None:
        """A frame has no spin, so the ball rolls."""
        table, radius = sim.table, sim.table.ball_radius
        furthest = table.length - radius, table.width - radius, _HIGHEST_BALL
        x, y, z = np.nan_to_num(self.frame.ball_position).clip(radius, furthest)
        vx, vy, vz = np.nan_to_num(self.frame.ball_velocity).clip(-MAX_BALL_SPEED / 2, MAX_BALL_SPEED / 2)
        sim.place_ball(x, y, vx, vy, z=max(z, table.resting_height(x, y)), vz=vz)
