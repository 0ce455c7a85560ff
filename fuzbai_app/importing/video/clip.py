"""A video file as upright pictures, each with its number and its own time."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause

Image = NDArray[np.uint8]  # (height, width, 3): blue, green, red
MAX_MINUTES = 60
MAX_FRAMES = 216_000
MAX_SIDE = 4096  # px
MAX_BYTES = 32 * 2**30
# Only containers that hold their own pictures: no playlist, and nothing that names another file or an address.
_OPTIONS = {"format_whitelist": "mov,matroska,avi", "protocol_whitelist": "none"}
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class VideoFrame:
    """One frame. It is converted only when its pixels are asked for."""

    def __init__(self, clip: "Clip", index: int, frame: av.VideoFrame) -> None:
        self.index, self.time = index, float(clip.times[index])
        self._clip, self._frame = clip, frame

    @cached_property
    def pixels(self) -> Image:
        return self.resized(*self._clip.size)

    def resized(self, width: int, height: int) -> Image:
        turns = self._clip.quarter_turns
        if turns % 2:
            width, height = height, width
        with self._clip.converting:  # the rods are read on another thread
            frame = self._clip.converter.reformat(self._frame, width, height, "bgr24", interpolation="AREA")
        pixels = frame.to_ndarray()
        return np.ascontiguousarray(cv2.rotate(pixels, _TURNS[turns]) if turns else pixels, np.uint8)


class Clip:
    """Reads one run of pictures at a time, on one thread. Open another for a second reader."""

    def __init__(self, path: Path, fps: float | None = None) -> None:
        self.path, self.converter, self.converting = path, VideoReformatter(), threading.Lock()
        self.cut_short = False
        self._decoded: Iterator[VideoFrame] = iter(())
        self._next = -1  # the frame that `_decoded` gives next
        with ExitStack() as self._open:
            try:
                self._read_header()
                self._read_index()
                self.times: Floats = np.arange(len(self)) / fps if fps else self._clock  # s from 0
                self._read_first()
            except av.FFmpegError:
                raise FuzbaiError(
                    f"{path} is no video that can be read (MP4, MOV, MKV or AVI). If its recording or its copy was "
                    "cut off, it lacks the index at its end: copy it again."
                ) from None
            except OSError as error:
                raise FuzbaiError(f"Cannot read {path}: {cause(error)}.") from None
            self._open = self._open.pop_all()

    def __len__(self) -> int:
        return len(self._stamps)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._decoded = iter(())
        self._open.close()

    @property
    def rate(self) -> float:
        """Frames a second, on average."""
        return (len(self) - 1) / float(self.times[-1])

    def picture(self, index: int) -> VideoFrame:
        if not 0 <= index < len(self):
            raise FuzbaiError(f"{self.path} has no frame {index}: its frames run from 0 to {len(self) - 1}.")
        for picture in self.pictures(index, index + 1):
            return picture
        raise FuzbaiError(f"Frame {index} of {self.path} is damaged.")

    def pictures(self, start: int = 0, stop: int | None = None) -> Iterator[VideoFrame]:
        """In order, without those that are damaged."""
        stop = len(self) if stop is None else min(stop, len(self))
        if start >= stop:
            return
        key = max(0, int(np.searchsorted(self.keyframes, start, "right")) - 1)
        if not self.keyframes[key] <= self._next <= start:
            self._decoded = self._decode_from(key)
        for picture in self._decoded:
            self._next = picture.index + 1
            if start <= picture.index < stop:
                yield picture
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
        if max(stream.width, stream.height) > MAX_SIDE:
            raise FuzbaiError(f"{path} is {stream.width} × {stream.height} pixels, and the limit is {MAX_SIDE} a side.")
        stream.thread_type = "AUTO"
        stream.thread_count = 2  # each more keeps further pictures in memory
        self._stream = stream

    def _read_index(self) -> None:
        stamps, keys, packets = [], [], 0
        with suppress(av.FFmpegError):  # what came before the damage is still good
            for packet in self._container.demux(self._stream):
                stamp = packet.dts if packet.pts is None else packet.pts
                if stamp is None or packet.is_corrupt:
                    continue
                packets += 1
                if packet.is_keyframe:
                    keys.append(stamp)
                if not packet.is_discard:  # as are those that a phone trimmed off
                    stamps.append(stamp)
                if max(packets, self._stream.frames) > MAX_FRAMES:
                    raise FuzbaiError(f"{self.path} has over {MAX_FRAMES:,} frames, the limit. Cut it into games.")
        self._stamps = np.unique(stamps)
        if len(self) < 2 or not keys:
            raise FuzbaiError(f"{self.path} has fewer than two frames that can be read.")
        tick = float(self._stream.time_base or 0)
        self._clock = (self._stamps - self._stamps[0]) * tick
        if self._clock[-1] > 60 * MAX_MINUTES:
            raise FuzbaiError(f"{self.path} lasts over {MAX_MINUTES} minutes, the limit. Cut it into games.")
        self._key_stamps = np.unique(keys)
        self.keyframes = np.searchsorted(self._stamps, self._key_stamps)  # the frames that are quick to reach
        stated = (self._container.duration or 0) / av.time_base
        self.cut_short = packets < self._stream.frames and self._clock[-1] + 2 / 25 < stated
        if not self._stream.frames:
            self.cut_short = self._clock[-1] + 1 < stated

    def _read_first(self) -> None:
        frame = self.picture(0)._frame
        self.quarter_turns = round(frame.rotation / 90) % 4
        self.size = (frame.height, frame.width) if self.quarter_turns % 2 else (frame.width, frame.height)

    def _decode_from(self, key: int) -> Iterator[VideoFrame]:
        last = -1
        with suppress(av.FFmpegError):
            self._container.seek(int(self._key_stamps[key]), stream=self._stream)
            for packet in self._container.demux(self._stream):
                if packet.is_corrupt:
                    continue
                try:
                    frames = self._stream.decode(packet)
                except av.InvalidDataError:
                    continue
                for frame in frames:
                    stamp = frame.dts if frame.pts is None else frame.pts
                    index = last + 1 if stamp is None else int(np.searchsorted(self._stamps, stamp))
                    if last < index < len(self):
                        last = index
                        yield VideoFrame(self, index, frame)
