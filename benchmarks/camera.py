"""`fuzbai camera` on rendered 720p video at 60 frames a second, played in real time while a client polls it.

python benchmarks/camera.py [live] [long] [footage] [--keep FOLDER] [--minutes 60] [--footage FOLDER]

Rendering needs a screen, or Xvfb. With --keep, a clip that is already in the folder is used again. `footage` plays
each video of a folder as a camera, and compares it with its import. Options for a video, such as --corners, can be put
on one line in a file of the same name that ends in .options.
"""

import argparse
import http.client
import json
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from measure import scratch_home, show
from video import qt, repeated, run_import

from fuzbai_app.core.table.events import Call
from fuzbai_app.importing.kinds import is_video
from fuzbai_app.recording.reader import load_log
from tests.filming.clips import Clip, film, game
from tests.filming.phone import Look

SECONDS, SEED = 64, 11
POLL = 0.005  # s between a reply and the next request
CALL_WITHIN = 1.5  # s after the ball crossed the line
SUMMARY = re.compile(r"Tracked ([\d,]+) of ([\d,]+) frames\D+([\d.]+) ms\D+([\d.]+) ms.*score is (\d+) : (\d+)")


class Run(NamedTuple):
    states: np.ndarray  # for each frame that the client saw: its arrival, timestamp, x, y, red's and blue's goals
    round_trips: list
    megabytes: np.ndarray  # once a second: the time, and the resident memory
    share: float
    median: float  # ms from decoded to served
    slow: float
    score: tuple


def goals_clip(folder):
    path = folder / "camera.mp4"
    if not path.with_suffix(".npz").exists():
        qt()
        film(game(folder, SECONDS, SEED, players=("pro", "blitz")), path, 0, SECONDS, Look(seed=SEED)).save()
    return Clip.load(path)


def run_camera(*arguments):
    command = [sys.executable, "-m", "fuzbai_app", "camera", *map(str, arguments), "--port", "0"]
    states, round_trips, megabytes = [], [], [(0, 0)]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        serving = next((line for line in process.stdout if line.startswith("Serving")), None)
        client = http.client.HTTPConnection("127.0.0.1", int(serving.split(":")[-1])) if serving else None
        while client and process.poll() is None:
            asked = time.perf_counter()
            try:
                client.request("GET", "/Camera/State")
                state, now = json.loads(client.getresponse().read()), time.perf_counter()
                if now - megabytes[-1][0] > 1:
                    megabytes.append((now, process.memory_info().rss / 1e6))
            except (OSError, http.client.HTTPException, psutil.Error):
                break
            if "camData" in state:
                round_trips.append(now - asked)
                ball = state["camData"][0]
                place = (ball["ball_x"] / 1000, ball["ball_y"] / 1000) if ball["ball_size"] > 0 else (np.nan, np.nan)
                if not states or (state["timestamp"], *state["score"]) != (states[-1][1], *states[-1][4:]):
                    states.append((now, state["timestamp"], *place, *state["score"]))
            time.sleep(POLL if states else 0.05)
        found = SUMMARY.search(process.stdout.read())
    if not found:
        raise ChildProcessError(f"The camera failed on {arguments[0]}.")
    tracked, frames, median, slow, *score = (float(number.replace(",", "")) for number in found.groups())
    return Run(np.array(states), round_trips, np.array(megabytes[1:]), tracked / frames, median, slow, tuple(score))


def show_pace(run):
    show("Frames tracked", 100 * run.share, "%", "95")
    show("From decoded to served: median", run.median, "ms", "under 10")
    show("From decoded to served: 99th percentile", run.slow, "ms", "under 25")
    show("A request's round trip: median", 1000 * np.median(run.round_trips), "ms")
    show("A request's round trip: 99th percentile", 1000 * np.percentile(run.round_trips, 99), "ms")


def goal_delays(run, truth):
    """For each true goal, the seconds from the ball's last frame on the field to the new score, or NaN."""
    times, x = truth.frames.time, truth.frames.ball_position[:, 0]
    on_field = times[(x > 0) & (x < truth.table.length)]
    delays = []
    for goal in (event for event in truth.events if event.call is Call.GOAL):
        crossed = on_field[on_field < goal.time - 0.2][-1]
        calls = run.states[1:, 1][np.diff(run.states[:, 4 + goal.team]) > 0] - crossed
        delays.append(next(iter(calls[(calls > 0) & (calls < 2 * CALL_WITHIN)]), np.nan))
    return np.array(delays)


def live(folder):
    clip = goals_clip(folder)
    run, truth = run_camera(clip.path), clip.truth
    print(f"\n{SECONDS} s with nothing marked")
    show_pace(run)
    true = truth.frames.ball_position[np.searchsorted(truth.frames.time, run.states[:, 1] - 1e-3), :2]
    errors = np.hypot(*(run.states[:, 2:4] - true)[(true[:, 0] > 0) & (true[:, 0] < truth.table.length)].T)
    show("Ball: given", 100 * np.isfinite(errors).mean(), "%")
    show("Ball: median error", 1000 * np.nanmedian(errors), "mm", "3")
    delays = goal_delays(run, truth)
    show(f"Goals called within {CALL_WITHIN} s", (delays <= CALL_WITHIN).sum(), f"of {len(delays)}", "95%")
    show("The latest call after the ball crossed the line", np.nanmax([0, *delays]), "s", f"{CALL_WITHIN}")
    show("Goals called that were none", sum(run.score) - np.isfinite(delays).sum(), "", "0")


def long_run(folder, scratch, minutes):
    clip = goals_clip(folder)
    repeated(clip.path, path := scratch / "long.mp4", max(1, round(60 * minutes / SECONDS)))
    run = run_camera(path, *clip.arguments[1:], "--record", scratch / "long")
    print(f"\n{minutes:g} minutes while recording")
    show_pace(run)
    behind = run.states[:, 0] - run.states[:, 1]
    memory = run.megabytes[run.megabytes[:, 0] > run.states[0, 0], 1]
    for name, part in (("second", 1), ("last", -1)):
        delay = np.median(np.array_split(behind - behind.min(), 10)[part])
        show(f"Median delay at the client over the least of all, {name} tenth", 1000 * delay, "ms", "flat")
        show(f"Memory, {name} tenth", np.median(np.array_split(memory, 10)[part]), "MB", "flat")


def positions(log):
    return np.isfinite(log.frames.ball_position[:, 0]).sum()


def footage(folder, scratch):
    print()
    for path in sorted(filter(is_video, folder.rglob("*"))):
        options = path.with_suffix(".options")
        arguments = [str(path), *(options.read_text().split() if options.exists() else [])]
        try:
            run = run_camera(*arguments, "--record", scratch / path.name)
        except ChildProcessError as error:
            print(error)
            continue
        run_import(arguments, scratch / "import.h5")
        played, imported = load_log(next((scratch / path.name).glob("*.h5"))), load_log(scratch / "import.h5")
        scores = f"{run.share:.0%} of frames; score {played.score}, imported {imported.score}"
        show(
            f"{path.name}: its import's positions", 100 * positions(played) / positions(imported), "%", f"80; {scores}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["live", "long"])
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--footage", type=Path)
    given = parser.parse_args()
    with scratch_home() as home:
        if "live" in given.parts:
            live(given.keep or Path(home))
        if "long" in given.parts:
            long_run(given.keep or Path(home), Path(home), given.minutes)
        if "footage" in given.parts:
            footage(given.footage, Path(home))
