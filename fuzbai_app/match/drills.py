"""Drills: seeded situations with a plain outcome. All is in the trainee's own view."""

import math
from abc import ABC, abstractmethod

import numpy as np

from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.table.table import Table
from fuzbai_app.table.teams import Role

SPARRING_PARTNER = "club"
Ball = tuple[float, float, float, float]  # x, y, vx, vy
Outcome = tuple[bool, str] | None  # whether it succeeded, and why; None while it goes on
_TIME = 6.0  # s for an attempt


class Drill(ABC):
    """Rods that take no part are lifted and stay so."""

    name: str  # a code, under which scores are stored
    aim: str
    own: tuple[Role, ...] = ()
    rival: tuple[Role, ...] = ()

    @abstractmethod
    def serve(self, table: Table, random: np.random.Generator) -> Ball: ...

    @abstractmethod
    def judge(self, table: Table, ball: Ball, seconds: float, at_attack: float) -> Outcome:
        """`at_attack` is for how long the ball has been in the attack's reach."""


class Goalkeeping(Drill):
    name = "goalkeeping"
    aim = "Keep each shot out, with the goalkeeper alone."
    own = (Role.GOALKEEPER,)

    def serve(self, table: Table, random: np.random.Generator) -> Ball:
        x, y, aim, speed = random.uniform((0.45, 0.2, -0.375, 1.6), (0.7, 0.8, 0.375, 4.0)).tolist()
        x, y, aim = x * table.length, y * table.width, table.middle + aim * table.goal_width
        way = math.hypot(x, aim - y)
        return x, y, -speed * x / way, speed * (aim - y) / way

    def judge(self, table: Table, ball: Ball, seconds: float, at_attack: float) -> Outcome:
        if ball[0] < -table.ball_radius:
            return False, "Conceded"
        return (True, "Saved") if seconds > 1.5 or (ball[0] > 0.2 and ball[2] > 0) else None


def _rolling_at(table: Table, role: Role, random: np.random.Generator) -> Ball:
    ahead, y, vx, vy = random.uniform((-0.015, 0.2, -0.02, -0.15), (0.03, 0.8, 0.02, 0.15)).tolist()
    return table.own_rods[role - 1].x + ahead, y * table.width, vx, vy


class Shooting(Drill):
    name = "shooting"
    aim = f"Score from the attack within {_TIME:g} s."
    own, rival = (Role.ATTACK,), (Role.GOALKEEPER, Role.DEFENCE)

    def serve(self, table: Table, random: np.random.Generator) -> Ball:
        return _rolling_at(table, Role.ATTACK, random)

    def judge(self, table: Table, ball: Ball, seconds: float, at_attack: float) -> Outcome:
        (x, _, vx, vy), attack = ball, table.own_rods[-1]
        if x > table.length + table.ball_radius:
            return True, "Scored"
        if x < attack.x - 0.09 or (table.length > x > attack.x + 0.09 and (vx < -0.2 or math.hypot(vx, vy) < 0.05)):
            return False, "Missed"
        return (False, "Too slow") if seconds > _TIME else None


class Passing(Drill):
    name = "passing"
    aim = f"Pass from midfield to attack within {_TIME:g} s, and keep the ball there for half a second."
    own, rival = (Role.MIDFIELD, Role.ATTACK), (Role.MIDFIELD,)

    def serve(self, table: Table, random: np.random.Generator) -> Ball:
        return _rolling_at(table, Role.MIDFIELD, random)

    def judge(self, table: Table, ball: Ball, seconds: float, at_attack: float) -> Outcome:
        *_, midfield, attack = table.own_rods
        if at_attack >= 0.5:
            return True, "Received"
        if not midfield.x - 0.09 < ball[0] < attack.x + 0.09:
            return False, "Lost"
        return (False, "Too slow") if seconds > _TIME and not at_attack else None


DRILLS = {drill.name: drill for drill in (Goalkeeping(), Shooting(), Passing())}


def drill_named(name: str) -> Drill:
    if name not in DRILLS:
        raise FuzbaiError(f"Unknown drill {name!r}. Choose {', '.join(DRILLS)}.")
    return DRILLS[name]
