"""A learned agent in Bullet, under tournament rules, with colours swapped. Training never plays in Bullet.

python benchmarks/champion.py [AGENT [RIVAL[:GAMES] ...]]    `late` is pro at 60 ms of delay, with other friction
"""

import os
import sys
import time

import numpy as np
from measure import show

from fuzbai_app import Params, Team
from fuzbai_app.play.matches.batch import play_games, series
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup, seat_player
from fuzbai_app.play.matches.win_rate import rate_text, summary_of_first
from fuzbai_app.play.seats.roster import checked

LATE = {"cameras.delay": 0.06, "floor.friction": 0.3, "floor.rolling_deceleration": 0.1, "figure.friction": 0.35}
JOBS = int(os.environ.get("JOBS", "2"))


def against(agent, rival, games):
    params = Params().changed(LATE if rival == "late" else {})
    first = Setup((Seat(agent), Seat("pro" if rival == "late" else rival)), params=params, seed=20_000)
    results = list(play_games(series(first, games, swap=True), JOBS))
    summary = summary_of_first(results, swap=True)
    fouled = sum(result.fouls[number % 2] > 0 for number, result in enumerate(results))
    print(
        f"Against {rival}: wins {rate_text(summary.won, games)} of {games}, {summary.drawn} drawn, "
        f"goals {summary.goals_for} : {summary.goals_against}, a foul of its own in {fouled}",
        flush=True,
    )


def thinking(agent):
    setup = Setup((Seat(agent), Seat("pro")), seed=20_000)
    players, times = [seat_player(seat) for seat in setup.seats], []
    act = players[Team.RED].act

    def timed_act(seen):
        began = time.thread_time()
        commands = act(seen)
        times.append(time.thread_time() - began)
        return commands

    players[Team.RED].act = timed_act
    with Match(setup, players) as match:
        match.play()
    for name, value in (("mean", np.mean(times)), ("99th percentile", np.percentile(times, 99)), ("most", max(times))):
        show(f"Processor time for a frame in one game, {name}", 1000 * value, "ms", "under 2")


if __name__ == "__main__":
    judged = checked(sys.argv[1]) if sys.argv[1:] else "champion"
    for wanted in sys.argv[2:] or ("pro", "blitz", "late"):
        name, _, count = wanted.partition(":")
        against(judged, name, int(count or 200))
    thinking(judged)
