"""A drill at the table. Its score is the trainee's successes against its misses."""

import math
from collections.abc import Callable, Sequence

from fuzbai_app.agents.person import Person
from fuzbai_app.agents.player import Player
from fuzbai_app.match.drills import DRILLS, Training
from fuzbai_app.match.match import Match
from fuzbai_app.match.setup import Setup
from fuzbai_app.referee.referee import Referee
from fuzbai_app.referee.rules import PlayMode, Rules, RuleSet
from fuzbai_app.table.commands import Command
from fuzbai_app.table.events import Call, Event
from fuzbai_app.table.frames import Frame
from fuzbai_app.table.rod import TEAM_INDICES
from fuzbai_app.table.table import Table
from fuzbai_app.table.teams import Role, Team


class _Coach(Referee):
    def __init__(self, training: Training, table: Table) -> None:
        super().__init__(Rules(RuleSet.FREE), table)
        self._training = training
        self._seconds = self._at_attack = 0.0

    def _judge(self, frame: Frame, seconds: float) -> None:
        team, own = self._training.team, self.table.view(self._training.team, frame)
        (x, y, _), (vx, vy, _) = own.ball_position.tolist(), own.ball_velocity.tolist()
        self.played += seconds
        self._seconds += seconds
        self._at_attack = self._at_attack + seconds if self.table.own_rods[-1].reaches(x, y) else 0.0
        if outcome := DRILLS[self._training.drill].judge(self.table, (x, y, vx, vy), self._seconds, self._at_attack):
            self._seconds = self._at_attack = 0.0
            winner, (red, blue) = team if outcome[0] else team.opponent, self.score
            self.events.append(Event(frame.time, Call.GOAL, outcome[1], winner))
            self.score, self.mode, self._ball_was_out = (red + 1 - winner, blue + winner), PlayMode.SERVE, False
            self._stopped_at = frame.time
            if sum(self.score) == self._training.attempts:
                self.finish("The drill is over")


class DrillMatch(Match):
    def __init__(self, setup: Setup, players: Sequence[Player], warn: Callable[[str], None]) -> None:
        super().__init__(setup, players, warn)
        assert setup.training is not None
        self._drill, self._trainee = DRILLS[setup.training.drill], setup.training.team
        players[self._trainee].coached(setup.training.drill)
        self.referee = _Coach(setup.training, self.table)
        self._playing = {self._trainee: self._drill.own, self._trainee.opponent: self._drill.rival}
        for team, roles in self._playing.items():
            if isinstance(person := players[team], Person) and roles:
                person.confine([role - 1 for role in roles])
            for role, index in zip(Role, TEAM_INDICES[team], strict=True):
                if role not in roles:
                    self.sim.place_rod(index, 0.5, math.pi / 2 * team.forward)
        self.frame = self.sim.state()

    def _order(self, team: Team, commands: Sequence[Command]) -> None:
        super()._order(team, [command for command in commands if command.drive in self._playing[team]])

    def _serve(self) -> None:
        ball = self._drill.serve(self.table, self._serves)
        self.sim.place_ball(*(self.table.mirror.ball(*ball) if self._trainee else ball))


def new_match(setup: Setup, players: Sequence[Player], warn: Callable[[str], None]) -> Match:
    return (DrillMatch if setup.training else Match)(setup, players, warn)
