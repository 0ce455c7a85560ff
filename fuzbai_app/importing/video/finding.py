"""The annotations for a video that the user marked in part, or not at all. What isn't certain is asked for."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.video.annotations import Annotations, Click, Pixel, as_pixels, check_corners
from fuzbai_app.importing.video.ball.search import FoundBall, find_ball
from fuzbai_app.importing.video.ball.survey import marked_camera
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.geometry.drift import CameraFollower
from fuzbai_app.importing.video.geometry.top_view import TopView
from fuzbai_app.importing.video.locating.picture import TableDoubt, locate_table
from fuzbai_app.importing.video.locating.plain_floor import guess_corners
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.importing.video.reading.source import FrameSource, VideoFrame
from fuzbai_app.importing.video.tracker import no_progress
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.jobs import Progress

Corners = tuple[Pixel, ...]
_MOMENTS = 0, 0.4, 1, 2, 5, 12, 30  # s at which the table is looked for, since a hand or a blur spoils a frame
_ASK_FOR_CORNERS = (
    "Give the floor's corners (--corners x1,y1,x2,y2,x3,y3,x4,y4), or drop the video on the window and mark them."
)


class FoundTable(NamedTuple):
    frame: int
    corners: Corners | None  # the floor's in that frame, from the redder team's end
    doubt: TableDoubt | None = None  # why they are only a guess


def find_table(source: FrameSource, table: Table) -> Corners:
    """Returns the floor's corners in the first frame, or refuses with the cause."""
    found = _search(source, table, 0, no_progress)
    if found.doubt or found.frame or not found.corners:
        raise FuzbaiError(f"{found.doubt or 'The camera moved.'} The whole floor must be in view, and well lit.")
    return found.corners


def propose_table(path: Path, table: Table, progress: Progress) -> FoundTable:
    """Returns a guess where it isn't certain, for a person to put right."""
    with VideoFile(path) as clip:
        found = _search(clip, table, 0, progress)
        if found.corners is None and (guess := guess_corners(clip)) is not None:
            return FoundTable(0, as_pixels(guess), found.doubt)
    return found


def propose_ball(path: Path, corners: Corners, frame: int, table: Table, progress: Progress) -> FoundBall | None:
    """Looks from the frame on that has these corners."""
    check_corners(corners)
    with VideoFile(path) as clip:
        return find_ball(clip, marked_camera(clip, corners, table, frame), progress, start=frame)


def completed(path: Path, corners: Corners, clicks: Sequence[Click], table: Table, progress: Progress) -> Annotations:
    """Corners and clicks may each be empty. Without a click, given corners are those of the first frame."""
    frame, done = clicks[0].frame if clicks else 0, 0.0 if corners else 0.5
    if not corners:
        corners, frame = _certain_table(path, table, frame, lambda share: progress(done * share))
    if clicks:
        if frame != clicks[0].frame:
            raise FuzbaiError(f"The table was not found in frame {clicks[0].frame} of {path}. {_ASK_FOR_CORNERS}")
        return Annotations(corners, tuple(clicks), table)
    ball = propose_ball(path, corners, frame, table, lambda share: progress(done + (1 - done) * share))
    if ball is None:
        raise FuzbaiError(
            f"The ball was not found for certain in {path}. Say where it is in one frame (--ball x,y@FRAME), or drop "
            "the video on the window and click it."
        )
    return Annotations(as_pixels(ball.corners), (ball.click,), table)


def _certain_table(path: Path, table: Table, frame: int, progress: Progress) -> tuple[Corners, int]:
    with VideoFile(path) as clip:
        found = _search(clip, table, frame, progress)
    if found.doubt is TableDoubt.LAYOUT:
        raise FuzbaiError(
            f"The figures in {path} are not arranged as on the table {table.name}. Name the right table (--table), or "
            "give only the field's size (--field WxH)."
        )
    if found.doubt or not found.corners:
        raise FuzbaiError(f"The table is not certain in {path}. {found.doubt} {_ASK_FOR_CORNERS}")
    return found.corners, found.frame


def _search(source: FrameSource, table: Table, wanted: int, progress: Progress) -> FoundTable:
    """Returns the corners in the wanted frame if they can be followed to it, and else in the one that showed them."""
    if not 0 <= wanted < len(source):
        raise FuzbaiError(f"The video has no frame {wanted}. Its last is {len(source) - 1}.")
    later = (min(len(source) - 1, int(source.times.searchsorted(moment))) for moment in _MOMENTS)
    indices, best = list(dict.fromkeys([wanted, *later])), FoundTable(wanted, None, TableDoubt.NO_TABLE)
    for tried, index in enumerate(indices):
        progress(tried / len(indices))
        for frame in source.frames(index, index + 1):  # none if it is damaged
            corners, doubt = locate_table(frame, table)
            if corners is not None and doubt is None:
                return _followed(source, frame, Camera.from_corners(corners, table, source.size), wanted)
            if corners is not None and best.corners is None:
                best = FoundTable(index, as_pixels(corners), doubt)
    return best


def _followed(source: FrameSource, frame: VideoFrame, camera: Camera, wanted: int) -> FoundTable:
    if frame.index != wanted:
        view = TopView(camera)
        follower = CameraFollower(view, camera, view.of(frame, camera))
        for other in source.frames(wanted, wanted + 1):
            moved, _, has_floor = follower.follow(other, camera)
            if has_floor:
                return FoundTable(wanted, as_pixels(moved.corners))
    return FoundTable(frame.index, as_pixels(camera.corners))
