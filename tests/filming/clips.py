"""Simulated games as a phone would have filmed them, with the truth to test an import against."""

import math
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from fuzbai_app import Params
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.play.matches.batch import play_game
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.present.scene import between
from fuzbai_app.recording.log import Frames, Header, MatchLog
from fuzbai_app.recording.reader import load_log
from fuzbai_app.recording.writer import save_log
from tests.filming.hands import paint_hand
from tests.filming.phone import Look, Phone
from tests.filming.rotation import mark_rotation
from tests.filming.studio import Studio

_TICKS = 90_000  # a second, on the file's clock
_BLUR_STEP = 6  # px between the pictures that make up one exposure
_MOST_PICTURES = 24
_GAMMA = 2.2
_LIGHT = (np.arange(256, dtype=np.float32) / 255) ** _GAMMA  # that each level stands for


@dataclass(frozen=True)
class Clip:
    path: Path
    truth: MatchLog  # one row for each frame of the video, on the video's clock
    ball_pixel: np.ndarray  # (n, 2), also where something hides it; NaN out of play
    corner_pixels: np.ndarray  # (n, 4, 2), in the order of --corners
    click_frame: int  # the first in which the ball lies in the open

    @property
    def corners(self):
        return self.corner_pixels[self.click_frame]

    @property
    def click(self):
        return self.ball_pixel[self.click_frame]

    @property
    def arguments(self):
        """For `fuzbai import`, in whole pixels as a user would give them."""
        corners, (x, y) = ",".join(f"{value:.0f}" for value in self.corners.ravel()), self.click
        return [str(self.path), f"--corners={corners}", f"--ball={x:.0f},{y:.0f}@{self.click_frame}"]

    def save(self):
        save_log(self.truth, self.path.with_suffix(".truth.h5"))
        np.savez(self.path.with_suffix(".npz"), self.ball_pixel, self.corner_pixels, self.click_frame)

    @classmethod
    def load(cls, path):
        with np.load(path.with_suffix(".npz")) as saved:
            ball, corners, frame = saved.values()
        return cls(path, load_log(path.with_suffix(".truth.h5")), ball, corners, int(frame))


def game(folder, seconds, seed, params=None, players=("pro", "club"), table=FUZBAI):
    rules = Rules(RuleSet.QUALIFICATION, seconds, 0)
    setup = Setup(tuple(map(Seat, players)), rules, params or Params(), seed, Path(folder), table=table)
    return load_log(Path(play_game(setup).log))


def film(log, path, start, seconds, look=None, hand=None):
    """A stretch of a log as a video, with a `ClubMatch`'s hand if given. Needs a QGuiApplication with OpenGL."""
    look, table = look or Look(), log.table
    phone, times = Phone(table, look), _times(seconds, look)
    floor = np.array([(0, 0, 0), (table.length, 0, 0), (table.length, table.width, 0), (0, table.width, 0)])
    frames, pixels, in_the_open = [], [], []
    with closing(Studio(table, look.size, look.colours)) as studio, av.open(str(path), "w") as file:
        stream = _stream(file, look)
        for time in times:
            phone.time = time
            picture = _exposure(studio, phone, log, start + time, look.shutter)
            if hand is not None and np.isfinite(held := hand[log.frames.index_at(start + time)]).all():
                picture = paint_hand(picture, phone, held[:3], held[3])
            picture = phone.develop(picture)
            stored = np.ascontiguousarray(np.rot90(picture, -look.rotation // 90))
            coded = av.VideoFrame.from_ndarray(stored, "rgb24")
            coded.pts, coded.time_base = round(time * look.slowed * _TICKS), Fraction(1, _TICKS)
            file.mux(stream.encode(coded))
            frames.append(frame := _frame_at(log, start + time))
            pixels.append(phone.pixels(np.vstack([frame.ball_position, floor])))
            in_the_open.append(_in_the_open(table, frame.ball_position, phone.matrices()[1]))
        file.mux(stream.encode())
    mark_rotation(path, look.rotation)
    names = "ball_position", "ball_velocity", "rod_position", "rod_angle"
    rows = Frames(times, *(np.array([getattr(frame, name) for frame in frames]) for name in names))
    events = tuple(replace(e, time=e.time - start) for e in log.events or () if 0 <= e.time - start <= times[-1])
    truth = MatchLog(Header(params=log.header.params), rows, table, events=events)
    return Clip(Path(path), truth, np.array(pixels)[:, 0], np.array(pixels)[:, 1:], int(np.argmax(in_the_open)))


def _times(seconds, look):
    times = np.arange(round(seconds * look.fps)) / look.fps
    if not look.uneven:
        return times
    random = np.random.default_rng(look.seed)
    times[1:] += random.uniform(-0.2, 0.2, len(times) - 1) / look.fps
    return times[(random.random(len(times)) > 0.15) | (times == 0)]


def _stream(file, look):
    options = {"crf": str(look.crf), "preset": "superfast"}
    if look.codec == "libx265":
        options["x265-params"] = "log-level=error:pools=none"
    stream = file.add_stream(look.codec, look.fps, options)
    stream.width, stream.height = look.size[::-1] if look.rotation % 180 else look.size
    stream.pix_fmt = "yuv420p10le" if look.ten_bit else "yuv420p"
    stream.codec_context.time_base = Fraction(1, _TICKS)
    stream.codec_context.colorspace = 6  # BT.601, which PyAV converts with
    stream.codec_context.gop_size = look.fps
    return stream


def _frame_at(log, time):
    row = min(log.frames.index_at(time), len(log.frames) - 2)
    before, after = log.frames[row], log.frames[row + 1]
    return between(before, after, (time - before.time) / (after.time - before.time))


def _exposure(studio, phone, log, time, shutter):
    """The mean light of as many pictures as the fastest ball or foot needs."""
    first, last = _frame_at(log, time - shutter / 2), _frame_at(log, time + shutter / 2)
    swing = np.abs(wrap_angle(last.rod_angle - first.rod_angle)) * log.table.figure.foot_bottom
    moved = np.nanmax([0, *swing, math.dist(first.ball_position, last.ball_position)])
    pixels = moved * phone.focal / np.linalg.norm(phone.matrices()[1])
    count = int(np.clip(math.ceil(pixels / _BLUR_STEP), 1, _MOST_PICTURES))
    moments = time + shutter * ((np.arange(count) + 0.5) / count - 0.5)
    pictures = (studio.picture(_frame_at(log, moment), phone) for moment in moments)
    if count == 1:
        return next(pictures)
    light = sum(cv2.LUT(picture, _LIGHT) for picture in pictures) / count
    return cv2.convertScaleAbs(cv2.pow(light, 1 / _GAMMA), alpha=255)


def _in_the_open(table, ball, eye):
    """Clear of the walls, and of every rod along the line of sight."""
    x, y, z = ball
    crossing = x + (eye[0] - x) * (table.rod_height - z) / (eye[2] - z)
    clear = all(abs(rod.x - crossing) > 0.045 and abs(rod.x - x) > 0.03 for rod in table.rods)
    return bool(clear and 0.2 < x / table.length < 0.8 and 0.1 < y / table.width < 0.9)
