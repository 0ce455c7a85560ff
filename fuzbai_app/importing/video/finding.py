"""The annotations for a video that the user marked only in part. What isn't certain is asked for."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.video.annotations import Annotations, Click, Pixel, as_pixels, check_corners
from fuzbai_app.importing.video.ball.search import find_ball
from fuzbai_app.importing.video.ball.survey import marked_camera
from fuzbai_app.importing.video.proposals import propose_corners
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.importing.video.reading.source import FrameSource
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.jobs import Progress

_SAMPLES = 3  # frames of the first second
_AGREES = 0.02  # share of the picture's long side


def find_table(source: FrameSource, table: Table) -> tuple[Pixel, ...]:
    """Returns the floor's corners in the first frame, if most of a few frames agree on them."""
    frames = np.linspace(0, min(len(source) - 1, round(source.rate)), _SAMPLES).astype(int).tolist()
    floors = [corners for frame in frames if (corners := propose_corners(source.frame(frame).pixels)) is not None]
    for corners in floors:
        if sum(np.abs(corners - other).max() < _AGREES * max(source.size) for other in floors) > _SAMPLES / 2:
            return as_pixels(corners)
    raise FuzbaiError("The table was not found for certain. The whole floor must be in view, and well lit.")


def completed(
    path: Path, corners: tuple[Pixel, ...], clicks: Sequence[Click], table: Table, progress: Progress
) -> Annotations:
    """Without a click, the corners are those of the first frame."""
    if clicks:
        return Annotations(corners, tuple(clicks), table)
    check_corners(corners)
    with VideoFile(path) as clip:
        ball = find_ball(clip, marked_camera(clip, corners, table, 0), progress)
    if ball is None:
        raise FuzbaiError(
            f"The ball was not found for certain in {path}. Say where it is in one frame (--ball x,y@FRAME), or drop "
            "the video on the window and click it."
        )
    return Annotations(as_pixels(ball.corners), (ball.click,), table)
