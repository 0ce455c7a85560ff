"""The lesson's steps: one small drill for each skill, judged by what the ball does."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Role
from fuzbai_app.play.drills.attempt import Attempt, BallSample
from fuzbai_app.play.drills.catalogue import Drill, Goalkeeping, Outcome, Passing, Shooting, shot_beside_keeper
from fuzbai_app.play.drills.hints import centimetres, why_no_kick

_AT_FEET = 0.032  # m ahead of a rod
_LINED_UP = 0.012  # m
_TARGET_RADIUS = 0.04
_HARD = 3.5  # m/s, which a tap doesn't reach


def _at_feet(table: Table, role: Role, aside: float = 0.0) -> BallSample:
    return BallSample(table.own_rods[role - 1].x + _AT_FEET, table.middle + aside)


class Step(Drill):
    timed = False
    seconds = 25.0

    def target(self, table: Table) -> tuple[float, float, float] | None:
        """Returns a ring to draw on the table: its x, y and radius."""
        return None


class _AtTheAttack(Step):
    """This is a skill with the ball at the attack, which fails if the ball gets away."""

    own: ClassVar[tuple[Role, ...]] = (Role.ATTACK,)

    @abstractmethod
    def done(self, attempt: Attempt) -> bool: ...

    def serve(self, table: Table, random: np.random.Generator) -> BallSample:
        return _at_feet(table, Role.ATTACK)

    def judge(self, attempt: Attempt) -> Outcome:
        if self.done(attempt):
            return True, "Done"
        ahead = attempt.ball.x - attempt.table.own_rods[-1].x
        gone = abs(ahead) > 0.12 and ahead * attempt.ball.vx >= 0
        return (False, "Not yet") if gone or attempt.seconds > self.seconds else None

    def hint(self, attempt: Attempt) -> str:
        return why_no_kick(attempt, attempt.table.own_rods[-1])


class Slide(_AtTheAttack):
    name = "slide"
    aim = "Slide a figure behind the ball."

    def serve(self, table: Table, random: np.random.Generator) -> BallSample:
        return BallSample(table.own_rods[-1].x + 0.05, table.middle + 0.07)

    def done(self, attempt: Attempt) -> bool:
        attack = attempt.table.own_rods[-1]
        return attempt.at_rest > 0.3 and all(abs(m.beside(attack)) < _LINED_UP for m in attempt.moments[-30:])

    def hint(self, attempt: Attempt) -> str:
        attack = attempt.table.own_rods[-1]
        if not attack.reaches(attempt.ball.x, attempt.ball.y):
            return "You played the ball away. For now, only slide."
        return f"Your nearest figure was {centimetres(attempt.moments[-1].beside(attack))} beside the ball."


class KickStep(_AtTheAttack):
    name = "kick"
    aim = "Kick the ball away."

    def done(self, attempt: Attempt) -> bool:
        return attempt.ball.vx > 0.8 and attempt.ball.x > attempt.table.own_rods[-1].x + 0.1


class Block(Step, Goalkeeping):
    name = "block"
    aim = "Block the shot with your goalkeeper."
    seconds = 3.0

    def serve(self, table: Table, random: np.random.Generator) -> BallSample:
        return shot_beside_keeper(table, random, slowest=0.7, fastest=0.8, steepest=0.04)


class Stop(_AtTheAttack):
    name = "stop"
    aim = "Stop the ball and hold it."

    def serve(self, table: Table, random: np.random.Generator) -> BallSample:
        return BallSample(table.own_rods[-1].x + 0.32, table.middle, -0.5)

    def done(self, attempt: Attempt) -> bool:
        return min(attempt.at_rest, attempt.at_attack) > 0.5

    def hint(self, attempt: Attempt) -> str:
        attack = attempt.table.own_rods[-1]
        arrival = attempt.arrival(attack)
        if arrival and abs(gap := arrival.beside(attack)) > attack.side_reach:
            return f"The ball passed {centimetres(gap)} from your figure. Stay in its path."
        return "The ball met your figure and got away. Be stopping it before it arrives, and don't kick."


class MoveStep(_AtTheAttack):
    name = "move"
    aim = "Move the ball along the rod, into the ring."

    def target(self, table: Table) -> tuple[float, float, float]:
        return table.own_rods[-1].x + _AT_FEET / 2, table.middle + 0.13, _TARGET_RADIUS

    def _off(self, attempt: Attempt) -> float:
        return attempt.ball.y - self.target(attempt.table)[1]

    def done(self, attempt: Attempt) -> bool:
        return attempt.at_attack > 0.3 and abs(self._off(attempt)) < _TARGET_RADIUS

    def hint(self, attempt: Attempt) -> str:
        if attempt.at_attack:
            return f"The ball ended {centimetres(self._off(attempt))} from the ring."
        return "The ball left your rod. Stop it first, and keep stopping it while you slide."


class Aim(Step, Shooting):
    name = "aim"
    aim = "Aim at the empty goal, and score."
    rival = ()

    def serve(self, table: Table, random: np.random.Generator) -> BallSample:
        return _at_feet(table, Role.ATTACK, table.own_rods[-1].spacing)


class Power(_AtTheAttack):
    name = "power"
    aim = f"Shoot at {_HARD:g} m/s or more."

    def done(self, attempt: Attempt) -> bool:
        return attempt.ball.vx > _HARD and attempt.ball.x > attempt.table.own_rods[-1].x + 0.06

    def hint(self, attempt: Attempt) -> str:
        if shot := attempt.kick(attempt.table.own_rods[-1]):
            return f"That was {shot.speed:.1f} m/s. Stop the ball, then wind the kick up for longer."
        return super().hint(attempt)


class Pass(Step, Passing):
    name = "pass"
    aim = "Pass to your attack, and keep the ball there."
    rival = ()

    def serve(self, table: Table, random: np.random.Generator) -> BallSample:
        return _at_feet(table, Role.MIDFIELD)


class Shoot(Step, Shooting):
    name = "shoot"
    aim = "Stop, aim, shoot: score past the goalkeeper."


STEPS: tuple[Step, ...] = (Slide(), KickStep(), Block(), Stop(), MoveStep(), Aim(), Power(), Pass(), Shoot(level=1))
