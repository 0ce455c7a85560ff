"""Drills made from a player's own games: the balls that got past a rod, and those that it did nothing with."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Role, Team
from fuzbai_app.play.drills.attempt import KICKED, Attempt, BallSample
from fuzbai_app.play.drills.catalogue import Drill, Outcome
from fuzbai_app.play.drills.hints import why_no_goal, why_no_kick, why_not_blocked
from fuzbai_app.recording.log import MatchLog

_AROUND = 2.5  # s to either side of a moment, in which its situation is looked for
_STRAIGHT = math.cos(math.radians(6))
_SHORTEST_RUN = 0.04  # m, of a ball's last straight run at a rod's reach
_SHIFT = 0.004  # m sideways, so that no two attempts are quite alike
_SETTLED = 0.3  # m/s, at which a ball that a rod had is served again at most
_GONE = 0.09  # m behind a rod


@dataclass(frozen=True)
class OwnDrill(Drill):
    role: Role = Role.GOALKEEPER
    balls: tuple[BallSample, ...] = ()

    @property
    def own(self) -> tuple[Role, ...]:
        return (self.role,)

    @property
    def title(self) -> str:
        return f"{self.role.label.title()}: {self.name} balls"

    def rod(self, table: Table) -> Rod:
        return table.own_rods[self.role - 1]

    def serve(self, table: Table, random: np.random.Generator) -> BallSample:
        ball = self.balls[random.integers(len(self.balls))]
        y = ball.y + random.uniform(-_SHIFT, _SHIFT)
        return ball._replace(y=min(max(y, table.ball_radius), table.width - table.ball_radius))


class Conceded(OwnDrill):
    name = "conceded"
    timed = False
    seconds = 2.5

    @property
    def aim(self) -> str:
        return f"Block each ball with the {self.role.label} alone. Each comes as it did in your game."

    def judge(self, attempt: Attempt) -> Outcome:
        ball, rod = attempt.ball, self.rod(attempt.table)
        if self.role is Role.GOALKEEPER and ball.x < -attempt.table.ball_radius:
            return False, "Conceded"
        if self.role is not Role.GOALKEEPER and ball.x < rod.x - _GONE:
            return False, "Let through"
        cleared = ball.x > rod.x + _GONE and ball.vx > 0
        return (True, "Blocked") if cleared or attempt.seconds > self.seconds else None

    def hint(self, attempt: Attempt) -> str:
        return why_not_blocked(attempt, self.rod(attempt.table))


class Wasted(OwnDrill):
    name = "wasted"

    @property
    def rival(self) -> tuple[Role, ...]:
        """The rival has its next rod, and against the attack also its goalkeeper."""
        ahead = {Role.MIDFIELD: (Role.MIDFIELD,), Role.ATTACK: (Role.GOALKEEPER, Role.DEFENCE)}
        return ahead.get(self.role, (Role.ATTACK,))

    @property
    def aim(self) -> str:
        task = "Score" if self.role is Role.ATTACK else f"Play the ball past their {self.rival[0].label}"
        return f"{task} before the clock runs out. The ball lies where your {self.role.label} had it in your game."

    def judge(self, attempt: Attempt) -> Outcome:
        table, ball, rod = attempt.table, attempt.ball, self.rod(attempt.table)
        theirs = table.length - table.own_rods[self.rival[0] - 1].x
        if self.role is Role.ATTACK and ball.x > table.length + table.ball_radius:
            return True, "Scored"
        if self.role is not Role.ATTACK and ball.x > theirs + _GONE:
            return (True, "Through") if attempt.kick(rod) else (False, "Lost")
        spent = table.length > ball.x > rod.x + _GONE and (ball.vx < -0.2 or attempt.at_rest > 0)
        if spent or ball.x < max(0.0, rod.x - _GONE):
            return False, "Lost"
        return (False, "Too slow") if attempt.seconds > self.seconds else None

    def hint(self, attempt: Attempt) -> str:
        rod = self.rod(attempt.table)
        if self.role is Role.ATTACK:
            return why_no_goal(attempt)
        if attempt.kick(rod) is None:
            return why_no_kick(attempt, rod)
        return f"It didn't get past their {self.rival[0].label}. Stop the ball, and aim between two of their figures."


def _track(log: MatchLog, team: Team, time: float) -> tuple[Floats, Floats]:
    """Returns each nearby frame's distance in time, and the ball's x, y, vx and vy in the team's view."""
    rows = log.frames.span(time - _AROUND, time + _AROUND)
    balls = np.hstack([log.frames.ball_position[rows, :2], log.frames.ball_velocity[rows, :2]])
    if team is Team.BLUE:
        balls = (log.table.length, log.table.width, 0.0, 0.0) - balls
    return np.abs(log.frames.time[rows] - time), balls


def balls_let_through(log: MatchLog, team: Team, role: Role, moments: Iterable[float]) -> list[BallSample]:
    """Each ball starts where its last straight run at the rod began: at a foot, or at the wall for a bank shot."""
    rod, found = log.table.own_rods[role - 1], []
    front = rod.x + rod.reach
    for time in moments:
        away, balls = _track(log, team, time)
        arrivals = np.flatnonzero((balls[:-1, 0] > front) & (balls[1:, 0] <= front) & (balls[:-1, 2] < -KICKED))
        if not len(arrivals):
            continue
        last = arrivals[away[arrivals].argmin()]
        velocities = balls[: last + 1, 2:]
        speeds = np.hypot(*velocities.T)
        straight = (velocities @ velocities[-1] > _STRAIGHT * speeds * speeds[-1]) & (speeds > 0.8 * speeds[-1])
        first = np.flatnonzero(~straight).max(initial=-1) + 1
        ball = BallSample(*balls[first].tolist())
        start = max(ball.x, front + _SHORTEST_RUN)
        found.append(ball._replace(x=start, y=ball.y_at(start)))
    return found


def balls_had(log: MatchLog, team: Team, role: Role, moments: Iterable[float]) -> list[BallSample]:
    """Each ball starts where the rod had it, slowly enough to be played again."""
    rod, found = log.table.own_rods[role - 1], []
    for time in moments:
        away, balls = _track(log, team, time)
        had = np.flatnonzero((np.abs(balls[:, 0] - rod.x) < rod.reach) & np.isfinite(balls).all(axis=1))
        if len(had):
            x, y, _, vy = balls[had[away[had].argmin()]].tolist()
            ahead = min(max(x - rod.x, -rod.reach / 4), rod.reach / 2)
            found.append(BallSample(rod.x + ahead, y, 0.0, min(max(vy, -_SETTLED), _SETTLED)))
    return found
