"""Recordings of several games, written out as the ball's track."""

import numpy as np

from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.plausibility import Cause
from fuzbai_app.importing.track import RawTrack, make_log

RATE = 30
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
