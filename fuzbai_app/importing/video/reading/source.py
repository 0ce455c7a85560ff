"""The interface between the tracker and whatever supplies its frames."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice

import av
import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.runtime.errors import FuzbaiError

Image = NDArray[np.uint8]  # (height, width, 3): blue, green, red
Size = tuple[int, int]  # width and height in pixels
_BATCH_PIXELS = 16_000_000


@dataclass(frozen=True)
class VideoFrame:
    """A frame is converted only when its pixels are asked for."""

    index: int
    size: Size
    resized: Callable[[Size], Image]
    stored: av.VideoFrame | None = None  # as it was decoded, if a player shows it unchanged
    _reduced: dict[int, Image] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def of(cls, index: int, pixels: Image) -> "VideoFrame":
        return cls(index, (pixels.shape[1], pixels.shape[0]), partial(_resized, pixels))

    @cached_property
    def pixels(self) -> Image:
        return self.resized(self.size)

    def reduced(self, shrink: int) -> Image:
        """Returns the picture this many times smaller. It has a fourth channel, with which OpenCV samples faster."""
        if shrink not in self._reduced:
            pixels = self.resized(reduced_size(self.size, shrink))
            self._reduced[shrink] = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA))
        return self._reduced[shrink]


def reduced_size(size: Size, shrink: int) -> Size:
    return size[0] // shrink, size[1] // shrink


def _resized(pixels: Image, size: Size) -> Image:
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))


class FrameSource(ABC):
    """Upright frames with square pixels, numbered from 0."""

    size: Size
    times: Floats  # s from the first frame
    keyframes: NDArray[np.intp]  # the frames that are quick to reach

    @abstractmethod
    def frames(self, start: int = 0, stop: int | None = None) -> Iterator[VideoFrame]:
        """Yields the frames in order, without those that are damaged."""

    def frames_in_batches(self, start: int = 0, stop: int | None = None) -> Iterator[VideoFrame]:
        """Decodes several at a time. Taking turns with other work for every frame costs a tenth more in all."""
        frames, count = self.frames(start, stop), 1 + _BATCH_PIXELS // (self.size[0] * self.size[1])
        while batch := list(islice(frames, count)):
            yield from batch

    def __len__(self) -> int:
        return len(self.times)

    @property
    def rate(self) -> float:
        """This is the average number of frames a second."""
        return (len(self) - 1) / float(self.times[-1])

    def frame(self, index: int) -> VideoFrame:
        for frame in self.frames(index, index + 1):
            return frame
        raise FuzbaiError(f"Frame {index} of the video is damaged. Choose another frame.")


class FrameList(FrameSource):
    """Frames in memory, such as a camera's last few seconds. They are numbered and timed anew from 0."""

    def __init__(self, frames: Sequence[VideoFrame], times: ArrayLike) -> None:
        self._frames, self.size = list(frames), frames[0].size
        self.times = np.asarray(times, float) - np.asarray(times, float)[0]
        self.keyframes = np.arange(len(frames))

    def frames(self, start: int = 0, stop: int | None = None) -> Iterator[VideoFrame]:
        for index in range(len(self))[start:stop]:
            yield replace(self._frames[index], index=index)
