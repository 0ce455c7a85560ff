"""The batch engine's speed and memory, and how closely it follows Bullet.

python benchmarks/batch_engine.py [PART ...]    the parts are speed and agreement
"""

import statistics
import sys
from pathlib import Path

import numpy as np
from measure import family_megabytes, show, timed

from fuzbai_app import BatchSimulator, Team, load_table
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.setup import Seat, Setup

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests import both_engines as both

TABLES, SECONDS, ROUNDS = 4096, 4, 5


def busy_tables(threads):
    """Times real time, and megabytes. Each rod gets 10 new targets a second, and each ball a throw every 2 s."""
    random = np.random.default_rng(0)
    targets = [random.uniform((0, -1.5, 1, 1), (1, 1.5, 1, 1), (TABLES, 4, 4)) for _ in range(8)]
    throw = random.uniform((0.1, 0.1, -2, -1), (1.1, 0.6, 2, 1), (TABLES, 4)).T

    def run(seconds):
        for step in range(round(seconds * 50)):
            if step % 100 == 0:
                sim.place_ball(*throw)
            for team in Team:
                sim.observe(team)
                sim.command(team, targets[(step // 5 + 3 * team) % 8])
            sim.step(0.02)

    with BatchSimulator(TABLES, threads=threads) as sim:
        run(0.1)
        return TABLES * SECONDS / timed(lambda: run(SECONDS)), family_megabytes()


def whole_game(seed):
    setup, results = Setup((Seat("pro"), Seat("pro")), Rules(RuleSet.QUALIFICATION, 30, 0), seed=seed), []
    seconds = timed(lambda: results.append(play_game(setup)))
    return results[0].simulated_seconds / seconds


def speed():
    rounds = [(whole_game(seed), *busy_tables(1), busy_tables(2)[0]) for seed in range(ROUNDS)]
    game, one, megabytes, two = np.array(rounds).T
    show("A whole game in Bullet", statistics.median(game), "× real time")
    show("One thread", statistics.median(one) / 1000, "× 1,000 real time", "at least 5")
    show("  over the whole game", statistics.median(one / game), "×", "at least 100")
    show("Two threads over one", statistics.median(two / one), "×", "at least 1.8")
    show(f"The process, with {TABLES:,} tables", max(megabytes), "MB", "under 300, once compiled")


def agreement():
    print(f"{'Medians, and 90th percentiles, of 500':<44}{'mm':>14}{'% of speed':>14}{'degrees':>14}")
    for name, situations in {
        "A second's roll": both.rolls(500, 1),
        "A second on the ramps": both.ramps(500, 1),
        "A wall behind a ramp": both.walls(500, 1),
        "A wall without one": both.walls(500, 1, load_table("three-keeper")),
        "A block": both.blocks(500, 1),
        "A kick with the flat of the foot": both.kicks(500, 1),
        "A kick with its corner": both.corner_kicks(500, 1),
        "A wedge": both.wedges(500, 1),
        "A pin": both.pins(500, 1),
    }.items():
        parts = zip(both.differences(situations), (1000, 100, 1), strict=True)
        print(f"{name:<44}" + "".join("{:7.1f}{:7.1f}".format(*np.percentile(v * k, (50, 90))) for v, k in parts))
    shots = both.shots(1000, 1)
    same = both.scored(shots.in_bullet()) == both.scored(shots.in_batch())
    show("Of 1,000 shots at a standing defence, ending the same way", 100 * same.mean(), "%", "at least 90")
    for solid, count in zip(("a figure", "a wall"), both.through_solids(100_000, 1), strict=True):
        show(f"Of 100,000 shots at up to 15 m/s, through {solid}", count, "", "none")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, agreement)}
    for name in sys.argv[1:] or parts:
        parts[name]()
