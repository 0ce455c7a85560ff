"""A video's pictures, decoded on a thread of their own."""

import threading
from pathlib import Path
from typing import NamedTuple

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.importing.video.reading.slow_motion import Playback
from fuzbai_app.importing.video.reading.source import Image
from fuzbai_app.runtime.errors import FuzbaiError

_KEPT_BYTES = 96 * 2**20
_RUN_BACK = 30  # frames decoded in one go when going backward, since each run starts again from a keyframe


class VideoInfo(NamedTuple):
    size: tuple[int, int]
    times: Floats
    playback: Playback


class DecodedFrame(NamedTuple):
    frame: int
    pixels: Image


class VideoReader:
    """No call waits for the decoder. It goes to the frame that was asked for last, and skips those before."""

    def __init__(self, path: Path, longest_side: int, as_stored: bool = False) -> None:
        self.info: VideoInfo | None = None  # once the file is open
        self.still: DecodedFrame | None = None
        self.fault = ""
        self._path, self._longest_side, self._as_stored = path, longest_side, as_stored
        self._wanted, self._served = 0, -1
        self._kept: dict[int, Image] = {}
        self._asked, self._closed = threading.Event(), False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return self._thread.is_alive() and self._served != self._wanted

    def ask(self, frame: int) -> None:
        self._wanted = frame
        self._asked.set()

    def close(self) -> None:
        self._closed = True
        self._asked.set()

    def _run(self) -> None:
        try:
            with VideoFile(self._path, as_stored=self._as_stored) as clip:
                self.info = VideoInfo(clip.size, clip.times, clip.playback)
                while self._asked.wait() and not self._closed:
                    self._asked.clear()
                    if not self._closed:
                        self._serve(clip, self._wanted)
        except FuzbaiError as error:
            self.fault = str(error)

    def _serve(self, clip: VideoFile, frame: int) -> None:
        if frame not in self._kept:
            self._decode(clip, frame)
        if frame in self._kept:  # a damaged frame leaves the last one showing
            self.still = DecodedFrame(frame, self._kept[frame])
        self._served = frame

    def _decode(self, clip: VideoFile, frame: int) -> None:
        scale = min(1.0, self._longest_side / max(clip.size))
        width, height = (max(1, round(side * scale)) for side in clip.size)
        room = _KEPT_BYTES // (3 * width * height)
        backward = 0 < self._served - frame <= _RUN_BACK
        first = max(0, frame + 1 - min(room, _RUN_BACK)) if backward else frame
        for picture in clip.frames(first, frame + 1):
            self._kept[picture.index] = picture.resized((width, height))
            if len(self._kept) > room:
                del self._kept[max(self._kept, key=lambda index: abs(index - frame))]
