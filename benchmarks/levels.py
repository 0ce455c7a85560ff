"""How often each level beats the one below, and the ratings that follow.

python benchmarks/levels.py [STEP ...] [--games 100] [--seed 40000] [--batch]

A step is a level's number, which plays the level below, or any two agents, as in `club:level4`. A game takes about
2.5 s of one core in Bullet, with colours swapped. `--batch` is some fifty times quicker and shows what a change to a
level is worth, but not the steps in Bullet: the engines differ on a ball wedged under a foot.
"""

import argparse
import math
from itertools import pairwise

import numpy as np

from fuzbai_app import Team
from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.play.matches.batch import play_games, series
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.matches.win_rate import rate_text, summary_of_first
from fuzbai_app.play.seats.ladder import LADDER
from fuzbai_app.play.seats.roster import make_agent

STEPS = {str(number): (upper.key, lower.key) for number, (lower, upper) in enumerate(pairwise(LADDER), 2)}


def in_bullet(upper, lower, count, seed, jobs):
    """The first agent's wins, draws, and goals for and against."""
    games = series(Setup((Seat(upper), Seat(lower)), seed=seed), count, swap=True)
    summary = summary_of_first(list(play_games(games, jobs)), swap=True)
    return summary.won, summary.drawn, summary.goals_for, summary.goals_against


def in_batch(red, blue, count, seed):
    """The same for red, in whole games between two players."""
    from fuzbai_app.engines.batch.match import BatchMatch
    from fuzbai_app.learning.batch.games import BatchGames
    from fuzbai_app.learning.batch.roster import batch_seats

    rules = Rules()
    games = BatchGames(count, BatchMatch(rules, serve_wait=30), seed=seed, threads=1)
    seats = [
        batch_seats(games, team, player, seed + count * team) for team, player in zip(Team, (red, blue), strict=True)
    ]
    matches, over = games.matches, np.zeros(count, bool)
    while not over.all():
        for _ in range(20):
            for seated in seats:
                seated.act()
            games.tick()
        over = matches["decided"] | matches["time_up"]
        matches["waiting"][over] = 1000  # no further serve
        games.sim.remove_ball(over)
    lead = matches["keeper"]["score"][:, 0] - matches["keeper"]["score"][:, 1]
    return int(np.sum(lead > 0)), int(np.sum(lead == 0)), *matches["keeper"]["score"].sum(axis=0).tolist()


def elo(won, drawn):
    share = min(0.995, max(0.005, won + drawn / 2))
    return 400 * math.log10(share / (1 - share))


def step(text):
    pair = STEPS.get(text) or tuple(text.split(":"))
    if len(pair) != 2:
        raise argparse.ArgumentTypeError(f"{text} is neither a level from 2 to {len(LADDER)} nor AGENT:AGENT")
    return pair


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", type=step, default=list(STEPS.values()))
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=40_000, help="the first; tuning used lower ones")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--batch", action="store_true")
    given = parser.parse_args()
    count = given.games
    for upper, lower in given.steps:
        if given.batch:
            won, drawn, scored, conceded = in_batch(make_agent(upper), make_agent(lower), count, given.seed)
        else:
            won, drawn, scored, conceded = in_bullet(upper, lower, count, given.seed, given.jobs)
        print(
            f"{upper} beats {lower} in {rate_text(won, count)} of {count}, {drawn} drawn, "
            f"goals {scored} : {conceded}: {elo(won / count, drawn / count):+.0f} points",
            flush=True,
        )


if __name__ == "__main__":
    main()
