"""Recovering planted parameters from simulated play, and forecasting real tracks.

python benchmarks/calibration.py planted [FOLDER]   20 sets, as logged, polled unevenly, and as places alone.
                                                    The games are kept in FOLDER, and used again
python benchmarks/calibration.py speed [FOLDER]     the whole command on five minutes of play
python benchmarks/calibration.py real FOLDER        the six real tracks
python benchmarks/calibration.py cameras [FOLDER]   6 sets with jitter, lost frames and an offset
python benchmarks/calibration.py mujoco [FOLDER]    five minutes in MuJoCo as the lab's CSV, at three contact settings
"""

import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
from measure import scratch_home, show, timed

sys.path.insert(0, str(Path(__file__).parent.parent))

from fuzbai_app import Params
from fuzbai_app.calibration.cases.dataset import Dataset, read_dataset
from fuzbai_app.calibration.checking.field_warnings import field_warnings
from fuzbai_app.calibration.checking.scores import evaluate
from fuzbai_app.calibration.fit import fit
from fuzbai_app.calibration.segments.camera_faults import FAULT_KEYS
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.processes import parallel_map
from tests.planted import hidden_params, pixel_track_dataset, places_only, polled, stripped_log

SEEDS = range(501, 521)  # not those on which the method was worked out
FAULTY = range(600, 606)
FEET = {"figure.restitution": (0.2, 0.8), "figure.friction": (0.1, 0.7)}
FAULTS = dict(zip(FAULT_KEYS, [(0.0, 0.006), (0.0, 0.2), (-0.005, 0.005), (-0.005, 0.005)], strict=True))
RECORDINGS = {"as logged": lambda log, _: log, "polled unevenly at 50 Hz": polled, "places alone": places_only}


def truth_of(seed):
    """The feet vary more widely than in the tests. From seed 600 on, the cameras are faulty too."""
    ranges = FEET | (FAULTS if seed >= FAULTY[0] else {})
    random = np.random.default_rng([seed, 1])
    return hidden_params(seed).changed({key: random.uniform(*span) for key, span in ranges.items()})


def game(seed, folder, seconds=300):
    path = Path(folder) / f"planted_{seed}.h5"
    if not path.exists():
        Path(stripped_log(truth_of(seed), seconds, seed, Path(folder))).rename(path)
    return path


def fit_each_way(job):
    seed, folder = job
    log, found = load_log(game(seed, folder), merge_cameras=False), {}
    for name, recorded in RECORDINGS.items():
        dataset = Dataset()
        dataset.add_log(recorded(log, seed))
        result = fit(dataset, Params(), jobs=1)
        found[name] = result.estimates, result.scores, result.engines_apart, result.warnings
    return found


def family(key):
    return key.rsplit(".", 1)[1] if key.startswith("drives") else key.removesuffix("_x").removesuffix("_y")


def planted(folder):
    results = list(parallel_map(fit_each_way, [(seed, folder) for seed in SEEDS], 2))
    for name in RECORDINGS:
        print(f"\n{name.capitalize()}")
        claims, widths = defaultdict(list), defaultdict(list)
        for seed, result in zip(SEEDS, results, strict=True):
            for key, e in result[name][0].items():
                truth = truth_of(seed).get(key)
                scale = truth / 100 if key.startswith("drives") or "noise" in key else 1
                widths[family(key)].append(e.low <= truth <= e.high)
                if e.identified and not (name == "places alone" and "noise" in key):  # that noise is not the cameras'
                    claims[family(key)].append((e.low <= truth <= e.high, abs(e.value - truth) / scale))
        for key, held in widths.items():
            inside, errors = np.reshape(claims[key], (-1, 2)).T
            error = f"median error {np.median(errors):.2g}" if len(errors) else ""
            print(f"  {key:28} {inside.sum():.0f} of {len(inside)} claimed; {sum(held)} of all {len(held)}; {error}")
        for kind in (Kind.ROLL, Kind.BOUNCE, Kind.CONTACT):
            if scores := [score for result in results if (score := result[name][1].by_kind[kind]).forecasts]:
                medians = np.median(
                    [(s.segments, 1000 * s.error, 1000 * s.defaults, 1000 * s.naive) for s in scores], 0
                )
                print("  {}: {:.0f} segments; {:.1f} mm, defaults {:.1f}, naive {:.0f}".format(kind, *medians))
        if kicks := [score for result in results if (score := result[name][1].of(Kind.KICK)).feet]:
            rows = [
                (s.forecasts, abs(s.feet.speed_bias), s.feet.speed_error, s.feet_defaults.speed_error) for s in kicks
            ]
            print("  kick: {:.0f}; bias {:.1%}, error {:.1%}, defaults {:.1%}".format(*np.median(rows, 0)))
        show("  Bullet from the batch engine", 1000 * np.median([result[name][2] for result in results]), "mm")
        print("  Warnings:", [warning for result in results for warning in result[name][3]])


