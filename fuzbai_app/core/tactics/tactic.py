"""What every built-in agent has: a tactic, which decides for its four rods."""

from fuzbai_app.core.skills.estimator import StateEstimator
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import Row
from fuzbai_app.core.table.table import Table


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
