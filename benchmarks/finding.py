"""Finding the table in one rendered frame and the ball in a short clip, from many places and in many colours.

python benchmarks/finding.py [table] [ball] [--count 24]

Rendering needs a screen, or Xvfb.
"""

import argparse
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from measure import scratch_home, show

sys.path.insert(0, str(Path(__file__).parent.parent))

from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.importing.video.ball.search import find_ball
from fuzbai_app.importing.video.ball.survey import marked_camera
from fuzbai_app.importing.video.geometry.camera import floor_corners
from fuzbai_app.importing.video.locating.picture import locate_table
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.importing.video.reading.source import VideoFrame
from fuzbai_app.importing.video.tracker import no_progress
from fuzbai_app.recording.log import Frames
from fuzbai_app.ui.shell.app import start_qt
from tests.filming.clips import film, game
from tests.filming.phone import Look, Phone
from tests.filming.studio import CLUB, OURS, PINK, Studio

SIZE = 960, 540
WRONG = 0.03  # of the floor's length, at the worst corner
CLIP_SECONDS = 4
BESIDE_THE_BALL = 2.0  # radii from its middle, which leaves room for its blur
VIEWS = {"from above": None, "from one end": (-15, 15), "from a corner or a side": (30, 100)}  # degrees round


class PhoneAround(Phone):
    """It is carried round the table's middle, from red's end."""

    def __init__(self, look, degrees):
        self._carried, middle = np.eye(4), np.array([FUZBAI.length / 2, FUZBAI.middle, 0])
        self._carried[:3, :3] = cv2.Rodrigues(np.radians([0, 0, degrees]))[0]
        self._carried[:3, 3] = middle - self._carried[:3, :3] @ middle
        super().__init__(FUZBAI, look)

    def _view(self, sway):
        view, eye = super()._view(sway)
        return view @ np.linalg.inv(self._carried), (self._carried @ [*eye, 1])[:3]


def random_look(random, slanted):
    return Look(
        SIZE,
        slant=random.uniform(15, 50) if slanted else 0.0,
        turn=random.uniform(0, 360),
        distance=random.uniform(1.1, 2.2),
        bend=random.choice([0, 0, 0.1, 0.2]),
        light=random.uniform(0.4, 1),
        noise=random.uniform(2, 5),
        seed=int(random.integers(1000)),
    )


def trial(studio, around, random):
    """Returns the worst corner's error, which is NaN where the table was not certain, and the processor time."""
    ball, slides, angles = [[0.6, 0.3, FUZBAI.ball_radius]], random.random((1, 8)), random.normal(0, 0.6, (1, 8))
    frame, look = Frames(np.zeros(1), np.array(ball), np.zeros((1, 3)), slides, angles)[0], random_look(random, around)
    phone = PhoneAround(look, random.uniform(*around) if around else 0.0)
    picture = np.ascontiguousarray(phone.develop(studio.picture(frame, phone))[..., ::-1])
    truth = phone.pixels(np.column_stack([floor_corners(FUZBAI), np.zeros(4)]))
    began = time.process_time()
    corners, doubt = locate_table(VideoFrame.of(0, picture), FUZBAI)
    length = np.linalg.norm(truth[[0, 3]] - truth[[1, 2]], axis=1).mean()
    return np.nan if doubt else np.linalg.norm(corners - truth, axis=1).max() / length, time.process_time() - began


def measure(pictures, view):
    random, trials = np.random.default_rng(list(VIEWS).index(view)), []
    for colours in (OURS, CLUB, PINK):
        with closing(Studio(FUZBAI, SIZE, colours)) as studio:
            trials += [trial(studio, VIEWS[view], random) for _ in range(pictures // 3)]
    errors, seconds = np.transpose(trials)
    print(f"\n{len(errors)} pictures {view}")
    show("Found for certain", np.isfinite(errors).sum())
    show(f"Of those, off by more than {WRONG:.0%}", (errors > WRONG).sum(), "", "0")
    show("The worst corner's error, median", 100 * np.nanmedian(errors), "% of the length")
    show("The same at most", 100 * np.nanmax(errors), "% of the length")
    show("Processor time, median", np.median(seconds), "s")


def ball_trial(log, path, look, start):
    """Returns how many radii the found ball is from the true one, which is NaN if it was not certain."""
    clip = film(log, path, start, CLIP_SECONDS, look)
    with VideoFile(path) as video:
        camera = marked_camera(video, clip.corner_pixels[0], FUZBAI, 0)
        if (found := find_ball(video, camera, no_progress)) is None:
            return np.nan
    radius = camera.pixels_per_metre((FUZBAI.length / 2, FUZBAI.middle)) * FUZBAI.ball_radius
    return np.nan_to_num(np.hypot(*(clip.ball_pixel[found.click.frame] - found.click[:2])) / radius, nan=np.inf)


def measure_ball(clips, folder):
    random, log = np.random.default_rng(5), game(folder, 120, 5)
    for name, colours in {"white": OURS, "orange": CLUB, "pink": PINK}.items():
        errors = []
        for n in range(clips // 3):
            look = replace(random_look(random, slanted=n % 2), fps=30, shutter=1 / random.choice([60, 250]))
            errors.append(ball_trial(log, folder / "ball.mp4", replace(look, colours=colours), random.uniform(1, 110)))
        print(f"\n{len(errors)} clips with a {name} ball")
        show("Found for certain", (~np.isnan(errors)).sum())
        show("Of those, something else", (np.array(errors) > BESIDE_THE_BALL).sum(), "", "0")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["table", "ball"])
    parser.add_argument("--count", type=int, default=24, help="Pictures of each view, and clips in all.")
    given = parser.parse_args()
    with scratch_home() as home:
        application = start_qt()
        for view in VIEWS if "table" in given.parts else ():
            measure(given.count, view)
        if "ball" in given.parts:
            measure_ball(given.count, Path(home))
