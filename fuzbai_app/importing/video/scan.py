"""A clip's track: the tracker's pass over its frames, and then a choice of the ball's path that uses the future too."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.importing.video.annotations import Annotations, Click
from fuzbai_app.importing.video.ball.candidates import NO_CANDIDATES, clicked_slot
from fuzbai_app.importing.video.ball.placing import Placer
from fuzbai_app.importing.video.ball.survey import check_click
from fuzbai_app.importing.video.ball.trajectory import CandidateHistory, choose_path
from fuzbai_app.importing.video.ball.velocity import streak_velocities
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.source import FrameSource
from fuzbai_app.importing.video.tracker import Tracker, no_progress
from fuzbai_app.recording.log import Column
from fuzbai_app.runtime.jobs import Progress

_CONTEXT = 2.0  # s to either side of a correction that are read at first, to learn the ball's appearance
_REJOIN_TIME = 0.3  # s for which the new track must agree with the old one
_MOTION_LEVELS = 25  # levels by which some spot changes between two frames of a moving ball
_REPEAT_SHARE = 0.2  # of its neighbours' change, below which a frame is a repeat
_JOLT = 0.005  # m between two measurements of the camera, from which it did not drift evenly


@dataclass(frozen=True)
class VideoTrack:
    """It has a row for each frame of the video, with NaN where the ball was not seen or the frame not read."""

    time: Floats
    pixel: Floats
    place: Floats  # m
    velocity: Floats  # m/s, only where the ball left a streak
    corners: Column  # (n, 4, 2), the floor's in pixels
    repeated: Column  # the frame only shows the one before again
    lost: Column  # the floor was not found in it


class Scan:
    """Keeps what the tracker saw in each frame of a clip."""

    def __init__(
        self, source: FrameSource, annotations: Annotations, progress: Progress = no_progress, rods: bool = False
    ) -> None:
        self._source, self._annotations, count = source, annotations, len(source)
        for click in annotations.clicks:
            check_click(source, click)
        corners, table, click = annotations.corners, annotations.table, annotations.clicks[0]
        self.tracker = Tracker(source, corners, table, click, rods=rods, progress=progress)
        self.camera = self.tracker.camera  # in the annotations' frame
        self.rod_position, self.rod_angle = np.full((2, count, ROD_COUNT), np.nan)
        self._corners = np.full((count, 4, 2), np.nan, np.float32)
        self._change, self._found = np.full(count, np.nan), np.tile(NO_CANDIDATES, (count, 1))
        self._lost, self._whole, self._measured = np.zeros((3, count), bool)
        self._next = -1  # the frame after the last that the tracker was shown

    def scan(self, start: int = 0, stop: int | None = None, progress: Progress = no_progress) -> None:
        stop = len(self._source) if stop is None else min(stop, len(self._source))
        if start != self._next:
            self.tracker.restart(start)
        self._next = stop
        for picture in self._source.frames_in_batches(start, stop):
            index = picture.index
            progress((index - start) / (stop - start))
            seen = self.tracker.step(picture, float(self._source.times[index]))
            self._corners[index], self._lost[index], self._change[index] = (
                seen.corners,
                not seen.table_found,
                seen.change,
            )
            self._found[index], self._whole[index], self._measured[index] = seen.candidates, seen.whole, seen.measured
            self.rod_position[index], self.rod_angle[index] = seen.rod_position, seen.rod_angle

    def track(self, clicks: Sequence[Click] | None = None) -> VideoTrack:
        """The track passes through every click: those of the annotations, unless others are given."""
        clicks = self._annotations.clicks if clicks is None else clicks
        self._found[:, -1] = NO_CANDIDATES[-1]
        slots = {click.frame: self._slot(click) for click in clicks}
        repeated = _repeated_frames(self._change)
        repeated[list(slots)] = False
        frames = np.flatnonzero(np.isfinite(self._corners[:, 0, 0]) & ~repeated)
        seen = CandidateHistory(self._source.times[frames], self._found[frames], self._whole[frames])
        path = choose_path(seen, {int(np.searchsorted(frames, frame)): slot for frame, slot in slots.items()})
        ball = np.full(len(self._source), NO_CANDIDATES[0])
        ball[frames[path >= 0]] = seen.found[path >= 0, path[path >= 0]]
        pixel = ball["pixel"].astype(float)
        place = self._placed(ball["place"].astype(float), pixel)
        pixel[np.isnan(place)], velocity = np.nan, np.full_like(place, np.nan)
        velocity[frames] = streak_velocities(seen.time, place[frames], ball["travel"][frames].astype(complex))
        for index in np.flatnonzero(repeated):
            place[index], pixel[index] = place[index - 1], pixel[index - 1]
        return VideoTrack(self._source.times, pixel, place, velocity, self._corners.copy(), repeated, self._lost.copy())

    def track_until_it_meets(self, old: Floats, frame: int, progress: Progress = no_progress) -> tuple[VideoTrack, int]:
        """Tracks on from this frame's click. It also returns the frame from which the `old` places hold again."""
        count, rate = len(self._source), self._source.rate
        ahead, run = math.ceil(_CONTEXT * rate), math.ceil(_REJOIN_TIME * rate)
        start = stop = max(0, frame - ahead)
        while True:
            scanned, stop = stop, min(count, frame + ahead)
            self.scan(scanned, stop, partial(_overall, progress, scanned - start, stop - scanned))
            track = self.track([click for click in self._annotations.clicks if start <= click.frame < stop])
            agree = np.linalg.norm(track.place - old, axis=1)[frame + 1 : stop] < self._annotations.table.ball_radius
            so_far = np.r_[0, np.cumsum(agree)]
            if len(met := np.flatnonzero(so_far[run:] - so_far[:-run] == run)):
                return track, frame + 1 + int(met[0])
            if stop == count:
                return track, count
            ahead *= 2

    def _camera_in(self, index: int) -> Camera:
        return self.camera.moved(self._corners[index])

    def _placed(self, place: Floats, pixel: Floats) -> Floats:
        """Corrects the places for the camera's drift between its measurements, and for the ramps."""
        times, measured = self._source.times, np.flatnonzero(self._measured).tolist()
        following, placer = self._camera_in(measured[0]), Placer()
        for start, stop in pairwise([*measured, len(place)]):
            camera = following
            if stop < len(place) and (self._corners[stop] != self._corners[start]).any():
                following = self._camera_in(stop)
                if stop > start + 1 and np.isfinite(place[start + 1 : stop]).any():
                    drift = following.to_table(pixel[start:stop]) - camera.to_table(pixel[start:stop])
                    share = (times[start:stop, None] - times[start]) / (times[stop] - times[start])
                    place[start:stop] += np.where(np.hypot(*drift.T)[:, None] < _JOLT, share * drift, 0)
            for index in start + np.flatnonzero(np.isfinite(place[start:stop, 0])):
                place[index] = placer.place(camera, place[index], float(times[index]))
        return place

    def _slot(self, click: Click) -> int:
        check_click(self._source, click)
        if np.isnan(self._corners[click.frame, 0, 0]):
            self._source.frame(click.frame)  # refuses one that is damaged
            self.scan(click.frame, click.frame + 1)
        return clicked_slot(self._found[click.frame], self._camera_in(click.frame), click)


def _overall(progress: Progress, before: int, frames: int, done: float) -> None:
    """Progress of work whose end isn't known: it nears 1 as frames are read."""
    read = before + done * frames
    progress(read / (read + 100))


def _repeated_frames(change: Floats) -> Column:
    """Marks the frames that hardly differ from the one before, in the midst of motion."""
    padded, count = np.pad(np.nan_to_num(change), 3), len(change)
    before, after = (np.max([padded[at : at + count] for at in side], axis=0) for side in ((0, 1, 2), (4, 5, 6)))
    motion = np.minimum(before, after)
    return np.asarray((motion > _MOTION_LEVELS) & (change < _REPEAT_SHARE * motion))
