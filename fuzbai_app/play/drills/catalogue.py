"""Drills: seeded situations with a plain outcome. All is in the trainee's own view."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Role
from fuzbai_app.play.drills.attempt import Attempt, BallSample
from fuzbai_app.play.drills.hints import why_no_goal, why_no_pass, why_not_blocked
from fuzbai_app.runtime.errors import FuzbaiError

SPARRING_PARTNER = "club"
STANDARD = 0  # the level on which agents are scored and trained
LEVELS = (1, 2, 3, 4, 5)
Outcome = tuple[bool, str] | None  # whether it succeeded, and why; None while it goes on
_MARGIN = 0.09  # m from a rod, beyond which the ball is gone
_CLEARED = 0.2  # m from the goal line, beyond which a ball that rolls away counts as saved
_REBOUND, _STOPPED = 0.2, 0.05  # m/s at which a shot counts as having come back, and as having stopped
_RECEIVED = 0.5  # s for which the attack must keep a pass


def title_of(code: str) -> str:
    return code.capitalize().replace("/", ", level ")


@dataclass(frozen=True)
class Drill(ABC):
    """Rods that take no part are lifted and stay so."""

    level: int = STANDARD

    name: ClassVar[str]  # a code, under which scores are stored
    timed: ClassVar[bool] = True  # whether running out of time is a miss

    @property
    def code(self) -> str:
        return f"{self.name}/{self.level}" if self.level else self.name

    @property
    def title(self) -> str:
        return title_of(self.code)

    @property
    def own(self) -> tuple[Role, ...]:
        return ()

    @property
    def rival(self) -> tuple[Role, ...]:
        return ()

    @property
    def seconds(self) -> float:
        """One attempt lasts at most this long."""
        return 8.0 if self.level else 6.0

    @property
    @abstractmethod
    def aim(self) -> str: ...

    @property
    def difficulty(self) -> str:
        """Says in a few words what sets this level apart."""
        return ""

    @abstractmethod
    def serve(self, table: Table, random: np.random.Generator) -> BallSample: ...

    @abstractmethod
    def judge(self, attempt: Attempt) -> Outcome: ...

    @abstractmethod
    def hint(self, attempt: Attempt) -> str:
        """Explains what went wrong in an attempt that failed."""

    def hindered(self, command: Command) -> Command:
        """Returns a rival's command as this level lets it reach the rod."""
        return command


class Goalkeeping(Drill):
    name = "goalkeeping"
    aim = "Keep each shot out, with the goalkeeper alone. Line up with the ring, then follow the ball."
    own = (Role.GOALKEEPER,)
    timed = False
    # By level: the least and the greatest speed in m/s, and the steepest slope. A straight shot can be met by
    # lining up with its cue, however fast it is.
    _SHOTS = ((1.0, 3.0, 0.04), (1.4, 3.2, 0.08), (1.8, 3.3, 0.12), (2.1, 3.5, 0.16), (2.4, 3.7, 0.2))

    @property
    def seconds(self) -> float:
        return 2.0 if self.level else 1.5

    @property
    def difficulty(self) -> str:
        if not self.level:
            return "1.6 to 4 m/s, from anywhere"
        slowest, fastest, slope = self._SHOTS[self.level - 1]
        return f"{slowest:g} to {fastest:g} m/s, up to {math.degrees(math.atan(slope)):.0f}° off straight"

    def serve(self, table: Table, random: np.random.Generator) -> BallSample:
        if self.level:
            return shot_beside_keeper(table, random, *self._SHOTS[self.level - 1])
        x, y, aim, speed = random.uniform((0.55, 0.15, -0.375, 1.6), (0.85, 0.55, 0.375, 4.0)).tolist()
        x, y = x * table.length / FUZBAI.length, y * table.width / FUZBAI.width
        aim = table.middle + aim * table.goal_width
        way = math.hypot(x, aim - y)
        return BallSample(x, y, -speed * x / way, speed * (aim - y) / way)

    def judge(self, attempt: Attempt) -> Outcome:
        ball = attempt.ball
        if ball.x < -attempt.table.ball_radius:
            return False, "Conceded"
        return (True, "Saved") if attempt.seconds > self.seconds or (ball.x > _CLEARED and ball.vx > 0) else None

    def hint(self, attempt: Attempt) -> str:
        return why_not_blocked(attempt, attempt.table.own_rods[0])


