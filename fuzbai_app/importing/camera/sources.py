"""Where live frames come from: a camera, or a video file that stands in for one."""

import math
import os
import threading
import time
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from fuzbai_app.importing.camera import devices
from fuzbai_app.importing.camera.devices import Device, Mode
from fuzbai_app.importing.kinds import is_video
from fuzbai_app.importing.video.reading.display import Display
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.importing.video.reading.source import VideoFrame
from fuzbai_app.runtime.closing import Closable
from fuzbai_app.runtime.deadlines import awake_time
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.foreign_clock import ForeignClock

SILENT_FOR = 3.0  # s without a new picture, after which a camera is opened again
_POLL = 0.002  # s
_LONGEST_SLEEP = 0.1  # s, so that a stop is heard in a file's long pause

TimedFrames = Iterator[tuple[VideoFrame, float]]  # each with its own time, in s from the first


class LiveSource(Closable):
    name: str
    mode: Mode  # the one that it gave
    file: Path | None = None  # a file is searched for the table before it plays

    @abstractmethod
    def frames(self, stop: threading.Event) -> TimedFrames:
        """Yields frames as they come, until a stop or the end. After a FuzbaiError it may be called again."""


def open_source(wanted: str) -> LiveSource:
    """Takes a camera's number or name, or a video's path."""
    if not wanted.isdecimal() and (os.path.exists(wanted) or is_video(Path(wanted))):
        return FileSource(Path(wanted))
    return CameraSource(devices.choose_camera(wanted))


class FileSource(LiveSource):
    """Plays a video once, at its own pace."""

    def __init__(self, path: Path) -> None:
        self._clip = VideoFile(path)
        self.name, self.file, self.mode = path.name, path, Mode(*self._clip.size, self._clip.rate)

    def close(self) -> None:
        self._clip.close()

    def frames(self, stop: threading.Event) -> TimedFrames:
        began = math.nan
        for frame in self._clip.frames():
            own_time = float(self._clip.times[frame.index])
            if math.isnan(began):
                began = time.perf_counter() - own_time
            while (early := began + own_time - time.perf_counter()) > 0 and not stop.is_set():
                time.sleep(min(early, _LONGEST_SLEEP))  # Event.wait would round up to 15.6 ms on Windows
            if stop.is_set():
                return
            yield frame, own_time


class CameraSource(LiveSource):
    def __init__(self, device: Device) -> None:
        self._device, self._options = device, devices.fastest_options(device)
        self._container: InputContainer | None = devices.open_camera(device, self._options)
        self.name, self.mode = device.name, devices.mode_of(self._container)
        self._clock, self._first, self._count = ForeignClock(), math.nan, 0

    def close(self) -> None:
        container, self._container = self._container, None
        if container:
            with suppress(av.FFmpegError):  # it may have been unplugged
                container.close()

    def frames(self, stop: threading.Event) -> TimedFrames:
        if self._container is None:  # a camera that is plugged in again may have another address
            self._device = devices.choose_camera(self.name, self._device.address)
            self._container = devices.open_camera(self._device, self._options)
        try:
            yield from self._read(self._container, stop)
        except av.FFmpegError:
            raise FuzbaiError(f"The camera {self.name} was unplugged, or has failed. Check its cable.") from None
        finally:
            self.close()

    def _read(self, container: InputContainer, stop: threading.Event) -> TimedFrames:
        stream, display, heard = container.streams.video[0], None, awake_time()
        stream.codec_context.thread_count = 1  # further threads would each hold a frame back
        while not stop.is_set():
            pictures, arrived = _newest_pictures(container, stream)
            self._count += arrived
            if pictures:
                picture, stamp = pictures[-1]
                display, heard = display or Display(stream, picture, False), awake_time()
                own_time = self._clock.time_of(stamp, time.perf_counter())
                self._first = own_time if math.isnan(self._first) else self._first
                yield display.frame(self._count - 1, picture), own_time - self._first
            elif awake_time() - heard > SILENT_FOR:
                raise FuzbaiError(f"The camera {self.name} has frozen: it sends no pictures. Check its cable.")
            else:
                time.sleep(_POLL)


def _newest_pictures(
    container: InputContainer, stream: av.VideoStream
) -> tuple[list[tuple[av.VideoFrame, float]], int]:
    """Empties the camera's queue. Returns what was decoded, with the camera's times, and how many frames waited."""
    packets: list[av.Packet[Any]] = []
    with suppress(BlockingIOError):
        for packet in container.demux(stream):
            if packet.size:
                packets.append(packet)
    pictures = []
    for packet in packets[-1:] if stream.codec_context.codec.intra_only else packets:
        stamp = math.nan if packet.pts is None else float(packet.pts * packet.time_base)
        # A raw frame would point into the driver's memory, which is gone once the camera is closed.
        copy: av.Packet[Any] = av.Packet(packet.size)
        copy.update(bytes(packet))
        with suppress(av.InvalidDataError):  # cameras send a broken picture now and then
            pictures += [(picture, stamp) for picture in stream.codec_context.decode(copy)]
    return pictures, len(packets)
