"""What is played at a table. A task sets a scene up and judges it, and `Match` runs the same loop for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fuzbai_app.core.rules.judge import GameJudge
from fuzbai_app.core.rules.referee import Referee
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.seats.player import Player

if TYPE_CHECKING:  # a window makes tasks, and has no need of Bullet
    from fuzbai_app.engines.bullet.simulator import Simulator


SERVE_WAIT = 100  # ticks for which the ball is out of play


def game_seeds(seed: int) -> list[int]:
    """Derives one seed each for the cameras, the serves, red and blue."""
    seeds: list[int] = np.random.SeedSequence(seed).generate_state(4).tolist()
    return seeds


@dataclass(frozen=True)
class Task:
    """This one is an ordinary game. A task is a value that crosses pipes, so what changes in play is its judge's."""

    @property
    def opening(self) -> Frame | None:
        """This is a scene that stands still until the first serve."""
        return None

    @property
    def drill_code(self) -> str:
        """This code marks the task's log as a drill's."""
        return ""

    @property
    def serve_wait(self) -> int:
        return SERVE_WAIT

    def set_up(self, sim: "Simulator", players: Sequence[Player]) -> None:
        """Runs before the first frame, when the rods are upright in the middle and there is no ball."""

    def referee(self, rules: Rules, table: Table) -> Referee:
        return Referee(rules, table, GameJudge(rules, table, infers=False))

    def serve(self, sim: "Simulator", random: np.random.Generator) -> None:
        table = sim.table
        sim.place_ball(table.length / 2, table.serve_y, *random.uniform(-table.serve_speed, table.serve_speed, 2))

    def allowed(self, team: Team, commands: Sequence[Command]) -> Sequence[Command]:
        """Returns those of a team's commands that reach its rods."""
        return commands
