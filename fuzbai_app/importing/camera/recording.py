"""One game's log and video. They are written on a thread, so that a slow or full disk never holds the tracking up."""

import errno
import math
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from fuzbai_app.core.config.table_file import table_to_toml
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.importing.calls import is_correction
from fuzbai_app.importing.camera.tracked import TrackedFrame
from fuzbai_app.importing.camera.video_writer import VideoWriter
from fuzbai_app.importing.video.annotations import Annotations, Click, GoalCorrection, as_pixels
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.index import MAX_FRAMES, MAX_MINUTES
from fuzbai_app.recording.log import UNFINISHED, Header, Video
from fuzbai_app.recording.recorder import Recorder, file_stem, under_free_name
from fuzbai_app.recording.writer import GrowingLog
from fuzbai_app.runtime.closing import Closable
from fuzbai_app.runtime.crashes import unexpected
from fuzbai_app.runtime.files import cause

_MOST_WAITING = 30  # pictures. Beyond that the video leaves frames out, and the log still has them
_GIVE_WAY_FOR, _SPARING_STEP = 1.0, 0.025  # s, and the least between two pictures then, which leaves 30 a second
_LONGEST = 60.0 * MAX_MINUTES - 1  # s; Review opens no longer video
_SHARP_BELOW = 0.5  # m/s, at which a ball can be marked as a user would click it


class GameRecorder(Closable):
    """Gives each game its own files, for as long as it has a folder."""

    def __init__(self, rate: float, warn: Callable[[str], None]) -> None:
        self.folder: Path | None = None
        self._rate, self._warn, self._names = rate, warn, ("red", "blue")
        self._recordings: list[_GameRecording] = []
        self._open: _GameRecording | None = None
        self._kept: tuple[Event, ...] = ()

    @property
    def logs(self) -> list[Path]:
        return [recording.path for recording in self._recordings if recording.path]

    @property
    def finished_log(self) -> Path | None:
        """This is the latest that is no longer being written."""
        return next((recording.path for recording in reversed(self._recordings) if recording.finished), None)

    def add(self, tracked: TrackedFrame, camera: Camera) -> None:
        if self._open and self._open.failed:
            self.stop()
        elif self._open and (self._open.full or self._open.size != camera.size):
            self.end_game()
        if self.folder and self._open is None:
            header = Header("import", *self._names, table=table_to_toml(camera.table))
            self._open = _GameRecording(self.folder, header, camera, self._rate, tracked.frame.time, self._warn)
            self._recordings.append(self._open)
        if self._open:
            self._open.add(tracked)

    def keep_calls(self, calls: tuple[Event, ...]) -> None:
        """Takes all of the game's calls, of which any may be new or amended."""
        if self._open and calls is not self._kept:
            self._kept = calls
            self._open.keep_calls(calls)

    def rename(self, names: tuple[str, str]) -> None:
        self._names = names
        if self._open:
            self._open.rename(*names)

    def end_game(self) -> None:
        recording, self._open = self._open, None
        if recording:
            recording.finish()

    def stop(self) -> None:
        self.end_game()
        self.folder = None

    def close(self) -> None:
        self.stop()
        for recording in self._recordings:
            recording.wait()