def shot_beside_keeper(
    table: Table, random: np.random.Generator, slowest: float, fastest: float, steepest: float
) -> BallSample:
    """Draws a shot that is on target, but never at a goalkeeper who stays in the middle."""
    x, off, slope, speed = random.uniform((0.55, 0.2, -steepest, slowest), (0.7, 0.31, steepest, fastest)).tolist()
    x, crossing = x * table.length, table.middle + float(random.choice((-1, 1))) * off * table.goal_width
    vx = -speed / math.hypot(1.0, slope)
    return BallSample(x, crossing + slope * (x - table.own_rods[0].x), vx, slope * vx)


def rolling_at(table: Table, role: Role, random: np.random.Generator) -> BallSample:
    ahead, y, vx, vy = random.uniform((-0.015, 0.15, -0.02, -0.15), (0.03, 0.55, 0.02, 0.15)).tolist()
    return BallSample(table.own_rods[role - 1].x + ahead, y * table.width / FUZBAI.width, vx, vy)


class Shooting(Drill):
    name = "shooting"
    aim = "Score from the attack before the clock runs out."
    own = (Role.ATTACK,)
    # By level: the share of their speed at which the defenders slide, and whether the defence joins the goalkeeper.
    _DEFENDERS = ((0.01, False), (0.1, False), (0.04, True), (0.1, True), (0.7, True))
    _SECONDS = (8.0, 8.0, 5.0, 3.5, 1.5)

    @property
    def seconds(self) -> float:
        return self._SECONDS[self.level - 1] if self.level else super().seconds

    @property
    def rival(self) -> tuple[Role, ...]:
        both = not self.level or self._DEFENDERS[self.level - 1][1]
        return (Role.GOALKEEPER, Role.DEFENCE) if both else (Role.GOALKEEPER,)

    @property
    def difficulty(self) -> str:
        words = "A slow goalkeeper", "A quicker goalkeeper", "Two slow rods", "Two quicker rods", "Two quick rods"
        return f"{words[self.level - 1]}, in {self.seconds:g} s" if self.level else "Club's two rods, in 6 s"

    def hindered(self, command: Command) -> Command:
        return command._replace(slide_speed=self._DEFENDERS[self.level - 1][0]) if self.level else command

    def serve(self, table: Table, random: np.random.Generator) -> BallSample:
        return rolling_at(table, Role.ATTACK, random)

    def judge(self, attempt: Attempt) -> Outcome:
        table, ball = attempt.table, attempt.ball
        attack = table.own_rods[-1]
        if ball.x > table.length + table.ball_radius:
            return True, "Scored"
        spent = table.length > ball.x > attack.x + _MARGIN and (ball.vx < -_REBOUND or ball.speed < _STOPPED)
        if ball.x < attack.x - _MARGIN or spent:
            return False, "Missed"
        return (False, "Too slow") if attempt.seconds > self.seconds else None

    def hint(self, attempt: Attempt) -> str:
        return why_no_goal(attempt)


class Passing(Drill):
    name = "passing"
    own = (Role.MIDFIELD, Role.ATTACK)
    rival: ClassVar[tuple[Role, ...]] = (Role.MIDFIELD,)
    _SLIDING = (0.01, 0.045, 0.08, 0.11, 0.7)  # the share of its speed at which their midfield slides, by level

    @property
    def aim(self) -> str:
        return f"Pass from midfield to attack within {self.seconds:g} s, and keep the ball there for half a second."

    @property
    def difficulty(self) -> str:
        words = "barely moves", "is slow", "follows the ball", "is quick", "is very quick"
        return f"Their midfield {words[self.level - 1]}" if self.level else "Club's midfield, in 6 s"

    def hindered(self, command: Command) -> Command:
        return command._replace(slide_speed=self._SLIDING[self.level - 1]) if self.level else command

    def serve(self, table: Table, random: np.random.Generator) -> BallSample:
        return rolling_at(table, Role.MIDFIELD, random)

    def judge(self, attempt: Attempt) -> Outcome:
        *_, midfield, attack = attempt.table.own_rods
        if attempt.at_attack >= _RECEIVED:
            return True, "Received"
        if not midfield.x - _MARGIN < attempt.ball.x < attack.x + _MARGIN:
            return False, "Lost"
        return (False, "Too slow") if attempt.seconds > self.seconds and not attempt.at_attack else None

    def hint(self, attempt: Attempt) -> str:
        return why_no_pass(attempt)


DRILLS = {drill.name: drill for drill in (Goalkeeping(), Shooting(), Passing())}


def drill_named(name: str, level: int = STANDARD) -> Drill:
    if name not in DRILLS:
        raise FuzbaiError(f"Unknown drill {name!r}. Choose {', '.join(DRILLS)}.")
    if level not in (STANDARD, *LEVELS):
        raise FuzbaiError(
            f"A drill's level is from 1 to {LEVELS[-1]}, or {STANDARD} for the standard one, not {level}."
        )
    return type(DRILLS[name])(level)
