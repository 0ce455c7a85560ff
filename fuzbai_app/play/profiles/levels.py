"""How strong an opponent is under a game's conditions, and which level would be an even game."""

import math
from typing import NamedTuple

from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.play.profiles.rating import Rating
from fuzbai_app.play.seats.ladder import LADDER, Rung
from fuzbai_app.play.seats.person.assist import DEFAULT_ASSIST, Assist

FIRST_RATING = Rating(LADDER[0].rating)
# What each advantage is taken to be worth, in points. These are our choice: no people were measured.
_ASSIST_POINTS = {Assist.MUCH: 100.0, Assist.SOME: 0.0, Assist.LITTLE: -75.0, Assist.NONE: -150.0}
_HALF_SPEED_POINTS = 300.0


class Conditions(NamedTuple):
    speed: float = 1.0
    assist: Assist = DEFAULT_ASSIST

    @property
    def advantage(self) -> float:
        """By how many points every opponent is easier."""
        return _ASSIST_POINTS[self.assist] - _HALF_SPEED_POINTS * math.log2(self.speed)


def weight_of(rules: Rules) -> float:
    """A game shorter than the usual one holds more luck, and moves a rating less."""
    usual = Rules()
    return min(1.0, rules.seconds / usual.seconds, (rules.goals or usual.goals) / usual.goals)


def even_level(rating: Rating, conditions: Conditions) -> Rung:
    return min(LADDER, key=lambda rung: abs(rung.rating - conditions.advantage - rating.points))
