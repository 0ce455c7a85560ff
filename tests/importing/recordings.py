"""Recordings of several games, written out as the ball's track."""

from dataclasses import replace

import cv2
import numpy as np

from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.plausibility import Cause
from fuzbai_app.importing.track import RawTrack, make_log
from fuzbai_app.importing.video.annotations import Annotations, Click
from fuzbai_app.recording.log import Video
from tests.filming.variants import write

RATE = 30
CORNERS, _SIZE, _SCALE = ((60, 45), (423, 45), (423, 255), (60, 255)), (480, 300), 300  # in px, and px a metre
_SERVED = (0, 0.6, 0.1), (1, 0.53, 0.3), (1.5, 0.53, 0.3), (1.9, 0.83, 0.33), (3, 0.83, 0.33)
_PUT_DOWN = (0, 0.83, 0.33), (3, 0.83, 0.33)
_SHOT = (3.2, 1.25, 0.35), (3.3, 1.25, 0.35)


def _rally(letter):
    """r and b are goals, R and B are goals without a serve, and ? is one of red's whose shot is not seen."""
    times, x, y = np.transpose([*(_PUT_DOWN if letter.isupper() else _SERVED), *(() if letter == "?" else _SHOT)])
    time = np.arange(0, times[-1], 1 / RATE)
    place = np.column_stack([np.interp(time, times, x), np.interp(time, times, y)])
    return (FUZBAI.length, FUZBAI.width) - place if letter in "bB" else place


def track_of(script, wait=4.0):
    """Each word of the script is rallies, with `wait` seconds between them, or the seconds of another pause."""
    parts, pause = [], 1.0
    for word in script.split():
        if word[0].isdigit():
            pause = float(word)
            continue
        for letter in word:
            parts += [np.full((round(pause * RATE), 2), np.nan), _rally(letter)]
            pause = wait
    return np.vstack([*parts, np.full((round(pause * RATE), 2), np.nan)])


def log_of(place):
    time = np.arange(len(place)) / RATE
    track = RawTrack("match", FUZBAI, time, place, np.arange(len(time)), streak_velocity=place * np.nan)
    return make_log(track, Account(), dict.fromkeys(Cause, "")).log


def recording(script, wait=4.0):
    return log_of(track_of(script, wait))


def pixels_of(place):
    return CORNERS[0] + _SCALE * place


def with_video(log):
    """As if the track came from the video that `draw` makes of it."""
    pixels, marks = pixels_of(log.frames.ball_position[:, :2]), Annotations(CORNERS, (Click(240, 75, 0),)).to_json()
    corners = np.tile(CORNERS, (len(pixels), 1, 1))
    return replace(log, video=Video(log.frames.time, pixels, corners, "game.mp4", "", *_SIZE, 5000.0, 0.0, marks))


def draw(place, path):
    empty = np.full((*_SIZE[::-1], 3), (60, 100, 150), np.uint8)
    cv2.rectangle(empty, CORNERS[0], CORNERS[2], (70, 140, 50), -1)
    cv2.circle(empty, (241, 150), 30, (235, 235, 235), 1)
    for left in (60, 378):
        cv2.rectangle(empty, (left, 100), (left + 45, 200), (235, 235, 235), 1)
    pictures = [
        empty if np.isnan(x) else cv2.circle(empty.copy(), (round(x), round(y)), 5, (0, 220, 255), -1, cv2.LINE_AA)
        for x, y in pixels_of(place)
    ]
    return write(path, pictures)
