"""How one player fared over a series."""

from collections.abc import Sequence
from dataclasses import dataclass

from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.matches.batch import GameResult


def interval(successes: int, trials: int) -> tuple[float, float]:
    """Returns the 95% score interval of Wilson (1927)."""
    from scipy.stats import binomtest  # slow to load, and not needed until the games are over

    low, high = binomtest(successes, trials).proportion_ci(method="wilson")
    return float(low), float(high)


def rate_text(successes: int, trials: int) -> str:
    return "{:.0%} (95% interval {:.0%} to {:.0%})".format(successes / trials, *interval(successes, trials))


@dataclass(frozen=True)
class SeriesSummary:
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


def summary_of_first(results: Sequence[GameResult], swap: bool, numbers: Sequence[int] = ()) -> SeriesSummary:
    """Sums up the player who was red in game 0. If some games are missing, `numbers` says which were played."""
    sides = [Team.BLUE if swap and n % 2 else Team.RED for n in numbers or range(len(results))]
    games = list(zip(results, sides, strict=True))
    margins = [game.score[side] - game.score[side.opponent] for game, side in games]
    won = sum(margin > 0 for margin in margins)
    return SeriesSummary(
        player=results[0].blue if sides[0] else results[0].red,
        won=won,
        drawn=margins.count(0),
        lost=sum(margin < 0 for margin in margins),
        win_rate=won / len(games),
        win_rate_interval=interval(won, len(games)),
        goals_for=sum(game.score[side] for game, side in games),
        goals_against=sum(game.score[side.opponent] for game, side in games),
        fouls=sum(game.fouls[side] for game, side in games),
        opponent_fouls=sum(game.fouls[side.opponent] for game, side in games),
    )
