"""What several test modules build."""

import subprocess
import sys
import time
from pathlib import Path

import h5py
import numpy as np

from fuzbai_app import Frame, Params
from fuzbai_app.core.table.table import FUZBAI

FIXTURES = Path(__file__).parent / "fixtures"
ROOT = Path(__file__).parent.parent
NOISES = ("position", "velocity", "rod_position", "rod_angle")
NOISELESS = {f"cameras.{name}_noise": 0.0 for name in NOISES}


def params(**values):
    """`floor__drag=0` sets floor.drag."""
    return Params().changed({key.replace("__", "."): value for key, value in values.items()})


def frame(time=0.0, ball=None, velocity=(0, 0), positions=None, angles=None):
    made = Frame.empty(time)
    if ball is not None:
        made.ball_position[:] = (*ball, FUZBAI.ball_radius)[:3]
        made.ball_velocity[:] = (*velocity, 0)[:3]
    for rods, values in ((made.rod_position, positions), (made.rod_angle, angles)):
        for index, value in (values or {}).items():
            rods[index] = value
    return made


def lift_rods(sim):
    for index in range(8):
        sim.place_rod(index, 0.5, np.pi / 2)


def fuzbai(*arguments, **options):
    command = [sys.executable, "-m", "fuzbai_app", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=200, check=False, **options)


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


SAMPLE = ROOT / "resources" / "samples" / "sample-game.h5"


def copy_of(source, folder, name="game.h5"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(source.read_bytes())
    return folder / name


def games_like(source, folder, count):
    """Copies that count as different games, since the ball is higher by a few micrometres in each."""
    paths = [copy_of(source, folder, f"{n}.h5") for n in range(count)]
    for n, path in enumerate(paths):
        with h5py.File(path, "r+") as file:
            file["frames/ball_position"][:, 2] += n * 1e-6
    return paths
