"""The tracker. It is shown one frame after another, and says from the past alone where the ball and the rods are.

A camera uses it as it is. An import runs it over a clip, and then chooses the ball's path again (`scan`).
"""

import math
from copy import copy
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.video.annotations import Click
from fuzbai_app.importing.video.ball.candidates import CandidateRows
from fuzbai_app.importing.video.ball.search import find_ball
from fuzbai_app.importing.video.ball.survey import check_on_floor, marked_camera, survey
from fuzbai_app.importing.video.ball.tracker import NOT_LOOKED_FOR, BallTracker
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.geometry.drift import CameraFollower, DriftSchedule
from fuzbai_app.importing.video.reading.source import FrameSource, Image, VideoFrame
from fuzbai_app.importing.video.rods.reader import RodReader
from fuzbai_app.runtime.jobs import Progress

_SEARCH_EVERY = 0.15  # s, while the floor is lost
_NO_RODS = np.broadcast_to(np.nan, (2, ROD_COUNT))


def no_progress(_: float) -> None:
    pass


class TableSeen(NamedTuple):
    """What one frame shows. NaN stands for what it doesn't."""

    time: float
    place: Floats  # the ball's, in m
    velocity: Floats  # m/s
    pixel: Floats
    candidates: CandidateRows
    whole: bool  # they were looked for all over the floor
    rod_position: Floats
    rod_angle: Floats
    corners: Floats  # (4, 2), the floor's in pixels
    table_found: bool
    change: float  # levels by which some spot differs from the frame before. It is 0 if the picture is frozen
    measured: bool  # the camera was measured in this frame, and not taken from an earlier one


class Tracker:
    """Learns the table from the source's frames, and the ball too if it is clicked.

    The corners are those of the click's frame, or else of `frame`. The memory that it takes stays flat.
    """

    def __init__(
        self,
        source: FrameSource,
        corners: ArrayLike,
        table: Table,
        click: Click | None = None,
        frame: int = 0,
        *,
        rods: bool = True,
        progress: Progress = no_progress,
    ) -> None:
        # On pictures this small, the libraries' further threads only spin. This holds for the whole process.
        cv2.setNumThreads(1)
        threadpool_limits(1)
        if click:
            check_on_floor(source, Camera.from_corners(corners, table, source.size), click)
            frame = click.frame
        self.camera = marked_camera(source, corners, table, frame)  # the latest
        seen = survey(source, self.camera, frame, progress)
        self._view, self._reference = seen.view, (seen.camera, seen.usual)
        self._cameras = {index: sample.camera for index, sample in seen.samples.items()}
        self._drift = CameraFollower(seen.view, *self._reference)
        self._ball = BallTracker(seen.view, seen, click) if click else None
        self.rods = RodReader(seen.frames, seen.view.shrink) if rods and table.has_rods else None
        self._forget_frames()

    @property
    def knows_ball(self) -> bool:
        return self._ball is not None

    def learn_ball(self, source: FrameSource, click: Click | None = None) -> bool:
        """Learns the ball from recent frames. Returns False if there is no click, and no ball is found for certain.

        It takes a second or more, and may run on another thread than `step`.
        """
        drift = CameraFollower(copy(self._view), *self._reference)
        camera, _, found = drift.follow(source.frame(click.frame if click else 0), self.camera)
        if not found:
            return False
        if click:
            check_on_floor(source, camera, click)
        elif ball := find_ball(source, camera, no_progress):
            click, camera = ball.click, camera.moved(ball.corners)
        else:
            return False
        self._ball = BallTracker(self._view, survey(source, camera, click.frame, no_progress), click)
        return True

    def restart(self, frame: int) -> None:
        """Makes ready for frames that follow on from this one of the first source, and not from the last step."""
        self.camera = self._cameras[min(self._cameras, key=lambda index: abs(index - frame))]
        self._forget_frames()
        if self._ball:
            self._ball.restart()

    def step(self, picture: VideoFrame, time: float) -> TableSeen:
        """Times are in s and must increase, but frames may be left out."""
        largest, mean = self._change(picture.reduced(self._view.shrink))
        measured = self._schedule.is_due(time, mean) or not self._found
        image = self._follow_camera(picture, time) if measured else None
        ball, rods, found = self._ball, self.rods, self._found
        seen = ball.step(picture, self.camera, time, image) if ball and found else NOT_LOOKED_FOR
        position, angle = rods.read(picture, self.camera, time, seen.place[0]) if rods and found else _NO_RODS
        return TableSeen(time, *seen, position, angle, self.camera.corners, found, largest, measured)

    def _forget_frames(self) -> None:
        self._schedule, self._found, self._searched_at = DriftSchedule(self._view), True, -math.inf
        self._previous: Image | None = None

    def _change(self, image: Image) -> tuple[float, float]:
        """Returns the largest and the mean change from the frame before."""
        small = np.asarray(cv2.resize(image, None, fx=0.25, fy=0.25), np.uint8)  # each is the mean of four pixels
        previous, self._previous = self._previous, small
        if previous is None:
            return math.nan, 0.0
        change = cv2.absdiff(small, previous)
        return float(change.max()), cv2.mean(change)[1]

    def _follow_camera(self, picture: VideoFrame, time: float) -> Image:
        """Returns the top view."""
        search = self._found or time - self._searched_at > _SEARCH_EVERY
        if search:
            self._searched_at = time
        before = self.camera
        self.camera, image, self._found = self._drift.follow(picture, before, search)
        self._schedule.note(time, before, self.camera)
        return image
