"""One frame of a camera, with what was found in it."""

from typing import NamedTuple

import numpy as np

from fuzbai_app.core.table.frames import Floats, Frame
from fuzbai_app.importing.camera.capture import Captured
from fuzbai_app.importing.video.reading.source import VideoFrame


class TrackedFrame(NamedTuple):
    picture: VideoFrame
    frame: Frame  # at the picture's own time, with NaN for what isn't seen
    pixel: Floats  # the ball's
    corners: Floats  # the floor's, in pixels
    table_seen: bool
    decoded: float  # perf_counter

    @classmethod
    def blank(cls, captured: Captured) -> "TrackedFrame":
        pixel, corners = np.full(2, np.nan), np.full((4, 2), np.nan)
        return cls(captured.frame, Frame.unknown(captured.time), pixel, corners, False, captured.decoded)
