"""Importing rendered video: accuracy, goals and calibration against the truth, and speed and memory.

python benchmarks/video.py [above] [slanted] [cost] [--keep FOLDER] [--minutes 1 60]

Rendering needs a screen, or Xvfb. With --keep, clips that are already in the folder are used again.
"""

import argparse
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import av
import numpy as np
import psutil
from measure import scratch_home, show

sys.path.insert(0, str(Path(__file__).parent.parent))

from fuzbai_app import Params
from fuzbai_app.calibration.cases.dataset import read_dataset
from fuzbai_app.calibration.fit import fit
from fuzbai_app.recording.reader import load_log
from fuzbai_app.ui.shell.app import start_qt
from tests.filming.clips import Clip, film, game
from tests.filming.errors import angle_errors, ball_errors, goals_called, slide_errors
from tests.filming.phone import Look
from tests.filming.studio import CLUB

PLANTED = {"floor.rolling_deceleration": 0.12, "wall.restitution": 0.75}  # the defaults are 0.03 and 0.56
SEED = 7  # the import was worked out on another game
CLIPS = {  # where it starts in the game, its seconds, and its look
    "above": (0, 120, Look(seed=SEED)),
    "slanted": (0, 120, Look(slant=45, colours=CLUB, seed=SEED)),
    "short": (4.55, 10, Look(seed=SEED)),
}
qt = cache(start_qt)


@cache
def planted_game(folder):
    return game(folder, 121, SEED, Params().changed(PLANTED), ("club", "rookie"))


def clip_named(name, folder):
    path = folder / f"{name}.mp4"
    if not path.with_suffix(".npz").exists():
        qt()
        film(planted_game(folder), path, *CLIPS[name]).save()
    return Clip.load(path)


def run_import(arguments, output):
    """As a user would. Gives the seconds on the clock and of CPU, and the most memory in MB."""
    command = [sys.executable, "-m", "fuzbai_app", "import", *arguments, "-o", str(output), "--force"]
    began, most, cpu = time.perf_counter(), 0, 0.0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            most, cpu = max(most, process.memory_info().rss), sum(process.cpu_times()[:2])
            time.sleep(0.05)
    if process.returncode:
        sys.exit(f"The import of {arguments[0]} failed.")
    return time.perf_counter() - began, cpu, most / 1e6


def accuracy(name, folder):
    clip, output = clip_named(name, folder), folder / f"{name}.h5"
    run_import(clip.arguments, output)
    log, truth = load_log(output), clip.truth
    print(f"\n{name}: {len(truth.frames)} frames")
    for what, errors, unit, target in (
        ("Ball", 1000 * ball_errors(log, truth), "mm", "3"),
        ("Slides", 1000 * slide_errors(log, truth), "mm", "5"),
        ("Angles", np.degrees(angle_errors(log, truth)), "degrees", ""),
    ):
        show(f"{what}: given", 100 * np.isfinite(errors).mean(), "%")
        show(f"{what}: median error", np.nanmedian(errors), unit, target)
        show(f"{what}: 99th percentile", np.nanpercentile(errors, 99), unit)
    show("Goals called", goals_called(log, truth), f"of {sum(truth.score)}", "all")
    show("Goals called that were none", sum(log.score) - goals_called(log, truth), "", "0")
    result = fit(read_dataset([output]), Params())
    print(result.dataset.census)
    for (key, planted), target in zip(PLANTED.items(), ("within 15%", "within 0.08"), strict=True):
        e = result.estimates[key]
        show(f"{key} ({e.low:.3g} to {e.high:.3g})", e.value, f"for {planted}", f"{target} {e.flag}")


def repeated(source, path, count):
    """The same clip again and again, without coding it anew."""
    with av.open(str(path), "w") as out:
        stream = None
        for n in range(count):
            with av.open(str(source)) as file:
                original = file.streams.video[0]
                stream = stream or out.add_stream_from_template(original)
                shift = n * round(original.frames / original.guessed_rate / original.time_base)
                for packet in file.demux(original):
                    if packet.dts is not None:
                        packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                        out.mux(packet)


def decoding_cpu(path):
    began = time.process_time()
    with av.open(str(path)) as file:
        for frame in file.decode(video=0):
            frame.to_ndarray(format="rgb24")
    return time.process_time() - began


def cost(folder, lengths):
    clip, length = clip_named("short", folder), CLIPS["short"][1]
    for minutes in lengths:
        repeated(clip.path, path := folder / "long.mp4", round(60 * minutes / length))
        seconds, cpu, megabytes = run_import([str(path), *clip.arguments[1:]], folder / "long.h5")
        print(f"\n720p at 60 fps, {minutes:g} minutes")
        show("CPU time of the import over that of decoding", cpu / decoding_cpu(path), "", "at most 3")
        show("Time of the import over that of the clip", seconds / 60 / minutes, "", "under 0.5")
        show("The same in CPU time, all threads together", cpu / 60 / minutes)
        show("Most memory", megabytes, "MB", "under 1000")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["above", "slanted", "cost"])
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--minutes", type=float, nargs="+", default=[1, 60])
    given = parser.parse_args()
    with scratch_home() as home:
        for part in given.parts:
            if part == "cost":
                cost(given.keep or Path(home), given.minutes)
            else:
                accuracy(part, given.keep or Path(home))
