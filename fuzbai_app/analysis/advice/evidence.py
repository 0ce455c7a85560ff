"""How far a player's pooled statistics lie from the usual, in standard deviations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fuzbai_app.analysis.advice.baselines import HIGHEST, LOWEST, baselines
from fuzbai_app.analysis.advice.measures import COUNT, WORSE, stabilised, unstabilised
from fuzbai_app.analysis.advice.sides import Side
from fuzbai_app.core.table.frames import Floats

FEWEST = 10  # occasions, below which a statistic says nothing
LEAST_EVIDENCE = 3.0  # standard deviations, as some sixty statistics are tried at once
_UNFAMILIAR = 1.5  # by which the spread grows for a person, and for another table or a recorded game
_OWN_SHARES = np.array([0.04, 0.08, 0.15, 0.25, 0.4, 0.6, 0.8, 1.0])  # of the spread, as tried
_FAR = 2.0  # standard deviations
_TAILS = 3.0  # degrees of freedom, so that a few outliers sway no estimate


@dataclass(frozen=True)
class PlayerLevel:
    level: float
    opponents: Floats  # each game's, known or estimated


@dataclass(frozen=True)
class MeasureEvidence:
    player: PlayerLevel
    worse: Floats  # for each cell; negative is better than usual, and 0 is too few occasions
    usual: Floats  # in the measure's own unit


def _student_t_cost(residuals: Floats, variances: Floats) -> Floats:
    return np.asarray(np.log(variances) / 2 + (_TAILS + 1) / 2 * np.log1p(residuals**2 / variances / _TAILS))


def _usual_levels(tallies: Floats, player: PlayerLevel) -> Floats:
    """Returns the usual values for the player and the opponents, with each game weighted by its occasions."""
    level, opponents = player.level, player.opponents
    levels = np.stack([baselines().levels(level, opponents), baselines().levels(opponents, level)], axis=1)
    return np.asarray(np.average(levels, axis=0, weights=tallies[..., COUNT] + 1e-9))


def player_level(sides: Sequence[Side]) -> PlayerLevel:
    """The player's level follows from the goals. Unknown opponents get the level that fits the statistics best."""
    scored, conceded = np.sum([side.score or (0, 0) for side in sides], axis=0) + 2
    lead = float(np.log(scored / conceded)) / baselines().slope

    def against(unknown: float) -> PlayerLevel:
        opponents = np.array([unknown if side.opponent_rating is None else side.opponent_rating for side in sides])
        return PlayerLevel(float(opponents.mean()) + lead, opponents)

    if all(side.opponent_rating is not None for side in sides):
        return against(0.0)
    tallies = np.array([side.tallies for side in sides])
    levels, variances = stabilised(tallies.sum(axis=0))
    variances += baselines().spread ** 2
    tried = (against(level) for level in np.arange(LOWEST, HIGHEST + 1, 100).tolist())
    return min(tried, key=lambda one: _student_t_cost(levels - _usual_levels(tallies, one), variances).sum())


def weigh(sides: Sequence[Side]) -> MeasureEvidence:
    """What is unusual on both sides alike is put down to the table, or to a shared style."""
    player, tallies = player_level(sides), np.array([side.tallies for side in sides])
    pooled = tallies.sum(axis=0)
    (level, their_level), (variance, their_variance) = stabilised(pooled)
    expected, their_expected = _usual_levels(tallies, player)
    deviation, their_deviation = level - expected, their_level - their_expected
    spread = baselines().spread ** 2
    if any(side.person or not side.familiar for side in sides):
        spread = spread * _UNFAMILIAR**2

    # The more the two sides play alike, the less of the spread is each one's own.
    variances = variance + their_variance + 2 * _OWN_SHARES[:, None] * spread
    own_share = _OWN_SHARES[_student_t_cost(deviation - their_deviation, variances).sum(axis=1).argmin()]
    own = own_share * spread
    shared = np.maximum(
        (1 - own_share) * spread, (deviation * their_deviation).clip(0, np.minimum(deviation**2, their_deviation**2))
    )
    # What is far beyond that in the opponent alone is the opponent's own weakness or strength.
    theirs = own + their_variance + (their_deviation**2 - _FAR**2 * (shared + own + their_variance)).clip(0)
    trust = shared / (shared + theirs)
    expected = expected + trust * their_deviation
    worse = WORSE * (level - expected) / np.sqrt(variance + own + (1 - trust) * shared)
    # Not sharing the opponent's weakness doesn't count as a strength.
    meaningful = (worse > 0) | (-WORSE * deviation > _FAR * np.sqrt(variance + spread))
    return MeasureEvidence(
        player, np.where(meaningful & (pooled[0, :, COUNT] >= FEWEST), worse, 0.0), unstabilised(expected)
    )
