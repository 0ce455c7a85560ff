"""A built-in agent in a seat."""

from collections.abc import Callable, Sequence

from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import Observation
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.tactics.on_sight import Level, OnSightTactic
from fuzbai_app.core.tactics.pro.agent import ProTactic
from fuzbai_app.core.tactics.pro.style import Style
from fuzbai_app.core.tactics.tactic import Tactic
from fuzbai_app.core.tactics.weakness import Senses, Weakness
from fuzbai_app.play.seats.player import Player


class SkilledPlayer(Player):
    def __init__(self, make: Callable[[Table, int], Tactic], weakness: Weakness | None = None) -> None:
        """`make` gives a new tactic for a table and a seed."""
        self.make, self.weakness = make, weakness
        self.begin(0)

    def begin(self, seed: int, table: Table = FUZBAI) -> None:
        self._table, self.tactic = table, self.make(table, seed)
        self._senses = Senses(self.weakness, seed + 1) if self.weakness else None
        if self._senses:
            self._senses.slow_down(self.tactic.estimator)

    def coached(self, drill: str) -> None:
        self.tactic.coached(drill)

    def choose(self, ball: BallTrajectory) -> None:
        """For a tactic that leaves its choices to something that isn't compiled."""

    def act(self, seen: Observation) -> Sequence[Command]:
        tactic, commands, (first, second) = self.tactic, [], seen.rows.tolist()
        if self._senses:
            self._senses.blur(first, second)
        ball = tactic.look(self._table, first, second)
        if ball is not None:
            self.choose(ball)
        for k in range(4):
            if command := tactic.command(k, ball):
                tactic.estimator.ordered(command)
                commands.append(self._senses.slowed(command) if self._senses else command)
        return commands


class OnSightPlayer(SkilledPlayer):
    def __init__(self, level: Level, weakness: Weakness | None = None) -> None:
        super().__init__(lambda table, seed: OnSightTactic(level, table, seed), weakness)


class Pro(SkilledPlayer):
    def __init__(self, style: Style | None = None, weakness: Weakness | None = None) -> None:
        super().__init__(lambda table, _: ProTactic(style or Style(), table), weakness)
