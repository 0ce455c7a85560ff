"""How one player fared over a series."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from fuzbai_app.match.batch import Result

_Z = 1.959964


def interval(successes: int, trials: int) -> tuple[float, float]:
    """Wilson's, at 95%."""
    middle, whole = successes + _Z**2 / 2, trials + _Z**2
    half = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    return max(0.0, (middle - half) / whole), min(1.0, (middle + half) / whole)


def rate_text(successes: int, trials: int) -> str:
    return "{:.0%} (95% interval {:.0%} to {:.0%})".format(successes / trials, *interval(successes, trials))


@dataclass(frozen=True)
class Record:
    player: str
    won: int
    drawn: int
    lost: int
    win_rate: float
    win_rate_interval: tuple[float, float]
    goals_for: int
    goals_against: int
    fouls: int
    opponent_fouls: int


def record_of_first(results: Sequence[Result], swap: bool, numbers: Sequence[int] = ()) -> Record:
    """Of the player who was red in game 0. If some games are missing, `numbers` says which these are."""
    turned = [-1 if swap and n % 2 else 1 for n in numbers or range(len(results))]
    scores, fouls = (
        [getattr(r, name)[::way] for r, way in zip(results, turned, strict=True)] for name in ("score", "fouls")
    )
    won, drawn = sum(own > other for own, other in scores), sum(own == other for own, other in scores)
    totals = [sum(pair[side] for pair in pairs) for pairs in (scores, fouls) for side in (0, 1)]
    games = len(results)
    player = results[0].red if turned[0] == 1 else results[0].blue
    return Record(player, won, drawn, games - won - drawn, won / games, interval(won, games), *totals)
