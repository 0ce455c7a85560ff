"""The game behind the home screen. It is the shipped sample, replayed, so nothing is simulated, rated or logged."""

import time

from fuzbai_app.core.rules.clock import PlayingClock
from fuzbai_app.present.review.replay import scene_at
from fuzbai_app.present.scene import Scene
from fuzbai_app.recording.library import SAMPLE_GAME
from fuzbai_app.recording.reader import load_log


class Backdrop:
    """It leaves out the waits for a serve, and begins again at the end."""

    def __init__(self) -> None:
        self._log = load_log(SAMPLE_GAME)
        self._clock = PlayingClock(self._log.events or ())
        self._began = time.perf_counter()

    def scene(self) -> Scene:
        played = (time.perf_counter() - self._began) % self._clock.played(self._log.end)
        return scene_at(self._log, self._clock.time_of(played))
