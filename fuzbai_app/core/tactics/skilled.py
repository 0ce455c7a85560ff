"""What the built-in agents share: a tactic, which decides for the four rods, in a player's seat."""

from collections.abc import Callable, Sequence

from fuzbai_app.core.skills.estimator import StateEstimator
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import Observation, Row
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.tactics.player import Player
from fuzbai_app.core.tactics.weakness import Senses, Weakness


class Tactic:
    """One game's play. It holds plain numbers only, so that the batch engine can compile it as it is."""

    estimator: StateEstimator

    def look(self, table: Table, first: Row, second: Row) -> BallTrajectory | None:
        """Take in a tick's report from both cameras, and give the ball."""
        raise NotImplementedError

    def command(self, k: int, ball: BallTrajectory | None) -> Command | None:
        """This tick's command for drive `k`, from 0. None leaves it as it was."""
        raise NotImplementedError

    def coached(self, drill: str) -> None:
        """The game is this drill."""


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