class _GameRecording:
    """Its clock starts at `start`, the time of its first frame."""

    def __init__(
        self, folder: Path, header: Header, camera: Camera, rate: float, start: float, warn: Callable[[str], None]
    ) -> None:
        self.size = camera.size
        self.path: Path | None = None
        self.failed = self.finished = False
        self._folder, self._start, self._warn = folder, start, warn
        self._frames, self._seconds = 0, 0.0
        self._index, self._missed_at, self._picture_at = math.inf, -math.inf, -math.inf
        self._files: _GameFiles | None = None
        self._room = threading.Semaphore(_MOST_WAITING)
        self._thread = ThreadPoolExecutor(1)
        self._thread.submit(self._guarded, partial(self._begin, header, camera, rate))

    @property
    def full(self) -> bool:
        return self._frames >= MAX_FRAMES or self._seconds >= _LONGEST

    def add(self, tracked: TrackedFrame) -> None:
        self._frames, self._seconds = self._frames + 1, tracked.frame.time - self._start
        frame = replace(tracked.frame, time=self._seconds)
        self._write(lambda files: files.log.frame(frame))
        if self._is_picture_due(tracked.picture.index) and self._room.acquire(blocking=False):
            self._picture_at = self._seconds
            self._write(lambda files: files.add_picture(tracked, frame))
            self._thread.submit(self._room.release)

    def keep_calls(self, calls: tuple[Event, ...]) -> None:
        own = [replace(event, time=event.time - self._start) for event in calls if event.time > self._start]
        if own and own[0].call is Call.SERVE:
            own.insert(0, Event(0.0, Call.START))
        self._write(lambda files: files.keep_calls(own))

    def rename(self, red: str, blue: str) -> None:
        self._write(lambda files: files.log.amend_header(red=red, blue=blue))

    def finish(self) -> None:
        self._write(_GameFiles.close)
        self._thread.submit(self._let_go)
        self._thread.shutdown(wait=False)

    def wait(self) -> None:
        self._thread.shutdown()

    def _is_picture_due(self, index: int) -> bool:
        """Encoding costs more than tracking, so the video gives way for a while once the tracker has missed a frame."""
        if index > self._index + 1:
            self._missed_at = self._seconds
        self._index = index
        return self._seconds - self._missed_at > _GIVE_WAY_FOR or self._seconds - self._picture_at > _SPARING_STEP

    def _let_go(self) -> None:
        self._files, self.finished = None, True

    def _begin(self, header: Header, camera: Camera, rate: float) -> None:
        self._files = under_free_name(
            self._folder, file_stem(header), lambda path: _GameFiles(path, header, camera, rate, self._fail)
        )
        self.path = self._files.log.path

    def _write(self, work: Callable[["_GameFiles"], None]) -> None:
        self._thread.submit(self._guarded, lambda: work(self._files) if self._files and not self.failed else None)

    def _guarded(self, work: Callable[[], None]) -> None:
        """An executor would keep the exception in a future that nobody reads."""
        try:
            work()
        except OSError as error:
            self._fail(f"The recording has stopped: cannot write to {self._folder}: {cause(error)}. The rest is kept.")
        except Exception as error:
            self._fail(f"The recording has stopped, and what was written is kept. {unexpected(error)}")
        if self.failed and self._files:
            self._files.abandon()

    def _fail(self, text: str) -> None:
        if not self.failed:
            self.failed = True
            self._warn(f"{text} Tracking goes on.")


class _GameFiles:
    """A log as an import would have made it from this video, so that Review shows and corrects it likewise."""

    def __init__(self, path: Path, header: Header, camera: Camera, rate: float, warn: Callable[[str], None]) -> None:
        if path.exists():
            raise FileExistsError(errno.EEXIST, "exists", str(path))
        self._video: VideoWriter | None = VideoWriter(path.with_suffix(".mp4"), camera.size, rate)
        name, none = self._video.path.name, np.empty(0)
        video = Video(none, none, none, name, name, *camera.size, float(camera.focal), float(camera.bend))
        header = replace(header, origin=name)
        self.log = Recorder(lambda: GrowingLog(path, header, video=replace(video, fingerprint=UNFINISHED)), path, warn)
        self._table = camera.table
        self._times: list[float] = []  # of the video's frames
        self._calls: list[Event] = []
        self._marks: Annotations | None = None
        self._marked_sharp = False

    def add_picture(self, tracked: TrackedFrame, frame: Frame) -> None:
        assert self._video is not None
        self._video.write(tracked.picture, frame.time)
        self.log.video_frame(frame.time, tracked.pixel, tracked.corners)
        self._times.append(frame.time)
        sharp = bool(np.hypot(*frame.ball_velocity[:2]) < _SHARP_BELOW)
        if np.isfinite(tracked.pixel).all() and (self._marks is None or (sharp and not self._marked_sharp)):
            x, y = tracked.pixel.round(1).tolist()
            self._marks = Annotations(as_pixels(tracked.corners), (Click(x, y, len(self._times) - 1),), self._table)
            self._marked_sharp = sharp
            self._write_marks()

    def keep_calls(self, calls: list[Event]) -> None:
        for number, event in enumerate(calls):
            if number >= len(self._calls):
                self.log.event(event)
            elif event != self._calls[number]:
                self.log.amend_event(number, event)
        self._calls = calls
        self._write_marks()
        self.log.commit()

    def close(self) -> None:
        assert self._video is not None
        self._video.close()
        self.log.locate_video(self._video.path)
        self._video = None
        self.log.close()

    def abandon(self) -> None:
        video, self._video = self._video, None
        if video:
            video.abandon()
            self.log.close()

    def _write_marks(self) -> None:
        """The user's corrections are stored with them, so that they survive tracking again."""
        if self._marks:
            corrected = [event for event in self._calls if is_correction(event)]
            frames = np.searchsorted(self._times[:-1], [event.time for event in corrected]).tolist()
            goals = tuple(GoalCorrection(event.team, frame) for event, frame in zip(corrected, frames, strict=True))
            self.log.amend_marks(replace(self._marks, goals=goals).to_json())
