"""Recovering planted parameters from simulated play, and forecasting real tracks.

python benchmarks/calibration.py [FOLDER of the real tracks]
"""

import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from measure import scratch_home, show

sys.path.insert(0, str(Path(__file__).parent.parent))

from fuzbai_app import Params
from fuzbai_app.calibration.dataset import read_dataset
from fuzbai_app.calibration.fit import fit
from fuzbai_app.calibration.result import score
from fuzbai_app.runtime.processes import parallel_map
from tests.planted import hidden_params, pixel_track_dataset, stripped_log

SEEDS = range(201, 211)  # not those on which the method was worked out


def play(job):
    seed, folder = job
    return Path(stripped_log(hidden_params(seed), 300, seed, Path(folder)))


def at_half_speed(params):
    return params.floor.rolling_deceleration + params.floor.drag / 2


def planted(folder):
    errors, held, seconds, flagged = defaultdict(list), defaultdict(list), [], 0
    for seed, path in zip(SEEDS, list(parallel_map(play, [(seed, folder) for seed in SEEDS], 2)), strict=True):
        truth, began = hidden_params(seed), time.perf_counter()
        result = fit(read_dataset([path]), Params())
        seconds.append(time.perf_counter() - began)
        errors["deceleration at 0.5 m/s, %"].append(100 * (at_half_speed(result.params) / at_half_speed(truth) - 1))
        for key, estimate in result.estimates.items():
            name = "drive limits" if key.startswith("drives") else key
            if name == "drive limits" or "noise" in key:
                errors[f"{name}, %"].append(100 * (estimate.value / truth.get(key) - 1))
            else:
                errors[name].append(estimate.value - truth.get(key))
            flagged += not estimate.identified
            if estimate.identified:
                held[name].append(estimate.low <= truth.get(key) <= estimate.high)
    for name, values in errors.items():
        cover = held.get(name.removesuffix(", %"))
        show(f"Median error of {name}", np.median(np.abs(values)), f"held {sum(cover)}/{len(cover)}" if cover else "")
    show(
        f"Intervals that hold the truth ({flagged} values flagged)",
        100 * np.mean(np.concatenate(list(held.values()))),
        "%",
        "80",
    )
    show("A fit of 5 minutes: the slowest", max(seconds), "s", "under 60")


def real(folder):
    paths = sorted(folder.glob("*.csv"))
    for fitted, scored in ((paths[::2], paths[1::2]), (paths[1::2], paths[::2])):
        result, others = fit(pixel_track_dataset(fitted), Params()), pixel_track_dataset(scored)
        print("\nFitted on", *(path.stem for path in fitted), f"({result.dataset.census}), and scored on the rest")
        for key, e in result.estimates.items():
            if not e.flag.startswith("No data"):
                print(f"  {key} {e.value:.3g} ({e.low:.3g} to {e.high:.3g}) {e.flag[:14]}")
        after, constant, count = score(others.cases, result.params)
        show(f"Error 0.3 s ahead in {count} forecasts", after * 1000, "mm")
        show("With the default parameters", score(others.cases, Params()).error * 1000, "mm")
        show("At constant velocity", constant * 1000, "mm")
        show("Share of the moving time in segments", 100 * others.share_used, "%", "at least 10")


if __name__ == "__main__":
    if sys.argv[1:]:
        real(Path(sys.argv[1]))
    else:
        with scratch_home() as home:
            planted(home)
