"""A drill at the table. Its score is the trainee's successes against its misses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fuzbai_app.core.rules.judge import Judge
from fuzbai_app.core.rules.referee import Referee
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.rod import TEAM_INDICES
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Role, Team
from fuzbai_app.play.drills.attempt import Attempt
from fuzbai_app.play.drills.catalogue import Drill
from fuzbai_app.play.matches.task import Task
from fuzbai_app.play.seats.person.seat import Person
from fuzbai_app.play.seats.player import Player
from fuzbai_app.runtime.errors import FuzbaiError

if TYPE_CHECKING:
    from fuzbai_app.engines.bullet.simulator import Simulator

MAX_ATTEMPTS = 100_000
_COACHED_WAIT = 220  # ticks


@dataclass(frozen=True)
class DrillTask(Task):
    drill: Drill
    team: Team = Team.RED
    attempts: int = 10  # 0 for no end
    enough: int = 0  # successes at which it ends early; 0 for none
    coached: bool = False  # for a person: each miss is explained, and there is time to read why

    def __post_init__(self) -> None:
        if not 0 <= self.attempts <= MAX_ATTEMPTS:
            raise FuzbaiError(f"A drill has at most {MAX_ATTEMPTS} attempts, not {self.attempts}.")

    @property
    def drill_code(self) -> str:
        return self.drill.code

    @property
    def serve_wait(self) -> int:
        return _COACHED_WAIT if self.coached else super().serve_wait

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
        commands = [command for command in commands if command.drive in roles]
        return commands if team is self.team else [self.drill.hindered(command) for command in commands]


class _DrillJudge(Judge):
    def __init__(self, training: DrillTask, table: Table) -> None:
        self._training, self._table = training, table
        self.new_rally()

    def new_rally(self) -> None:
        self._attempt = Attempt(self._table)

    def watch(self, frame: Frame, seconds: float) -> Event | None:
        training, attempt = self._training, self._attempt
        attempt.add(self._table.view(training.team, frame), seconds)
        outcome = training.drill.judge(attempt)
        if outcome is None:
            return None
        succeeded, why = outcome
        if training.coached and not succeeded:
            why = f"{why}. {training.drill.hint(attempt)}"
        return Event(frame.time, Call.GOAL, why, training.team if succeeded else training.team.opponent)

    def ending(self, score: tuple[int, int]) -> str | None:
        training = self._training
        over = sum(score) == training.attempts or 0 < training.enough <= score[training.team]
        return "The drill is over" if over else None
