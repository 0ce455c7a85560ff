"""A video file as a source of frames."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path

import av
import numpy as np

from fuzbai_app.importing.video.reading.display import Display
from fuzbai_app.importing.video.reading.index import read_index, stamp_of
from fuzbai_app.importing.video.reading.slow_motion import read_playback
from fuzbai_app.importing.video.reading.source import FrameSource, VideoFrame
from fuzbai_app.runtime.closing import Closable
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import reading

MAX_SIDE = 4096  # px
MAX_BYTES = 32 * 2**30
# Only containers that hold their own pictures: no playlist, and nothing that names another file or an address.
_OPTIONS = {"format_whitelist": "mov,matroska,avi,mpegts", "protocol_whitelist": "none"}
_OPTIONS["fflags"] = "+sortdts"  # an AVI is then read by its index, so that damage doesn't shift the later frames
_QUICK_TO_DECODE = 1280 * 720  # px, which one thread decodes several times as fast as they were filmed
_KEYS_BACK = 2  # earlier keyframes to try, when decoding from one doesn't give the frame that is wanted
_SAME_RATE = 0.03  # share by which a typed frame rate may differ from the file's and mean the same

Decoded = Iterator[tuple[int, av.VideoFrame]]  # each with its frame's number


class VideoFile(FrameSource, Closable):
    """Reads one run of frames at a time, on one thread. Open another for a second reader.

    `fps` replaces the file's clock. `as_stored` is for annotations of version 1, whose pixels and frame numbers are
    those of the file's own frames, rotated but otherwise untouched.
    """

    def __init__(self, path: Path, fps: float | None = None, as_stored: bool = False) -> None:
        self.path = path
        self._decoded: Decoded = iter(())
        self._next = -1  # the frame that `_decoded` gives next
        with ExitStack() as self._open, reading(path):
            try:
                self._read_header()
                self._read_layout(as_stored)
            except av.FFmpegError:
                raise FuzbaiError(
                    f"{path} is no video that can be read (MP4, MOV, MKV, WebM, AVI or MTS). If it is one of these, "
                    "its recording or its copy may have been cut off."
                ) from None
            self._set_times(fps, as_stored)
            self._open = self._open.pop_all()

    def close(self) -> None:
        self._decoded = iter(())
        self._open.close()

    def frames(self, start: int = 0, stop: int | None = None) -> Iterator[VideoFrame]:
        stop = len(self) if stop is None else min(stop, len(self))
        if start >= stop:
            return
        key = max(0, int(np.searchsorted(self.keyframes, start, "right")) - 1)
        if not self.keyframes[key] <= self._next <= start:
            self._decoded = self._decode_to_reach(start, key)
        for index, frame in self._decoded:
            self._next = index + 1
            if start <= index < stop:
                yield self._display.frame(index, frame)
            if self._next >= stop:
                return
        self._next = -1

    def _read_header(self) -> None:
        path = self.path
        if path.exists() and not path.is_file():
            raise FuzbaiError(f"{path} is not a file.")
        if not 0 < path.stat().st_size <= MAX_BYTES:
            raise FuzbaiError(f"{path} is empty, or larger than the limit of {MAX_BYTES // 2**30} GiB.")
        file = self._open.enter_context(path.open("rb"))
        self._container = self._open.enter_context(av.open(file, "r", options=_OPTIONS, metadata_errors="replace"))
        stream = self._container.streams.best("video")
        if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
            raise FuzbaiError(f"{path} holds no pictures that can be decoded.")
        width = round(stream.width * max(1, stream.sample_aspect_ratio or 1))
        if max(width, stream.height) > MAX_SIDE:
            raise FuzbaiError(f"{path} is {width} × {stream.height} pixels, and the limit is {MAX_SIDE} a side.")
        stream.thread_type = "AUTO"
        # A second thread costs a sixth more work in all, and each further one keeps more pictures in memory.
        stream.thread_count = 2 if stream.width * stream.height > _QUICK_TO_DECODE else 1
        self._stream, self._is_avi = stream, self._container.format.name == "avi"

    def _read_layout(self, as_stored: bool) -> None:
        stream = self._stream
        self._index = index = read_index(self._container, stream, str(self.path))
        first = next(self._pictures_from(0), None)
        if first is None:
            raise FuzbaiError(f"{self.path} holds no pictures that can be decoded.")
        self._display = Display(stream, first, as_stored)
        self.size, self.cut_short, stored = self._display.size, index.cut_short, len(index.stamps)
        if self._is_avi:
            # PyAV 15, the last for macOS 13, doesn't tell the decoder's delay. The first frame shows it.
            delay = int(((index.stamps >= index.keys[0]) & (index.stamps < (first.dts or 0))).sum())
            index.delay(getattr(stream.codec_context, "reorder_depth", delay))
        # A file that was cut between two keyframes starts with frames that no player can show.
        index.start_at(first.dts if self._is_avi and first.dts else index.keys[0])
        self.partial_frames = stored - len(index.stamps)
        if first.interlaced_frame and stream.codec_context.framerate and stream.time_base and not as_stored:
            index.join_fields(float(1 / stream.codec_context.framerate / stream.time_base))
        if len(index.stamps) < 2:
            raise FuzbaiError(f"{self.path} has fewer than two frames that can be read.")
        if index.has_holes and not as_stored:
            index.restore_lost_frames()
        self.keyframes = np.searchsorted(index.stamps, index.keys)

    def _set_times(self, fps: float | None, as_stored: bool) -> None:
        clock = (self._index.stamps - self._index.stamps[0]) * float(self._stream.time_base or 0)
        tags = {} if as_stored else self._container.metadata | self._stream.metadata
        self.playback = read_playback(tags, 1 / float(np.median(np.diff(clock))), bool(self._container.streams.data))
        if fps and self.playback.may_be_slowed and math.isclose(fps, self.playback.rate, rel_tol=_SAME_RATE):
            fps = None  # the answer that it is not slow motion keeps each frame's own time
        fps = fps or self.playback.filmed_rate
        self.times = np.arange(len(clock)) / fps if fps else clock

    def _decode_to_reach(self, start: int, key: int) -> Decoded:
        """In an open group of pictures, or after damage, a frame may need the keyframe before its own."""
        for earlier in range(key, max(0, key - _KEYS_BACK), -1):
            decoded = self._decode_from(earlier)
            if (first := next(decoded, None)) and first[0] <= start:
                return chain([first], decoded)
        return self._decode_from(max(0, key - _KEYS_BACK))

    def _decode_from(self, key: int) -> Decoded:
        last, stamps = -1, self._index.stamps
        for frame in self._pictures_from(key):
            stamp = frame.dts if self._is_avi or frame.pts is None else frame.pts
            if stamp is None and last < 0 < key:
                return  # there is nothing to count from
            number = last + 1 if stamp is None else int(np.searchsorted(stamps, stamp, "right")) - 1
            if last < number < len(stamps):
                last = number
                if not frame.is_corrupt:
                    yield number, frame

    def _pictures_from(self, key: int) -> Iterator[av.VideoFrame]:
        with suppress(av.FFmpegError):
            self._container.seek(int(self._index.seek_to[key]), stream=self._stream)
            reached = False
            for packet in self._container.demux(self._stream):
                stamp = stamp_of(packet, self._container)
                reached = reached or (packet.is_keyframe and stamp is not None and stamp >= self._index.keys[key])
                if reached:
                    with suppress(av.FFmpegError):
                        yield from self._stream.decode(packet)
