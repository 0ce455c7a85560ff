"""Ratings on the Elo scale, on which 400 points are odds of ten to one."""

import math
from typing import NamedTuple

# openskill's Bradley-Terry odds grow by e for each sqrt(2) * beta, once both ratings are sure.
_BETA = 400 / math.log(10) / math.sqrt(2)
_DRIFT = 20.0  # added to the uncertainty before each game, since people improve
_OPPONENT_UNCERTAINTY = 30.0
FIRST_UNCERTAINTY = 220.0


class Rating(NamedTuple):
    points: float
    uncertainty: float = FIRST_UNCERTAINTY  # one standard deviation


def rated(before: Rating, opponent: float, lead: int, weight: float = 1.0) -> Rating:
    """After a game that ended `lead` goals ahead. `weight` is the share of a whole game that it counts as."""
    from openskill.models import BradleyTerryFull  # not needed until a game ends

    model = BradleyTerryFull(beta=_BETA, tau=_DRIFT)
    sides = [[model.rating(*before)], [model.rating(opponent, _OPPONENT_UNCERTAINTY)]]
    after = model.rate(sides, ranks=[float(lead < 0), float(lead > 0)])[0][0]
    return Rating(
        before.points + weight * (after.mu - before.points),
        before.uncertainty + weight * (after.sigma - before.uncertainty),
    )
