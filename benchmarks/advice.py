"""Whether the advice names a planted weakness, and how quickly a player's page opens.

python benchmarks/advice.py                    planted faults and sound agents in the batch engine, ten games a trial
python benchmarks/advice.py bullet [FOLDER]    the same in Bullet; the games are kept in FOLDER, and reused from there
python benchmarks/advice.py page               a page over 1,000 logs, the second time
python benchmarks/advice.py baselines [FOLDER] measures what is usual, and rewrites resources/advice/baselines.json
"""

import json
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from advice_games import Fault, batch_logs, bullet_logs
from measure import scratch_home, show, timed

from fuzbai_app.analysis.advice import stored, usual
from fuzbai_app.analysis.advice.games import advise, played
from fuzbai_app.analysis.advice.measures import stabilised
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.core.table.teams import Role
from fuzbai_app.play.seats.ladder import RATINGS
from fuzbai_app.recording.library import sample_log
from fuzbai_app.runtime.processes import parallel_map

GAMES = 10
PAIRS = (
    "level1 level1, level2 level3, level4 level4, club club, level5 level5, level7 level7, level3 level5, "
    "level6 level4, level7 level5, rookie level2, blitz level6, club level7, level1 level4, rookie club, "
    "level3 level3, level2 level6, level8 level7, level10 level9, level8 blitz, level10 level6, level9 club"
)
FAULTS = (
    Fault(Role.GOALKEEPER, "late"),
    Fault(Role.GOALKEEPER, "beside"),
    Fault(Role.DEFENCE, "slow"),
    Fault(Role.DEFENCE, "lifted"),
    Fault(Role.MIDFIELD, "stuck"),
    Fault(Role.MIDFIELD, "soft"),
    Fault(Role.ATTACK, "never kicks"),
    Fault(Role.ATTACK, "late"),
)
# Only tilt and sliding without cause were chosen with these in view.
OTHER_FAULTS = (
    Fault(Role.GOALKEEPER, "mirrored"),
    Fault(Role.DEFENCE, "half its travel"),
    Fault(Role.MIDFIELD, "tilted"),
    Fault(Role.ATTACK, "dozing"),
    Fault(Role.GOALKEEPER, "unsteady"),
    Fault(Role.DEFENCE, "mirrored"),
    Fault(Role.MIDFIELD, "half its travel"),
    Fault(Role.ATTACK, "tilted"),
    Fault(Role.GOALKEEPER, "dozing"),
    Fault(Role.DEFENCE, "unsteady"),
    Fault(Role.MIDFIELD, "mirrored"),
    Fault(Role.ATTACK, "half its travel"),
    Fault(Role.GOALKEEPER, "tilted"),
    Fault(Role.DEFENCE, "dozing"),
    Fault(Role.MIDFIELD, "dozing"),
    Fault(Role.ATTACK, "unsteady"),
)
# Nothing was chosen with these in view.
UNSEEN_KINDS = "jerky", "timid", "overshooting", "kicking backward", "flailing", "frozen"
UNSEEN_FAULTS = tuple(Fault(role, kind) for kind in UNSEEN_KINDS for role in Role)
GROUPS = {"first": FAULTS, "other": OTHER_FAULTS, "unseen": UNSEEN_FAULTS}
IN_BULLET = ("pro", "club", "level5")
BULLET_SEED = 950_000
TRIED = (("pro", "pro"), ("club", "club"), ("level3", "level3"), ("level6", "level5"))
FIRST_SEED = 900_000  # neither the baselines nor the thresholds saw these
LEAST_SPREAD = 0.04
RIDGE = np.array([0.0, 0.5, 0.5, 2.0])


def fit(terms, values, errors):
    """Weights and the spread that is left beyond sampling error, judged on the rows that each fit left out."""
    spread = LEAST_SPREAD
    for _ in range(20):
        weights = 1 / (errors + spread**2)
        weights /= weights.mean()
        solver = np.linalg.solve((terms.T * weights) @ terms + np.diag(RIDGE), terms.T * weights)
        left_out = (values - terms @ solver @ values) / (1 - np.diag(terms @ solver)).clip(0.1)
        spread = np.sqrt(max(LEAST_SPREAD**2, np.average(left_out**2 - errors, weights=weights**2)))
    return [round(float(value), 4) for value in (*solver @ values, spread)]


