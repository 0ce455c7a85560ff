"""Whether the light, the rate and the view are good enough, and what to change."""

from collections import deque

import cv2
import numpy as np

from fuzbai_app.importing.camera.capture import Captured
from fuzbai_app.importing.video.advice import LOW_RATE, view_tips
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.source import VideoFrame

_SHRINK, _STRIDE = 2, 6  # the first is quick to convert to, and the second thins that out
_BLANK = 12  # levels between the dark and the light parts of a picture that shows nothing
_DIM = 70  # levels, which the lightest twentieth of a dim picture doesn't reach
_WHITE, _GLARE = 250, 0.15  # levels, and the share of the picture that may be so white
_RATE_OVER = 2.0  # s
_SLOWED = 0.8  # share of a mode's rate, below which the camera has lengthened its exposure
_KEEPS_UP = 0.8  # share of the frames that should be tracked, up to `LOW_RATE`


def light_tip(picture: VideoFrame, camera: Camera | None) -> str:
    """Judges the floor, or the whole picture until the floor is found."""
    levels = picture.reduced(_SHRINK)[::_STRIDE, ::_STRIDE, :3].max(axis=2)
    if camera:
        floor = np.zeros_like(levels)
        cv2.fillConvexPoly(floor, (camera.corners / (_SHRINK * _STRIDE)).round().astype(np.int32), (1,))
        levels = levels[floor > 0] if floor.any() else levels
    if np.mean(levels >= _WHITE) > _GLARE:
        return "The table is too bright to show colours. Move the lamp aside, or shade the window."
    dark, light = np.percentile(levels, (5, 95))
    if light - dark < _BLANK:
        return "The picture is blank. Uncover the lens, or switch the light on."
    if light < _DIM:
        return "The table is too dark. Light it from both sides."
    return ""


class RateMeter:
    """How many frames a second have lately come, and how many of them were taken."""

    def __init__(self) -> None:
        self._taken: deque[tuple[int, float]] = deque()

    def count(self, captured: Captured) -> None:
        if self._taken and captured.time - self._taken[-1][1] > _RATE_OVER:
            self._taken.clear()  # an outage says nothing of the rate
        self._taken.append((captured.frame.index, captured.time))
        while captured.time - self._taken[0][1] > _RATE_OVER:
            self._taken.popleft()

    def rates(self) -> tuple[float, float] | None:
        if not self._taken or (seconds := self._taken[-1][1] - self._taken[0][1]) < _RATE_OVER / 2:
            return None
        return (self._taken[-1][0] - self._taken[0][0]) / seconds, (len(self._taken) - 1) / seconds


def rate_tip(promised: float, rates: tuple[float, float] | None) -> str:
    come, taken = rates or (promised, promised)
    if come < min(LOW_RATE, _SLOWED * promised):
        return (
            f"The camera sends fewer than its {promised:.0f} frames a second. Cameras slow down in dim light, so add "
            "light, and plug it straight into the computer."
        )
    if taken < _KEEPS_UP * min(come, LOW_RATE):
        return "This computer tracks only some of the frames. Close other programs."
    if 0 < promised < LOW_RATE:
        return f"At {promised:.0f} frames a second, a hard shot may be missed. A camera with 60 or more is better."
    return ""


def quality_tips(
    picture: VideoFrame, camera: Camera | None, promised: float, rates: tuple[float, float] | None
) -> tuple[str, ...]:
    tips = light_tip(picture, camera), rate_tip(promised, rates), *(view_tips(camera) if camera else ())
    return tuple(filter(None, tips))
