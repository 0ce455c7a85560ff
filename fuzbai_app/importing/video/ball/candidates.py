"""What may be the ball in one frame, looked for near where it is expected or else all over the floor."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.annotations import Click
from fuzbai_app.importing.video.ball.appearance import CANDIDATES, BallFinder, Candidates
from fuzbai_app.importing.video.ball.colours import FloatImage
from fuzbai_app.importing.video.ball.features import FEATURES
from fuzbai_app.importing.video.ball.light import RunningFloor, exposed, exposure_gain
from fuzbai_app.importing.video.ball.placing import at_height
from fuzbai_app.importing.video.ball.streaks import CLEAR_STREAK, STREAKS, Streak, StreakFinder, on_streak
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.geometry.top_view import TopView
from fuzbai_app.importing.video.reading.source import Image, VideoFrame
from fuzbai_app.recording.log import Column

CANDIDATE = np.dtype(
    [
        ("place", np.float32, 2),  # m, for a ball that is on the level floor
        ("pixel", np.float32, 2),
        ("score", np.float32),  # NaN in an empty slot
        ("travel", np.complex64),  # a streak's extent in m, and 0 for a disc
        ("features", np.float16, FEATURES),
    ]
)
CandidateRows = NDArray[Any]  # of CANDIDATE. The last axis is a frame's slots: discs, the best first, and then streaks
SLOTS = CANDIDATES + STREAKS + 1  # the last is for a click where no candidate is
NO_CANDIDATES = np.full(SLOTS, np.array((np.nan, np.nan, np.nan, 0, 0), CANDIDATE))
NO_CANDIDATES.flags.writeable = False
SAME_BALL = 0.045  # m between candidates that are not parts of one ball
_NEAR = 4.0  # ball radii to each side of the expected place that are searched
_ADAPT_EVERY = 0.5  # s between the pictures that the floor follows
_RENEW_AFTER = 10  # of those pictures, the finder gets the new floor


def disc_scores(found: CandidateRows) -> Column:
    return np.where(found["travel"] == 0, found["score"], np.nan)


def clicked_slot(found: CandidateRows, camera: Camera, click: Click) -> int:
    """Returns the candidate that was clicked. If there is none, the click itself is put into the last slot."""
    radius = camera.table.ball_radius
    place = camera.to_table(click[:2], radius)
    middles, clear = found["place"] @ np.array([1, 1j]), found["score"] > CLEAR_STREAK
    if (streaks := clear & on_streak(complex(*place), middles, found["travel"], radius)).any():
        return int(streaks.argmax())
    away = np.nan_to_num(np.linalg.norm(found["place"][:CANDIDATES] - place, axis=1), nan=np.inf)
    if away.min() < 1.2 * radius:
        return int(away.argmin())
    found["place"][-1], found["pixel"][-1] = place, click[:2]
    return SLOTS - 1


class BallDetector:
    """Is shown frames in the order of their times. It keeps its picture of the empty floor up to date."""

    def __init__(self, view: TopView, finder: BallFinder) -> None:
        self._view, self._finder, self._streaks = view, finder, StreakFinder(finder.radius)
        self._floor, self._adapted_at, self._adaptations = RunningFloor(finder.floor), -math.inf, 0
        self._gain = 1.0
        # The share of the ball's colour in the frame before. It is worked out only if a streak is looked for.
        self._before: Callable[[], FloatImage] | None = None

    def near(self, picture: VideoFrame, camera: Camera, place: Floats) -> CandidateRows:
        """Finds the best disc around a place."""
        reach = round(_NEAR * self._finder.radius)
        x, y = self._point(camera, place).round().clip(0, np.subtract(self._view.size, 1)).astype(int).tolist()
        box = np.s_[max(0, y - reach) : y + reach + 1, max(0, x - reach) : x + reach + 1]
        likeness = self._finder.compare(exposed(self._view.of(picture, camera, box), self._gain), box)
        return self._rows(camera, self._finder.discs(likeness, most=1))

    def everywhere(self, image: Image, camera: Camera, suffices: Callable[[CandidateRows], bool]) -> CandidateRows:
        """Finds the discs in a top view, and then the streaks unless those discs suffice."""
        self._gain = exposure_gain(image, self._finder.floor)
        likeness = self._finder.compare(exposed(image, self._gain))
        found = self._rows(camera, self._finder.discs(likeness))
        if self._before and not suffices(found):
            for slot, streak in enumerate(self._streaks.find(likeness, self._before()), CANDIDATES):
                found[slot] = self._streak_row(camera, streak)
        self._before = lambda: likeness.share
        return found

    def pass_over(self, picture: VideoFrame, camera: Camera) -> None:
        """Takes note of a frame that was not searched everywhere."""
        self._before = lambda: self._finder.compare(exposed(self._view.of(picture, camera), self._gain)).share

    def forget_frame(self) -> None:
        self._before = None

    def adapt(self, image: Image, camera: Camera, time: float, ball: Floats | None) -> None:
        """Lets the floor follow the top view that was last searched. `ball` is where that was last seen."""
        if abs(time - self._adapted_at) < _ADAPT_EVERY:
            return
        self._adapted_at, self._adaptations = time, self._adaptations + 1
        point = None if ball is None else self._point(camera, ball)
        self._floor.add(exposed(image, self._gain), point, self._finder.radius)
        if self._adaptations % _RENEW_AFTER == 0:
            self._finder.set_floor(self._floor.image)

    def discs_in(self, image: Image, camera: Camera) -> CandidateRows:
        """Finds the discs in a top view that has the floor's exposure."""
        return self._rows(camera, self._finder.find(image))

    def _rows(self, camera: Camera, discs: Candidates) -> CandidateRows:
        found = NO_CANDIDATES.copy()
        if len(discs.scores):
            on_floor = self._view.to_floor(discs.points)
            pixels = camera.to_pixel(on_floor)
            inside = ((pixels >= 0) & (pixels < camera.size)).all(axis=1)
            kept = found[: np.count_nonzero(inside)]
            kept["place"] = at_height(camera, on_floor[inside], 0.0, camera.table.ball_radius)
            kept["pixel"], kept["score"], kept["features"] = (
                pixels[inside],
                discs.scores[inside],
                discs.features[inside],
            )
        return found

    def _streak_row(self, camera: Camera, streak: Streak) -> tuple[Any, ...]:
        ends = [streak.middle + side * streak.travel / 2 for side in (-1, 1)]
        on_floor = self._view.to_floor([(end.real, end.imag) for end in ends])
        first, last = at_height(camera, on_floor, 0.0, camera.table.ball_radius)
        return (first + last) / 2, camera.to_pixel(on_floor.mean(axis=0)), streak.score, complex(*(last - first)), 0

    def _point(self, camera: Camera, place: Floats) -> Floats:
        return self._view.from_floor(at_height(camera, place, camera.table.ball_radius, 0.0))
