"""A video on its way to a log: where the user says the floor and the ball are."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from fuzbai_app.controllers.video.reader import VideoInfo
from fuzbai_app.controllers.video.strokes import Stroke, ball_strokes, table_strokes
from fuzbai_app.core.config.table_file import DEFAULT
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.importing.csv.options import read_size
from fuzbai_app.importing.video.annotations import Annotations, Click, Pixel, check_corners
from fuzbai_app.importing.video.ball.search import FoundBall
from fuzbai_app.importing.video.finding import FoundTable
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.locating.picture import TableDoubt
from fuzbai_app.importing.video.reading.slow_motion import Playback
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.shell import fuzbai_command

_INSET = ((0.15, 0.15), (0.85, 0.15), (0.85, 0.85), (0.15, 0.85))  # shares of the picture


class Preview(NamedTuple):
    annotations: Annotations  # that it was made from
    frames: range
    pixel: Floats  # these two have a row for every frame of the video
    corners: Floats

    @property
    def seen(self) -> float:
        return float(np.isfinite(self.pixel[self.frames, 0]).mean())


class Marking:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.size = (0, 0)
        self.corners: list[Pixel] = []  # in the frame of the ball
        self.ball: Click | None = None
        self.fps: float | None = None
        self.playback = Playback(0.0)
        self.named_table, self.table_source, self.field = FUZBAI, DEFAULT, ""
        self.found: FoundTable | None = None
        self.corners_checked = False  # moved or confirmed by the user, so that nothing that is found overrules them
        self._preview: Preview | None = None

    def begin(self, info: VideoInfo) -> None:
        """The corners start inside the picture, along its longer side."""
        self.size = width, height = info.size
        self.playback = info.playback
        if not self.corners:
            self.corners = [(round(x * width), round(y * height)) for x, y in _INSET]
            if height > width:
                self.turn(1)

    @property
    def frame(self) -> int:
        """This is the one that the corners belong to."""
        return self.ball.frame if self.ball else self.found.frame if self.found else 0

    @property
    def corners_are_certain(self) -> bool:
        return self.corners_checked or (self.found is not None and self.found.doubt is None)

    @property
    def has_layout(self) -> bool:
        """Whether rods and goals are drawn. On corners that are a mere guess they would only mislead."""
        return self.corners_checked or (self.found is not None and self.found.doubt is not TableDoubt.NO_TABLE)

    def take_table(self, found: FoundTable) -> None:
        self.found = found
        if found.corners and not self.corners_checked:
            self.corners = list(found.corners)

    def take_ball(self, found: FoundBall) -> None:
        self.ball, self.corners = found.click, [_rounded(x, y) for x, y in found.corners]

    def move_corner(self, index: int, x: float, y: float) -> None:
        self.corners[index], self.corners_checked = _rounded(x, y), True

    def turn(self, quarters: int) -> None:
        """Moves red's goal on to another side of the floor, clockwise."""
        self.corners = self.corners[quarters:] + self.corners[:quarters]

    def place_ball(self, x: float, y: float, frame: int) -> None:
        if 0 <= x < self.size[0] and 0 <= y < self.size[1]:
            self.corners = self.corners_in(frame)
            self.ball = Click(*_rounded(x, y), frame)

    def corners_in(self, frame: int) -> list[Pixel]:
        """Where the preview has followed the camera to, if it covers this frame."""
        preview = self.preview
        if preview and frame != preview.annotations.frame and np.isfinite(preview.corners[frame]).all():
            return [_rounded(x, y) for x, y in preview.corners[frame]]
        return list(self.corners)

    @property
    def table(self) -> Table:
        size = read_size(self.field, "field")
        return Table.bare(size[0] / 1000, size[1] / 1000) if size else self.named_table

    @property
    def needs_rate(self) -> bool:
        return self.playback.may_be_slowed and self.fps is None

    @property
    def rate_advice(self) -> str:
        if self.needs_rate:
            return "This may be slow motion. If so, give the rate at which it was filmed, such as 120 or 240."
        return "" if self.fps else self.playback.note

    def annotations(self) -> Annotations:
        """Refuses with what is still to be done."""
        table = self.table
        try:
            check_corners(tuple(self.corners))
        except FuzbaiError:
            raise FuzbaiError("The floor's sides cross or fold in. Drag each corner back to its own.") from None
        if not self.corners_are_certain:
            raise FuzbaiError("Drag the four corners to where the walls meet the floor, or confirm them.")
        if self.ball is None:
            raise FuzbaiError("Find a frame in which the ball is clear of the figures, and click it.")
        if self.needs_rate:
            raise FuzbaiError("Say whether this is slow motion.")
        return Annotations(tuple(self.corners), (self.ball,), table, self.fps)

    @property
    def preview(self) -> Preview | None:
        """Only while the annotations are those that it was made from."""
        try:
            return self._preview if self._preview and self._preview.annotations == self.annotations() else None
        except FuzbaiError:
            return None

    @preview.setter
    def preview(self, preview: Preview) -> None:
        self._preview = preview

    def strokes(self, frame: int) -> list[Stroke]:
        corners = np.array(self.corners_in(frame), float)
        outline = [Stroke(corners[[0, 1, 2, 3, 0]], "#ffffff")]
        try:
            table = self.table
            check_corners(tuple(self.corners))
        except FuzbaiError:
            return outline
        strokes = table_strokes(Camera.from_corners(corners, table, self.size)) if self.has_layout else outline
        if (preview := self.preview) and frame in preview.frames:
            strokes += ball_strokes(preview.pixel[preview.frames], preview.pixel[frame], corners, table)
        elif self.ball and self.ball.frame == frame:
            strokes += ball_strokes(np.empty((0, 2)), np.array(self.ball[:2]), corners, table)
        return strokes

    def command(self) -> str:
        annotations, video = self.annotations(), self.path.absolute()
        if size := read_size(self.field, "field"):
            table = ["--field", "{:g}x{:g}".format(*size)]
        else:
            table = ["--table", self.table_source]
        return fuzbai_command("import", video, "-o", video.with_suffix(".h5"), *annotations.arguments(), *table)


def _rounded(x: float, y: float) -> Pixel:
    """So that the command, which prints them, imports the very same."""
    return round(float(x), 1), round(float(y), 1)
