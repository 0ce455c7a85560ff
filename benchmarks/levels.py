"""How often each level beats the one below, and the ratings that follow.

python benchmarks/levels.py [GAMES]    in Bullet: 100 games a step by default, colours swapped
python benchmarks/levels.py batch      in the batch engine, in which the steps were set; also the older agents
"""

import math
import os
import sys
from itertools import pairwise

import numpy as np

from fuzbai_app import Team
from fuzbai_app.agents.ladder import LADDER
from fuzbai_app.agents.roster import make_agent
from fuzbai_app.match.batch import play_games, series
from fuzbai_app.match.setup import Seat, Setup
from fuzbai_app.match.win_rate import rate_text, summary_of_first
from fuzbai_app.referee.rules import Rules

STEPS = [(upper.key, lower.key) for lower, upper in pairwise(LADDER)]
OLDER = [("level1", "rookie"), ("club", "level4"), ("blitz", "level6")]


def in_batch(red, blue, count=200, seed=0):
    """Red's shares of wins and of draws, in whole games between two players."""
    from fuzbai_app.learning.batch_games import BatchGames
    from fuzbai_app.learning.batch_referee import BatchReferee
    from fuzbai_app.learning.batch_roster import seat_everywhere

    rules = Rules()
    games = BatchGames(count, BatchReferee(rules, serve_wait=30), seed=seed, threads=1)
    seats = [
        seat_everywhere(games, team, player, seed + count * team)
        for team, player in zip(Team, (red, blue), strict=True)
    ]
    referees, over = games.referees, np.zeros(count, bool)
    while not over.all():
        for _ in range(20):
            for seated in seats:
                seated.act()
            games.tick()
        over = (referees["score"].max(axis=1) >= rules.goals) | (referees["played"] >= rules.seconds)
        referees["waiting"][over] = 1000  # no further serve
        games.sim.remove_ball(over)
    lead = referees["score"][:, 0] - referees["score"][:, 1]
    return np.mean(lead > 0), np.mean(lead == 0)


def elo(won, drawn):
    share = min(0.995, max(0.005, won + drawn / 2))
    return 400 * math.log10(share / (1 - share))


if __name__ == "__main__":
    if sys.argv[1:] == ["batch"]:
        for upper, lower in STEPS + OLDER:
            won, drawn = in_batch(make_agent(upper), make_agent(lower))
            print(f"{upper} beats {lower} in {won:.0%} of 200: {elo(won, drawn):+.0f} points", flush=True)
    else:
        count = int(sys.argv[1]) if sys.argv[1:] else 100
        for upper, lower in STEPS:
            games = series(Setup((Seat(upper), Seat(lower)), seed=30_000), count, swap=True)
            summary = summary_of_first(list(play_games(games, int(os.environ.get("JOBS", "2")))), swap=True)
            points = elo(summary.won / count, summary.drawn / count)
            print(
                f"{upper} beats {lower} in {rate_text(summary.won, count)} of {count}: {points:+.0f} points", flush=True
            )
