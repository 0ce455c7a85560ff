"""The annotations for a video that the user marked only in part. What isn't certain is asked for."""

from collections.abc import Sequence
from pathlib import Path

from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.video.annotations import Annotations, Click, Pixel, check_corners
from fuzbai_app.importing.video.ball.search import find_ball
from fuzbai_app.importing.video.ball.survey import marked_camera
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.jobs import Progress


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
    return Annotations(tuple((x, y) for x, y in ball.corners.round(1).tolist()), (ball.click,), table)
