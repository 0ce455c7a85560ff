"""A player's statistics over time, each as it would be against that player's average opponent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from fuzbai_app.analysis.advice.baselines import GAME, MIDDLE, baselines
from fuzbai_app.analysis.advice.evidence import FEWEST, LEAST_EVIDENCE, player_level
from fuzbai_app.analysis.advice.games import RECENT, strongest
from fuzbai_app.analysis.advice.measures import CELLS, COUNT, WORSE, stabilised, unstabilised
from fuzbai_app.analysis.advice.results import Change, Point, RodFinding, Series
from fuzbai_app.analysis.advice.sides import Side
from fuzbai_app.analysis.advice.wording import shown
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.teams import Role
from fuzbai_app.play.profiles.rating import FIRST_RATING
from fuzbai_app.runtime.names import name_key

_Z_95 = 1.96  # standard deviations to either end of a 95% interval
_MOST_POINTS, _MOST_RATINGS = 12, 60  # on a plot
_RATINGS = np.arange(-400.0, 3201.0, 10.0)  # points; the grid of the rating's distribution
_FIRST_UNCERTAINTY, _DRIFT = 800.0, 25.0  # points; the second is added before each game, since people improve
_GOAL_WEIGHT = 0.6  # of an independent trial, since styles suit one another
_FEWEST_PLOTTED = 3  # occasions that a point needs
_PLOTTED = ("through", "reaction", "stalled", "power")


def _stretches(games: int, most: int) -> list[slice]:
    edges = np.linspace(0, games, max(1, min(games, most)) + 1).round().astype(int).tolist()
    return [slice(first, end) for first, end in pairwise(edges)]


def _goal_odds(side: Side) -> Floats:
    """Returns the log likelihood of a game's score at each rating."""
    if side.score is None or side.opponent_rating is None:
        return np.zeros_like(_RATINGS)
    odds = baselines().slope * (_RATINGS - side.opponent_rating)
    misfit: Floats = side.score[0] * np.logaddexp(0, -odds) + side.score[1] * np.logaddexp(0, odds)
    return -_GOAL_WEIGHT * misfit


def _is_rated(side: Side) -> bool:
    return side.score is not None and side.opponent_rating is not None


def _first_belief(sides: Sequence[Side]) -> Floats:
    """A person starts where a new profile does, so that a first game doesn't give two ratings far apart."""
    start = FIRST_RATING.points if any(side.person for side in sides) else MIDDLE
    return np.asarray(np.exp(-(((_RATINGS - start) / _FIRST_UNCERTAINTY) ** 2) / 2))


def _updated(belief: Floats, odds: Floats) -> Floats:
    belief = (belief + 1e-300) * np.exp(odds - odds.max())
    return np.asarray(belief / belief.sum())


def rating_series(sides: Sequence[Side]) -> Series:
    """A Bayesian filter rates the goals against opponents of known level. Each point uses only the games up to it."""
    drift = np.exp(-((np.arange(-100, 101, 10) / _DRIFT) ** 2) / 2)
    belief, points = _first_belief(sides), []
    for stretch in _stretches(len(sides), _MOST_RATINGS):
        rated = [side for side in sides[stretch] if _is_rated(side)]
        for side in rated:
            belief = _updated(np.convolve(belief, drift, "same"), _goal_odds(side))
        if rated:
            value, low, high = np.interp((0.5, 0.025, 0.975), np.cumsum(belief), _RATINGS).tolist()
            points.append(Point(stretch.start + 1, stretch.stop, value, low, high))
    return Series("rating", "Rating, from goals", "", tuple(points))


def _rating_over(sides: Sequence[Side]) -> tuple[float, float]:
    """Returns the rating's mean and variance over these games."""
    belief = _updated(_first_belief(sides), np.sum([_goal_odds(side) for side in sides], axis=0))
    mean = float(belief @ _RATINGS)
    return mean, float(belief @ (_RATINGS - mean) ** 2)


