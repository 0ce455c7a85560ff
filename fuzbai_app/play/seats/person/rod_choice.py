"""Which of a person's rods can best play the ball."""

from fuzbai_app.core.skills.trajectory import BallTrajectory

_MIDFIELD = 2
_CONVINCED = 8  # ticks for which another rod must be the better one
_LEAST_HOLD, _OVERRIDE = 25, 150  # ticks for which a rod stays in hand, once chosen here or by the person
_FLYING = 2.5  # m/s; nobody reacts to such a ball before it has hit something


class RodChoice:
    """It waits before it changes rods, so that the choice doesn't flicker."""

    def __init__(self, rod: int) -> None:
        self._rod = self._rival = rod
        self._better_for = self._locked = 0
        self._new = True

    def override(self, rod: int, ticks: int = _OVERRIDE) -> None:
        self._rod, self._locked = rod, ticks

    def update(self, ball: BallTrajectory | None) -> int:
        best = _MIDFIELD if ball is None else self._best(ball)
        self._better_for = self._better_for + 1 if best == self._rival else 0
        self._rival = best
        self._locked -= 1
        if best != self._rod and (self._new or self._better_for >= _CONVINCED) and self._locked <= 0:
            self._rod, self._locked = best, _LEAST_HOLD
        self._new = False
        return self._rod

    def _best(self, ball: BallTrajectory) -> int:
        if abs(ball.vx) > _FLYING:
            return self._rod
        rods, soon = ball.table.own_rods, ball.x + ball.vx * 0.15
        reach = rods[0].reach
        if abs(soon - rods[self._rod].x) < reach + 0.012:
            return self._rod
        # Behind the ball, unless it is on its way to the next rod.
        front = soon + reach + max(0.0, ball.vx) * 0.3
        return max((k for k, rod in enumerate(rods) if rod.x < front), default=0)
