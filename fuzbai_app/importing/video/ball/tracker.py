"""The pass over a clip's frames, and the ball's track through those that were read."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.annotations import Annotations, Click
from fuzbai_app.importing.video.ball.appearance import CANDIDATES, FEATURES
from fuzbai_app.importing.video.ball.streaks import CLEAR_STREAK, STREAKS, StreakFinder, on_streak
from fuzbai_app.importing.video.ball.survey import check_click, survey
from fuzbai_app.importing.video.ball.trajectory import CandidateHistory, choose_path
from fuzbai_app.importing.video.ball.velocity import streak_velocities
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.source import FrameSource, Image, VideoFrame
from fuzbai_app.recording.log import Column
from fuzbai_app.runtime.jobs import Progress

Watch = Callable[[VideoFrame, Camera], None]
_SLOTS = CANDIDATES + STREAKS + 1  # in a frame. The last is for a click where no candidate is
_CONTEXT = 2.0  # s to either side of a correction that are read at first, to learn the ball's appearance
_REJOIN_TIME = 0.3  # s for which the new track must agree with the old one
_SEARCH_EVERY = 5  # frames, while the floor is lost
_MOTION_LEVELS = 25  # levels by which some spot changes between two frames of a moving ball
_REPEAT_SHARE = 0.2  # of its neighbours' change, below which a frame is a repeat


def no_progress(_: float) -> None:
    pass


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


class Tracker:
    def __init__(self, source: FrameSource, annotations: Annotations, progress: Progress = no_progress) -> None:
        self._source, self._annotations = source, annotations
        self.survey = survey(source, annotations, progress)
        self.camera, self.samples = self.survey.camera, sorted(self.survey.cameras)
        count = len(source)
        self._corners = np.full((count, 4, 2), np.nan, np.float32)
        self._change, self._lost = np.full(count, np.nan), np.zeros(count, bool)
        self._places = np.full((count, _SLOTS, 2), np.nan, np.float32)
        self._scores = np.full((count, _SLOTS), np.nan, np.float32)
        self._features = np.zeros((count, _SLOTS, FEATURES), np.float16)
        self._travel = np.zeros((count, _SLOTS), np.complex64)

    def scan(
        self, start: int = 0, stop: int | None = None, progress: Progress = no_progress, watch: Watch | None = None
    ) -> None:
        """Find the camera and the ball's candidates in these frames.

        `watch` is shown each that has the table, on a second thread while the next is searched.
        """
        with ThreadPoolExecutor(1) as beside:
            watched = None
            for picture, camera in self._scanned(start, stop, progress):
                if watched:
                    watched.result()
                watched = beside.submit(watch, picture, camera) if watch else None
            if watched:
                watched.result()

    def _scanned(self, start: int, stop: int | None, progress: Progress) -> Iterator[tuple[VideoFrame, Camera]]:
        stop = len(self._source) if stop is None else min(stop, len(self._source))
        camera = self.survey.cameras[min(self.samples, key=lambda index: abs(index - start))]
        previous, found = None, True
        streaks = StreakFinder(self.survey.finder.radius)
        for picture in self._source.frames(start, stop):
            index = picture.index
            progress((index - start) / (stop - start))
            camera, image, found = self.survey.drift.follow(picture, camera, found or index % _SEARCH_EVERY == 0)
            self._corners[index], self._lost[index] = camera.corners, not found
            if previous is not None:
                self._change[index] = cv2.blur(cv2.absdiff(image, previous), (5, 5)).max()
            previous = image
            if found:
                self._note_candidates(index, image, camera, streaks)
                yield picture, camera

    def track(self, clicks: Sequence[Click] | None = None) -> VideoTrack:
        """The track passes through every click: those of the annotations, unless others are given."""
        clicks = self._annotations.clicks if clicks is None else clicks
        self._places[:, -1] = np.nan
        slots = {click.frame: self._slot(click) for click in clicks}
        repeated = _repeated_frames(self._change)
        repeated[list(slots)] = False
        frames = np.flatnonzero(np.isfinite(self._corners[:, 0, 0]) & ~repeated)
        columns: tuple[Column, ...] = (self._source.times, self._places, self._scores, self._features, self._travel)
        seen = CandidateHistory(*(column[frames] for column in columns))
        path = choose_path(seen, {int(np.searchsorted(frames, frame)): slot for frame, slot in slots.items()})
        place, pixel = np.full((2, len(self._source), 2), np.nan)
        chosen = frames[path >= 0]
        place[chosen] = self._places[chosen, path[path >= 0]]
        travel = np.zeros(len(place), complex)
        travel[chosen] = self._travel[chosen, path[path >= 0]]
        for index in chosen:
            pixel[index], place[index] = _on_the_floor(self._camera_in(index), place[index])
        velocity = np.full_like(place, np.nan)
        velocity[frames] = streak_velocities(seen.time, place[frames], travel[frames])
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

    def _note_candidates(self, index: int, image: Image, camera: Camera, streaks: StreakFinder) -> None:
        view, radius = self.survey.view, camera.table.ball_radius
        likeness = self.survey.finder.compare(image)
        points, scores, features = self.survey.finder.discs(likeness)
        pixels = view.to_pixel(points)
        inside = ((pixels >= 0) & (pixels < camera.size)).all(axis=1)
        count = int(inside.sum())
        self._places[index], self._scores[index], self._travel[index] = np.nan, np.nan, 0
        self._places[index, :count] = camera.to_table(pixels[inside], radius)
        self._scores[index, :count], self._features[index, :count] = scores[inside], features[inside]
        for slot, (middle, travel, score) in enumerate(streaks.find(likeness), CANDIDATES):
            ends = [(end.real, end.imag) for end in (middle - travel / 2, middle + travel / 2)]
            first, last = camera.to_table(view.to_pixel(ends), radius)
            self._places[index, slot], self._scores[index, slot] = (first + last) / 2, score
            self._travel[index, slot] = complex(*(last - first))

    def _slot(self, click: Click) -> int:
        """Returns the candidate that was clicked, or else the click itself."""
        check_click(self._source, click)
        if np.isnan(self._corners[click.frame, 0, 0]):
            self._source.frame(click.frame)  # refuses one that is damaged
            self.scan(click.frame, click.frame + 1)
        radius = self._annotations.table.ball_radius
        place = self._camera_in(click.frame).to_table(click[:2], radius)
        middles, clear = self._places[click.frame] @ np.array([1, 1j]), self._scores[click.frame] > CLEAR_STREAK
        if (streaks := clear & on_streak(complex(*place), middles, self._travel[click.frame], radius)).any():
            return int(streaks.argmax())
        away = np.nan_to_num(np.linalg.norm(self._places[click.frame, :CANDIDATES] - place, axis=1), nan=np.inf)
        if away.min() < 1.2 * radius:
            return int(away.argmin())
        self._places[click.frame, -1] = place
        return _SLOTS - 1


def _overall(progress: Progress, before: int, frames: int, done: float) -> None:
    """Progress of work whose end isn't known: it nears 1 as frames are read."""
    read = before + done * frames
    progress(read / (read + 100))


def _on_the_floor(camera: Camera, place: Floats) -> tuple[Floats, Floats]:
    """Returns a candidate's pixel, and its place once a ramp's height is allowed for."""
    table = camera.table
    pixel, height = camera.to_pixel(place, table.ball_radius), table.ball_radius
    for _ in range(3):
        x, y = np.clip(place, 0, (table.length, table.width))
        resting = min(table.resting_height(x, y), 3 * table.ball_radius)
        if resting == height:
            break
        height = resting
        place = camera.to_table(pixel, height)
    return pixel, place


def _repeated_frames(change: Floats) -> Column:
    """Marks the frames that hardly differ from the one before, in the midst of motion."""
    padded, count = np.pad(np.nan_to_num(change), 3), len(change)
    before, after = (np.max([padded[at : at + count] for at in side], axis=0) for side in ((0, 1, 2), (4, 5, 6)))
    motion = np.minimum(before, after)
    return np.asarray((motion > _MOTION_LEVELS) & (change < _REPEAT_SHARE * motion))