class Trends:
    """It needs at least one game."""

    def __init__(self, sides: Sequence[Side]) -> None:
        player = player_level(sides)
        self._sides, self._level, self._opponents = sides, player.level, player.opponents
        self._stretches = _stretches(len(sides), min(_MOST_POINTS, max(2, len(sides) // 2)))
        self._average = float(player.opponents.mean())
        self._tallies = np.array([side.tallies[0] for side in sides])
        self._usual = baselines().levels(self._level, self._average)
        # How much each game's opponent moved each statistic.
        self._shifts = baselines().levels(self._level, self._opponents) - self._usual

    def expected_goals(self, goals: Floats, variances: Floats, against: bool) -> Series:
        """Scales each game's expected goals, which are NaN where unknown, to two minutes of play."""
        levels = self._level, np.append(self._opponents, self._average)
        rates = baselines().goals(*reversed(levels)) if against else baselines().goals(*levels)
        exposure = np.array([side.in_sight.seen for side in self._sides]) / GAME * rates[:-1] / rates[-1]
        exposure[np.isnan(goals)] = 0.0
        points = []
        for stretch in self._stretches:
            if (games := float(exposure[stretch].sum())) > 0:
                value = float(np.nansum(goals[stretch])) / games
                # With no chance at all, one of a half may still have been near.
                error = _Z_95 * float(np.sqrt(variances[stretch].sum() + 0.25)) / games
                low, high = max(0.0, value - error), value + error
                points.append(Point(stretch.start + 1, stretch.stop, value, low, high, float(rates[-1])))
        side = "against" if against else "for"
        title = f"Expected goals {side}, in 2 minutes"
        return Series(f"expected_{side}", title, "goals", tuple(points))

    def rod_series(self, findings: Sequence[RodFinding]) -> Iterator[Series]:
        """What was found weak comes first, so that the player sees whether practice helps."""
        usual_values, points = unstabilised(self._usual).tolist(), [list[Point]() for _ in CELLS]
        for stretch in self._stretches:
            level, variance, counts = self._pooled(stretch)
            error = _Z_95 * np.sqrt(variance)
            values = unstabilised(np.array([level, level - error, level + error])).T
            for cell in np.flatnonzero(counts >= _FEWEST_PLOTTED).tolist():
                value, low, high = values[cell].tolist()
                points[cell].append(Point(stretch.start + 1, stretch.stop, value, low, high, usual_values[cell]))
        cells = {(role, measure.key): cell for cell, (role, measure) in enumerate(CELLS)}
        for role in Role:
            weak = [finding.measure for finding in findings if finding.role is role]
            for key in dict.fromkeys([*weak, *_PLOTTED]):
                cell = cells[role, key]
                measure = CELLS[cell][1]
                yield Series(key, measure.title, measure.unit, tuple(points[cell]), role)

    def changes(self) -> tuple[tuple[Change, ...], tuple[Change, ...]]:
        """Returns what got better and what got worse, from the first games to as many of the last."""
        count = min(RECENT, len(self._sides) // 2)
        if not count:
            return (), ()
        first, last = slice(0, count), slice(-count, None)
        (before, variance, counts), (after, last_variance, last_counts) = self._pooled(first), self._pooled(last)
        # The allowance for another opponent is itself uncertain.
        names, last_names = (Counter(name_key(side.opponent) for side in self._sides[one]) for one in (first, last))
        replaced = (names - last_names).total() / count
        gain = WORSE * (before - after) / np.sqrt(variance + last_variance + replaced * baselines().spread ** 2)
        gain[np.minimum(counts, last_counts) < FEWEST] = 0.0

        def change(cell: int) -> Change:
            role, measure = CELLS[cell]
            old, new = (shown(float(unstabilised(level)[cell]), measure.unit) for level in (before, after))
            return Change(role, f"{role.label.title()}, {measure.title.lower()}: from {old} to {new}.", abs(gain[cell]))

        better, worse = ([change(cell) for cell in strongest(sign * gain)] for sign in (1, -1))
        if all(any(map(_is_rated, self._sides[one])) for one in (first, last)):
            (old, old_variance), (new, new_variance) = _rating_over(self._sides[first]), _rating_over(self._sides[last])
            if (evidence := abs(new - old) / (old_variance + new_variance) ** 0.5) >= LEAST_EVIDENCE:
                text = f"Rating: from about {round(old, -1):.0f} to {round(new, -1):.0f}."
                (better if new > old else worse).insert(0, Change(None, text, evidence))
        return tuple(better), tuple(worse)

    def _pooled(self, stretch: slice) -> tuple[Floats, Floats, Floats]:
        """Returns each cell's level without the opponents' part, its variance, and its number of occasions."""
        tallies = self._tallies[stretch]
        level, variance = stabilised(tallies.sum(axis=0))
        shift = np.average(self._shifts[stretch], axis=0, weights=tallies[..., COUNT] + 1e-9)
        return level - shift, variance, tallies[..., COUNT].sum(axis=0)
