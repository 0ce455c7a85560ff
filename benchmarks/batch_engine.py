"""The batch engine's speed and memory, and how closely it follows Bullet.

python benchmarks/batch_engine.py [PART ...]    the parts are speed and agreement
python benchmarks/batch_engine.py beside DIR    the engine and training beside those of the checkout in DIR, and MuJoCo
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from busy_tables import TABLES, busy_tables
from measure import show, timed

from fuzbai_app import load_table
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.setup import Seat, Setup

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests import both_engines as both

ROUNDS = 5
_TRAINING = ["train", "--from", "champion", "--minutes", "0.25", "--jobs", "1", "--json"]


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


def _run_in(checkout, *arguments):
    """What a program prints with that checkout's FuzbAI."""
    env = os.environ | {"PYTHONPATH": str(checkout)}
    command = [sys.executable, *map(str, arguments)]
    return json.loads(subprocess.run(command, env=env, cwd=checkout, stdout=subprocess.PIPE, check=True).stdout)


def _training_steps(checkout):
    with tempfile.TemporaryDirectory() as folder:
        return _run_in(checkout, "-m", "fuzbai_app", *_TRAINING, "-o", Path(folder, "agent.npz"))["steps"]


def beside(other):
    from mujoco_table import times_real_time

    here = Path(__file__).resolve().parent
    checkouts = Path(other).resolve(), here.parent
    theirs, ours = np.array([[_run_in(one, here / "busy_tables.py") for one in checkouts] for _ in range(ROUNDS)]).T
    show("The other checkout, one thread", np.median(theirs) / 1000, "× 1,000 real time")
    show("This checkout", np.median(ours) / 1000, "× 1,000 real time")
    show("  over the other", np.median(ours / theirs), "×", "at least 1.5")
    show("A whole game in MuJoCo", times_real_time(), "× real time")
    theirs, ours = np.array([[_training_steps(one) for one in checkouts] for _ in range(3)]).T
    show("Steps of training in 15 s, over the other's", np.median(ours / theirs), "×", "at least 1.5")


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
    if sys.argv[1:2] == ["beside"]:
        beside(sys.argv[2])
    else:
        parts = {part.__name__: part for part in (speed, agreement)}
        for name in sys.argv[1:] or parts:
            parts[name]()
