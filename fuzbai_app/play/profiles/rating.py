"""Ratings on the Elo scale, on which 400 points are odds of ten to one, and the level that makes an even game."""

import math
from typing import NamedTuple

from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.play.seats.ladder import LADDER, Rung
from fuzbai_app.play.seats.person.assist import DEFAULT_ASSIST, Assist

# openskill's Bradley-Terry odds grow by e for each sqrt(2) * beta, once both ratings are sure.
_BETA = 400 / math.log(10) / math.sqrt(2)
_DRIFT = 20.0  # added to the uncertainty before each game, since people improve
_OPPONENT_UNCERTAINTY = 30.0
FIRST_UNCERTAINTY = 220.0
# What each advantage is taken to be worth, in points. These are our choice: no people were measured.
_ASSIST_POINTS = {Assist.MUCH: 100.0, Assist.SOME: 0.0, Assist.LITTLE: -75.0, Assist.NONE: -150.0}
_HALF_SPEED_POINTS = 300.0


class Rating(NamedTuple):
    points: float
    uncertainty: float = FIRST_UNCERTAINTY  # one standard deviation


FIRST_RATING = Rating(LADDER[0].rating)


def rated(before: Rating, opponent: float, lead: int, weight: float = 1.0) -> Rating:
    """Follows Weng and Lin (2011), for a game that ended `lead` goals ahead and counts as `weight` of a whole one."""
    from openskill.models import BradleyTerryFull  # not needed until a game ends

    model = BradleyTerryFull(beta=_BETA, tau=_DRIFT)
    sides = [[model.rating(*before)], [model.rating(opponent, _OPPONENT_UNCERTAINTY)]]
    after = model.rate(sides, ranks=[float(lead < 0), float(lead > 0)])[0][0]
    return Rating(
        before.points + weight * (after.mu - before.points),
        before.uncertainty + weight * (after.sigma - before.uncertainty),
    )


class Conditions(NamedTuple):
    speed: float = 1.0
    assist: Assist = DEFAULT_ASSIST

    @property
    def advantage(self) -> float:
        """Every opponent is easier by this many rating points."""
        return _ASSIST_POINTS[self.assist] - _HALF_SPEED_POINTS * math.log2(self.speed)


def weight_of(rules: Rules) -> float:
    """A game shorter than the usual one holds more luck, and moves a rating less."""
    usual = Rules()
    return min(1.0, rules.seconds / usual.seconds, (rules.goals or usual.goals) / usual.goals)


def even_level(rating: Rating, conditions: Conditions) -> Rung:
    return min(LADDER, key=lambda rung: abs(rung.rating - conditions.advantage - rating.points))