def write_baselines(pairs):
    """Each pair is two names, their goals, the seconds played and their tallies."""
    ratings = np.array([[RATINGS[name] for name in names] for names, *_ in pairs])
    terms = usual.terms(ratings.ravel(), ratings[:, ::-1].ravel())
    goals = np.array([goals for _, goals, *_ in pairs]) + 0.5
    games = np.repeat([seconds / usual.GAME for *_, seconds, _ in pairs], 2)
    levels, errors = stabilised(np.concatenate([tallies for *_, tallies in pairs]))
    leads, weights = ratings[:, 0] - ratings[:, 1], 1 / (1 / goals).sum(axis=1)
    slope = (weights * leads) @ np.log(goals[:, 0] / goals[:, 1]) / (weights @ leads**2)
    head = {
        "version": usual.FORMAT_VERSION,
        "source": f"Simulated agents, and no people: {GAMES} games of each of {len(pairs)} pairs in Bullet",
        "made_by": "python benchmarks/advice.py baselines",
        "slope": round(slope, 6),
        "goals": fit(terms, np.log(goals.ravel() / games), 1 / goals.ravel())[:-1],
    }
    cells = (f'"{name}": {fit(terms, levels[:, cell], errors[:, cell])}' for cell, name in enumerate(usual.NAMES))
    usual.PATH.parent.mkdir(exist_ok=True)
    usual.PATH.write_text(json.dumps(head, indent=0)[:-2] + ',\n"cells": {\n' + ",\n".join(cells) + "\n}}\n")


def measure_pair(job):
    names, seed, folder = job
    sides = [played(Analysis(log))[0][0] for log in bullet_logs(*names, [None] * GAMES, seed, folder, goals=0)]
    goals, seconds = np.sum([side.score for side in sides], axis=0), sum(side.seconds for side in sides)
    return names, goals, seconds, sum(side.tallies for side in sides)


def baselines(folder):
    jobs = [(pair.split(), 1000 * number, folder) for number, pair in enumerate(PAIRS.split(","))]
    write_baselines(list(parallel_map(measure_pair, jobs, 2)))


def batch_trials():
    for number, (red, blue) in enumerate(TRIED):
        planted = [*FAULTS, *OTHER_FAULTS, *UNSEEN_FAULTS, None, None]
        logs = batch_logs(red, blue, [fault for fault in planted for _ in range(GAMES)], FIRST_SEED + 1000 * number)
        for index, fault in enumerate(planted):
            yield red, blue, fault, logs[index * GAMES : (index + 1) * GAMES]


def bullet_trials(folder):
    """Each fault once, and each agent in turn. Fifteen trials have two sound sides."""
    planted = [fault for three in zip(OTHER_FAULTS[::2], OTHER_FAULTS[1::2], FAULTS, strict=True) for fault in three]
    for place in range(2, 30, 6):
        planted.insert(place, None)
    planted += [*UNSEEN_FAULTS, *[None] * 10]
    for number, fault in enumerate(planted):
        name = IN_BULLET[(number + number // 6) % len(IN_BULLET)]
        yield name, name, fault, bullet_logs(name, name, [fault] * GAMES, BULLET_SEED + GAMES * number, folder)


def judge(trials):
    """Where neither side has a fault, each is a trial."""
    planted, right, claimed = Counter(), Counter(), []
    for red, blue, fault, logs in trials:
        reds, blues = zip(*(played(Analysis(log)) for log in logs), strict=True)
        found = advise(red, reds).findings
        if fault:
            kinds = next(name for name, faults in GROUPS.items() if fault in faults)
            planted[kinds] += 1
            right[kinds] += bool(found) and found[0].role is fault.role
        elif red == blue:
            claimed += [bool(found), bool(advise(blue, blues).findings)]
        print(f"{red} against {blue}, {fault or 'sound'}: {found[0].text if found else 'nothing'}", flush=True)
    for kinds in planted:
        show(f"Right rod first, of {planted[kinds]} trials with the {kinds} faults", right[kinds] / planted[kinds])
    show(f"Of all {planted.total()}", right.total() / planted.total(), target="at least 0.9")
    show(f"Weakness claimed, of {len(claimed)} sound sides", np.mean(claimed), target="at most 0.2")


def page(count=1000):
    """Links to one game. It is analysed once, and each link gets its own copy of the statistics in the cache."""
    with scratch_home() as home:
        sample, folder = sample_log(Path(home)), Path(home) / "logs"
        stats, occasions = stored.stored_games(sample)[0]._measure()
        os.environ["FUZBAI_CACHE"] = str(Path(home) / "cache")
        folder.mkdir()
        for number in range(count):
            os.link(sample, folder / f"{number}.h5")
            key = stored.stored_games(folder / f"{number}.h5")[0]._key
            stored._STATISTICS.write(key, replace(stats, fingerprint=str(number)))  # or they would count as one game
            stored._OCCASIONS.write(key, occasions)
        command = [sys.executable, "-m", "fuzbai_app", "progress", "pro", folder, "--json"]
        before = os.times()
        seconds = timed(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))
        show(f"fuzbai progress over {count} cached logs", seconds, "s", "at most 2")
        show("Of the processor's time", sum(os.times()[2:4]) - sum(before[2:4]), "s")


if __name__ == "__main__":
    with scratch_home() as scratch:
        match sys.argv[1:]:
            case ["baselines", *kept]:
                baselines(Path(kept[0] if kept else scratch))
            case ["page"]:
                page()
            case ["bullet", *kept]:
                judge(bullet_trials(Path(kept[0] if kept else scratch)))
            case []:
                judge(batch_trials())
            case _:
                sys.exit(__doc__)
