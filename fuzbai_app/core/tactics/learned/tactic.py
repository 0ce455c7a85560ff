"""The learned agent's state, and what it does between two choices."""

from collections.abc import Sequence

from fuzbai_app.core.config.params import Drives
from fuzbai_app.core.skills.control import has_ball
from fuzbai_app.core.skills.estimator import StateEstimator
from fuzbai_app.core.skills.rivals import Rivals
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import Row
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.tactics.learned.guarding import POSES, SHIFTS, LearnedGuard
from fuzbai_app.core.tactics.learned.handling import Handler
from fuzbai_app.core.tactics.tactic import Tactic

# Ticks between two choices. A rod without the ball is too slow for more to matter.
BALL_PERIOD, GUARD_PERIOD = 3, 9


def inward(ball: BallTrajectory) -> float:
    """The sign of y toward the field's middle. The networks see the ball on one half only, and so learn both."""
    return 1.0 if ball.y <= ball.table.middle else -1.0


class LearnedTactic(Tactic):
    def __init__(self, table: Table, limits: Drives) -> None:
        self.estimator, self.rivals = StateEstimator(table, limits), Rivals()
        self.guards, self.handlers = [LearnedGuard() for _ in table.own_rods], [Handler() for _ in table.own_rods]
        self.ticks = 0
        self.holder = -1  # the drive that has the ball, if any
        self.kept = 0  # ticks for which the referee has been counting against one of its rods
        self._counted = -1

    def look(self, table: Table, first: Row, second: Row) -> BallTrajectory | None:
        self.rivals.update(first, second)
        self.ticks += 1
        self.holder = -1
        ball = self.estimator.update(table, first, second)
        if ball is None:
            self.kept = 0
            return None
        nearest = table.nearest_rod(ball.x)
        if abs(ball.x - nearest.x) <= nearest.reach:
            counted = max(1, nearest.index)  # goalkeeper and defence count as one
            self.kept, self._counted = self.kept + 1 if counted == self._counted else 0, counted
        for k in range(4):
            if self.holder < 0 and has_ball(self.estimator.drives[k], ball, self.estimator.seen_x):
                self.holder = k
        return ball

    def asks_about_ball(self) -> bool:
        return self.ticks % BALL_PERIOD == 0 and self.holder >= 0 and not self.handlers[self.holder].control.busy()

    def asks_about_guard(self) -> bool:
        return self.ticks % GUARD_PERIOD == 0

    def handle(self, ball: BallTrajectory, choice: int) -> None:
        self.handlers[self.holder].begin(self.estimator.drives[self.holder], ball, choice, inward(ball))

    def stand(self, ball: BallTrajectory, choices: Sequence[int]) -> None:
        """Three choices for each rod, as `guarding.HEADS` lists them."""
        for k in range(4):
            guard = self.guards[k]
            guard.shift = SHIFTS[choices[3 * k]] * inward(ball)
            guard.pose, guard.behind = POSES[choices[3 * k + 1]], choices[3 * k + 2]

    def command(self, k: int, ball: BallTrajectory | None) -> Command | None:
        drive, handler = self.estimator.drives[k], self.handlers[k]
        if ball is None:
            handler.let_go()
            return Command(k + 1, 0.5, POSES[0], 1.0, 1.0)
        if k == self.holder or handler.control.busy():
            return handler.command(drive, ball)
        handler.let_go()
        if (self.ticks + k) % 2:  # guarding needs no more than 50 Hz
            return None
        return self.guards[k].command(drive, ball, self.estimator.seen_x)
