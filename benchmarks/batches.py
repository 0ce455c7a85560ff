"""Batches over two cores, and memory over many games."""

import psutil
from measure import show, timed

from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.play.matches.batch import play_games, series
from fuzbai_app.play.matches.setup import Seat, Setup


def batch(games, seconds):
    return series(Setup((Seat("pro"), Seat("club")), Rules(RuleSet.QUALIFICATION, seconds, 0)), games)


if __name__ == "__main__":
    one, two = (timed(lambda jobs=jobs: list(play_games(batch(12, 40), jobs))) for jobs in (1, 2))
    show("Two jobs over one, starting them included", one / two, "×")
    for number, _ in enumerate(play_games(batch(1000, 1.5)), 1):
        if number in (100, 1000):
            show(f"Memory after {number} games of 1.5 s", psutil.Process().memory_info().rss / 1e6, "MB")
