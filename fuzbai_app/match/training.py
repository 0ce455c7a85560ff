"""A drill at the table. Its score is the trainee's successes against its misses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fuzbai_app.agents.person import Person
from fuzbai_app.agents.player import Player
from fuzbai_app.match.drills import Drill
from fuzbai_app.match.task import Task
from fuzbai_app.referee.judge import Judge
from fuzbai_app.referee.referee import Referee
from fuzbai_app.referee.rules import Rules, RuleSet
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.table.commands import Command
from fuzbai_app.table.events import Call, Event
from fuzbai_app.table.frames import Frame
from fuzbai_app.table.rod import TEAM_INDICES
from fuzbai_app.table.table import Table
from fuzbai_app.table.teams import Role, Team

if TYPE_CHECKING:
    from fuzbai_app.sim.simulator import Simulator

MAX_ATTEMPTS = 100_000


@dataclass(frozen=True)
class Training(Task):
    drill: Drill
    team: Team = Team.RED
    attempts: int = 10  # 0 for no end

    def __post_init__(self) -> None:
        if not 0 <= self.attempts <= MAX_ATTEMPTS:
            raise FuzbaiError(f"A drill has at most {MAX_ATTEMPTS} attempts, not {self.attempts}.")

    def _roles(self, team: Team) -> tuple[Role, ...]:
        return self.drill.own if team is self.team else self.drill.rival

    def set_up(self, sim: "Simulator", players: Sequence[Player]) -> None:
        players[self.team].coached(self.drill.name)
        for team, player in zip(Team, players, strict=True):
            roles = self._roles(team)
            if isinstance(player, Person) and roles:
                player.confine([role - 1 for role in roles])
            for role, index in zip(Role, TEAM_INDICES[team], strict=True):
                if role not in roles:
                    sim.place_rod(index, 0.5, math.pi / 2 * team.forward)

    def referee(self, rules: Rules, table: Table) -> Referee:
        return Referee(Rules(RuleSet.FREE), table, judge=_DrillJudge(self, table))

    def serve(self, sim: "Simulator", random: np.random.Generator) -> None:
        ball = self.drill.serve(sim.table, random)
        sim.place_ball(*(sim.table.mirror.ball(*ball) if self.team else ball))

    def allowed(self, team: Team, commands: Sequence[Command]) -> Sequence[Command]:
        roles = self._roles(team)
        return [command for command in commands if command.drive in roles]


class _DrillJudge(Judge):
    def __init__(self, training: Training, table: Table) -> None:
        self._training, self._table = training, table
        self.new_rally()

    def new_rally(self) -> None:
        self._seconds = self._at_attack = 0.0

    def watch(self, frame: Frame, seconds: float) -> Event | None:
        table, team = self._table, self._training.team
        own = table.view(team, frame)
        (x, y, _), (vx, vy, _) = own.ball_position.tolist(), own.ball_velocity.tolist()
        self._seconds += seconds
        self._at_attack = self._at_attack + seconds if table.own_rods[-1].reaches(x, y) else 0.0
        outcome = self._training.drill.judge(table, (x, y, vx, vy), self._seconds, self._at_attack)
        if outcome is None:
            return None
        succeeded, why = outcome
        return Event(frame.time, Call.GOAL, why, team if succeeded else team.opponent)

    def ending(self, score: tuple[int, int]) -> str | None:
        return "The drill is over" if sum(score) == self._training.attempts else None
