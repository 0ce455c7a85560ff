"""Recordings with planted parameters, which the fit must find."""

from dataclasses import replace

import h5py
import numpy as np

from fuzbai_app import Params
from fuzbai_app.calibration.cases.dataset import Dataset
from fuzbai_app.calibration.segments.track import read_track
from fuzbai_app.core.config.params import specs
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.importing.csv.options import CsvOptions
from fuzbai_app.importing.csv.trace import import_trace
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.recording.log import CameraReports, Frames

RANGES = {
    "floor.rolling_deceleration": (0.02, 0.2),
    "floor.drag": (0.03, 0.4),
    "floor.friction": (0.12, 0.35),
    "floor.restitution": (0.15, 0.45),
    "table.tilt_x": (-0.002, 0.002),
    "table.tilt_y": (-0.002, 0.002),
    "wall.restitution": (0.35, 0.85),
    "wall.friction": (0.05, 0.3),
    "figure.restitution": (0.4, 0.8),
    "cameras.delay": (0.02, 0.08),
    "cameras.position_noise": (0.001, 0.004),
    "cameras.velocity_noise": (0.005, 0.03),
}


def hidden_params(seed):
    random = np.random.default_rng(seed)
    values = {key: random.uniform(*span) for key, span in RANGES.items()}
    limits = [key for key in specs() if key.count(".") == 2 and "human" not in key]
    values |= {key: specs()[key].default * random.uniform(0.75, 1.25) for key in limits}
    return Params().changed(values | {"cameras.wrap_angles": bool(seed % 2)})


def stripped_log(params, seconds, seed, folder, players=("pro", "club"), table=FUZBAI):
    """Simulated play, with only the cameras and the commands left in its log."""
    setup = Setup(
        tuple(map(Seat, players)), Rules(RuleSet.QUALIFICATION, seconds, 0), params, seed, folder, table=table
    )
    path = play_game(setup).log
    with h5py.File(path, "r+") as log:
        del log["frames"], log["events"], log.attrs["params"]
    return path


def polled(log, seed, rate=50):
    """As a recorder that asks at uneven times would have it: the newest frame, stamped when the answer came."""
    random, cameras = np.random.default_rng(seed), log.cameras
    asked = np.cumsum(random.uniform(0.6, 1.4, int(cameras.time[-1] * rate * 1.1)) / rate)
    asked = asked[(asked > cameras.time[0]) & (asked < cameras.time[-1])]
    rows = np.searchsorted(cameras.time, asked, "right") - 1
    columns = (column[rows] for column in list(vars(cameras).values())[1:])
    return replace(log, cameras=CameraReports(asked + random.exponential(0.001, len(asked)).clip(max=0.005), *columns))


def places_only(log, seed, noise=0.001):
    """As a tracker would have it: the cameras' ball at 50 frames a second, with no velocity, rods or commands."""
    ball = read_track(log).ball[::2]
    place = ball.place + np.random.default_rng(seed).normal(0, noise / 2, ball.place.shape)
    unknown = np.full((len(place), 8), np.nan)
    frames = Frames(ball.time, np.pad(place, ((0, 0), (0, 1))), unknown[:, :3], unknown, unknown)
    return replace(log, frames=frames, cameras=None, commands=None)


def as_lab_csv(log, every=1, velocity="measured"):
    """As the lab's CSV has it: one ball and the rods, with no commands. The velocity may be derived or smoothed."""
    track = read_track(log)
    ball = track.ball[::every]
    velocities = {
        "measured": ball.velocity,
        "derived": np.gradient(ball.place, ball.time, axis=0),
        "smoothed": (ball.velocity + np.roll(ball.velocity, 1, axis=0) + np.roll(ball.velocity, 2, axis=0)) / 3,
    }
    place, moving = (np.pad(part, ((0, 0), (0, 1))) for part in (ball.place, velocities[velocity]))
    frames = Frames(ball.time, place, moving, track.position[ball.row], track.angle[ball.row])
    return replace(log, frames=frames, cameras=None, commands=None)


def pixel_track_dataset(paths, extent=(742, 395), field=(1170, 631)):
    """The tracks of github.com/juanmartosjimenez/robo-foosball-table, camera/data."""
    dataset = Dataset()
    for path in paths:
        dataset.add_log(import_trace(path, CsvOptions(("x", "y", "-"), 60, extent, field)).log)
    return dataset
