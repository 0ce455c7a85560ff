"""Reads a source on a thread of its own, and keeps only the newest frame, so that delay never builds up."""

import threading
import time
from typing import NamedTuple

from fuzbai_app.importing.camera.sources import LiveSource
from fuzbai_app.importing.video.reading.source import VideoFrame
from fuzbai_app.runtime.closing import Closable
from fuzbai_app.runtime.crashes import unexpected
from fuzbai_app.runtime.errors import FuzbaiError

_RETRY = 1.0  # s between tries to open a camera again
_STOP_WITHIN = 3.0  # s; a camera that is being opened can't be interrupted


class Captured(NamedTuple):
    frame: VideoFrame  # its index counts every frame of the source, taken or not
    time: float  # s, the frame's own
    decoded: float  # perf_counter


class Capture(Closable):
    def __init__(self, source: LiveSource) -> None:
        self.source = source
        self.fault = ""  # why no frames come just now
        self._newest: Captured | None = None
        self._arrived, self._stop = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    @property
    def started(self) -> bool:
        return self._thread.ident is not None

    @property
    def ended(self) -> bool:
        """Whether the last frame has been taken."""
        return self.started and not self._thread.is_alive() and self._newest is None

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        if self.started:
            self._thread.join(_STOP_WITHIN)
        if not self._thread.is_alive():
            self.source.close()

    def take(self, timeout: float) -> Captured | None:
        """Returns the newest frame that has not been taken, if one comes in time."""
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest, timeout)
            newest, self._newest = self._newest, None
        return newest

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                self._pass_frames_on()
                return
            except FuzbaiError as error:
                self.fault = str(error)
            except Exception as error:
                self.fault = unexpected(error)
                return
            self._stop.wait(_RETRY)

    def _pass_frames_on(self) -> None:
        for frame, own_time in self.source.frames(self._stop):
            with self._arrived:
                self._newest, self.fault = Captured(frame, own_time, time.perf_counter()), ""
                self._arrived.notify()