def speed(folder):
    commands = [[sys.executable, "-m", "fuzbai_app", "calibrate", game(seed, folder), "--json"] for seed in SEEDS[:5]]
    times = [
        timed(lambda c=c: subprocess.run(c, check=True, stdout=subprocess.DEVNULL)) for c in [commands[0], *commands]
    ]
    show("The first run, which may compile", times[0], "s")
    show("Five minutes of play, median of 5", np.median(times[1:]), "s", "at most 8")
    show("The slowest", max(times[1:]), "s", "at most 8")


def cameras(folder):
    inside = defaultdict(list)
    for seed in FAULTY:
        truth, estimates = truth_of(seed), fit(read_dataset([game(seed, folder, 120)]), Params(), jobs=1).estimates
        print(*(f"{key} {estimates[key].value:.4f} for {truth.get(key):.4f}" for key in FAULT_KEYS), sep="; ")
        for key, e in estimates.items():
            inside[family(key)] += [e.low <= truth.get(key) <= e.high] * e.identified
    print(*(f"{key}: {sum(held)} of {len(held)} claimed" for key, held in inside.items()), sep="\n")


def command(*words):
    """Returns its output, and the processor's seconds."""
    began = sum(os.times()[2:4])
    done = subprocess.run([sys.executable, "-m", "fuzbai_app", *words], check=True, capture_output=True, text=True)
    return done.stdout, sum(os.times()[2:4]) - began


def mujoco(folder):
    from mujoco_table import record_csv

    for contacts in ("soft", "firm", "slippery"):
        csv, log = (Path(folder) / f"{contacts}{suffix}" for suffix in (".csv", ".h5"))
        if not log.exists():
            record_csv(("pro", "club"), contacts, 300, csv)
            command("import", csv, "-o", log)
        for name, flags in (("defaults", ["--evaluate"]), ("fitted", [])):
            began = time.perf_counter()
            text, seconds = command("calibrate", log, "--json", *flags)
            result, waited = json.loads(text), time.perf_counter() - began
            print(f"{contacts}, {name}: {waited:.1f} s, and {seconds:.1f} s of the processor's")
            print(" ", result["kicks"], result["verdicts"])
        print(" ", result["parameters"]["figure.restitution"], result["warnings"])


def bounce_errors(dataset, params):
    changes = {}, {"wall.restitution": 0.1}, {"wall.restitution": 0.95}
    return [1000 * evaluate(dataset.cases, params.changed(c)).by_kind[Kind.BOUNCE].error for c in changes]


def real(folder):
    paths = sorted(Path(folder).glob("*.csv"))
    whole = fit(pixel_track_dataset(paths), Params())
    print(whole.dataset.description, *whole.brief()[0], *whole.scores.table(True)[1], whole.warnings, sep="\n")
    print("Bounce error: fitted, at restitution 0.1, at 0.95:", np.round(bounce_errors(whole.dataset, whole.params), 1))
    apart, scores, ratios = 0, [], []
    for others in combinations(paths[1:], 2):
        halves = [paths[0], *others], [path for path in paths[1:] if path not in others]
        fits = [fit(pixel_track_dataset(half), Params()) for half in halves]
        pairs = zip(*(each.estimates.values() for each in fits), strict=True)
        apart += any(one.low > other.high or other.low > one.high for one, other in pairs)
        for fitted, unseen in (fits, fits[::-1]):
            found = evaluate(unseen.dataset.cases, fitted.params).by_kind
            scores.append([[found[k].error, found[k].defaults, found[k].naive] for k in (Kind.ROLL, Kind.BOUNCE)])
            right, *wrong = bounce_errors(unseen.dataset, fitted.params)
            ratios.append(min(wrong) / right)
    show("Of 10 splits in halves, with intervals that don't overlap", apart, target="0")
    print("On the other half, medians of 20 fits: fitted, defaults, naive\n", np.round(1000 * np.median(scores, 0), 1))
    print("There, a wrong restitution's error over the fitted one's:", np.round(np.percentile(ratios, [0, 50]), 1))
    for name, wrong in (
        ("rightly", {}),
        ("with a doubled extent", {"extent": (1484, 790)}),
        ("without a field", {"field": None}),
    ):
        show(
            f"Warned of, imported {name}",
            sum(bool(field_warnings(pixel_track_dataset([p], **wrong))) for p in paths),
            "of 6",
        )


if __name__ == "__main__":
    with scratch_home() as home:
        parts = {part.__name__: part for part in (planted, speed, real, cameras, mujoco)}
        parts[sys.argv[1]](sys.argv[2] if sys.argv[2:] else home)
