"""The interface between the tracker and whatever supplies its frames."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.runtime.errors import FuzbaiError

Image = NDArray[np.uint8]  # (height, width, 3): blue, green, red
Size = tuple[int, int]  # width and height in pixels


@dataclass(frozen=True)
class VideoFrame:
    """A frame is converted only when its pixels are asked for."""

    index: int
    size: Size
    resized: Callable[[Size], Image]

    @cached_property
    def pixels(self) -> Image:
        return self.resized(self.size)


class FrameSource(ABC):
    """Upright frames with square pixels, numbered from 0."""

    size: Size
    times: Floats  # s from the first frame
    keyframes: NDArray[np.intp]  # the frames that are quick to reach

    @abstractmethod
    def frames(self, start: int = 0, stop: int | None = None) -> Iterator[VideoFrame]:
        """Yields the frames in order, without those that are damaged."""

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
