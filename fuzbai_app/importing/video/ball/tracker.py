"""The ball's part of the tracker. It searches the whole floor only when it must, and now and then."""

import math
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.annotations import Click
from fuzbai_app.importing.video.ball.candidates import NO_CANDIDATES, BallDetector, CandidateRows, clicked_slot
from fuzbai_app.importing.video.ball.follower import BallFollower
from fuzbai_app.importing.video.ball.placing import Placer
from fuzbai_app.importing.video.ball.survey import Survey, learn_ball
from fuzbai_app.importing.video.ball.trajectory import CandidateHistory, choose_path
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.geometry.top_view import TopView
from fuzbai_app.importing.video.reading.source import Image, VideoFrame

_WHOLE_EVERY = 0.2  # s, after which the whole floor is searched for the ball again, in case it follows something else
_SERVE_EVERY = 0.06  # s between searches for a ball that has left the table
_UNKNOWN = np.broadcast_to(np.nan, 2)


class BallSeen(NamedTuple):
    place: Floats
    velocity: Floats
    pixel: Floats
    candidates: CandidateRows
    whole: bool


NOT_LOOKED_FOR = BallSeen(_UNKNOWN, _UNKNOWN, _UNKNOWN, NO_CANDIDATES, False)


class BallTracker:
    """Learns the ball from a click in the survey's marked frame, and from its path through the frames around that."""

    def __init__(self, view: TopView, seen: Survey, click: Click) -> None:
        self._view, self._detector = view, BallDetector(view, learn_ball(seen, click))
        frames = seen.run | seen.samples
        found = {index: self._detector.discs_in(sample.image, sample.camera) for index, sample in frames.items()}
        clicked = {list(seen.run).index(click.frame): clicked_slot(found[click.frame], seen.camera, click)}
        times, run = np.array([sample.time for sample in seen.run.values()]), np.array([found[n] for n in seen.run])
        path = choose_path(CandidateHistory(times, run, np.ones(len(run), bool)), clicked)
        path[np.isnan(run["score"][np.arange(len(run)), path])] = -1  # a click on no disc teaches nothing
        marked = seen.camera.to_table(click[:2], seen.camera.table.ball_radius)
        self._follower = BallFollower(np.array([found[index] for index in seen.samples]), run, path, marked)
        self.restart()

    def restart(self) -> None:
        """Forgets the frames so far, and keeps what it has learned from them."""
        self._detector.forget_frame()
        self._follower.restart()
        self._placer, self._searched_at = Placer(), -math.inf

    def step(self, picture: VideoFrame, camera: Camera, time: float, image: Image | None) -> BallSeen:
        """`image` is the top view, if that has been made already."""
        found, whole = self._candidates(picture, camera, time, image)
        slot, velocity = self._follower.follow(time, found, whole)
        place = _UNKNOWN if slot is None else self._placer.place(camera, found["place"][slot].astype(float), time)
        if math.isnan(place[0]):
            return NOT_LOOKED_FOR._replace(candidates=found, whole=whole)
        return BallSeen(place, velocity, found["pixel"][slot].astype(float), found, whole)

    def _candidates(
        self, picture: VideoFrame, camera: Camera, time: float, image: Image | None
    ) -> tuple[CandidateRows, bool]:
        """Also returns whether the whole floor was searched."""
        follower, detector, waited = self._follower, self._detector, time - self._searched_at
        if image is None and waited < _SERVE_EVERY and follower.has_left(time, camera.table.length):
            detector.pass_over(picture, camera)
            return NO_CANDIDATES, False
        expected = follower.expected(time)
        if expected is not None and (image is None or waited < _WHOLE_EVERY):
            found = detector.near(picture, camera, expected)
            if follower.in_plain_sight(found, expected):
                detector.pass_over(picture, camera)
                return found, False
        image = self._view.of(picture, camera) if image is None else image
        found = detector.everywhere(image, camera, lambda discs: follower.in_plain_sight(discs, expected))
        detector.adapt(image, camera, time, follower.last_place)
        self._searched_at = time
        return found, True
