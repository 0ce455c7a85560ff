"""Follows a table through a camera: tracks the newest frame, keeps the score, and records."""

import gc
import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.frames import LONGEST_FRAME, Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.camera.capture import Capture, Captured
from fuzbai_app.importing.camera.delays import DelayCounts
from fuzbai_app.importing.camera.freezes import FreezeDetector
from fuzbai_app.importing.camera.game import CameraGame
from fuzbai_app.importing.camera.quality import RateMeter, quality_tips
from fuzbai_app.importing.camera.recording import GameRecorder
from fuzbai_app.importing.camera.scout import Hints, Scout
from fuzbai_app.importing.camera.sources import LiveSource
from fuzbai_app.importing.camera.tracked import TrackedFrame
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.importing.video.tracker import Tracker
from fuzbai_app.runtime.closing import Closable

_WAIT = 0.05  # s for a frame, after which the caller gets its turn
_TIPS_EVERY = 0.5  # s
_TELL_AFTER, _SEARCH_AFTER = 1.0, 4.0  # s for which the table has not been seen
_SWITCH_INTERVAL = 0.0005  # s for which a thread may keep the others waiting; Python's own is 5 ms

Post = Callable[[Frame, bool, Scoreboard], None]  # the frame, whether the table is seen, and the score


@dataclass(frozen=True)
class CameraStatus:
    stamp: float  # perf_counter
    source: str  # its name and mode, in words
    from_file: bool
    table: Table
    frame: Frame  # unknown if no new picture has come lately
    board: Scoreboard
    table_seen: bool
    camera: Camera | None  # once the table is found
    as_expected: bool
    knows_ball: bool
    lacking: str  # why the table or the ball was not found
    fault: str  # why nothing is tracked just now
    tips: tuple[str, ...]
    recording: bool
    log: Path | None
    finished_log: Path | None


@contextmanager
def favouring_low_delay() -> Iterator[None]:
    """No full garbage collection sweeps the libraries, and no other thread holds the tracker up for long."""
    before = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
        sys.setswitchinterval(before)


class CameraMonitor(Closable):
    """It takes the source over. `post` hears of each frame first, before anything is recorded or measured."""

    def __init__(
        self, source: LiveSource, table: Table, hints: Hints, warn: Callable[[str], None], post: Post | None = None
    ) -> None:
        self.source, self.table, self._post = source, table, post
        self.scout, self.game = Scout(table, hints, source.file), CameraGame(table, 0)
        self.recorder, self.delays = GameRecorder(source.mode.rate, warn), DelayCounts()
        self.confirmed = False  # until then no game is kept, and a file doesn't play
        self.latest: TrackedFrame | None = None
        self._capture, self._rates = Capture(source), RateMeter()
        self._freeze = FreezeDetector(has_noise=source.file is None)
        self._tips: tuple[str, ...] = ()
        self._tips_at = self._table_seen_at = -math.inf
        self._ended_at = math.inf
        if source.file:
            with VideoFile(source.file) as clip:
                self.latest = TrackedFrame.blank(Captured(clip.frame(0), 0.0, time.perf_counter()))

    def close(self) -> None:
        self._capture.close()
        self.recorder.keep_calls(self.game.calls)
        self.recorder.close()

    @property
    def seconds_since_end(self) -> float:
        """It is negative until a file has played."""
        return time.perf_counter() - self._ended_at

    def set_players(self, names: tuple[str, str], goals: int) -> None:
        self.game.goals = goals
        self.recorder.rename(names)

    def next_game(self) -> None:
        self.recorder.keep_calls(self.game.calls)
        self.recorder.end_game()
        self.game = CameraGame(self.table, self.game.goals)

    def update(self) -> None:
        """Waits a moment for a new frame, and tracks it."""
        capture = self._capture
        if not capture.started and (not self.source.file or (self.confirmed and self.scout.ready)):
            capture.start()
        captured = capture.take(_WAIT)
        if captured:
            self._track(captured)
        elif capture.ended and math.isinf(self._ended_at):
            self._end_video()
        self.recorder.keep_calls(self.game.calls)
        self.scout.offer(captured)
        self._check_quality()

    def status(self) -> CameraStatus:
        now, latest, scout, tracker = time.perf_counter(), self.latest, self.scout, self.scout.tracker
        has_picture = latest is not None and now - latest.decoded < LONGEST_FRAME and not self._freeze.frozen
        return CameraStatus(
            stamp=now,
            source=f"{self.source.name}: {self.source.mode}",
            from_file=self.source.file is not None,
            table=self.table,
            frame=latest.frame if latest and has_picture else Frame.unknown(latest.frame.time if latest else 0.0),
            board=self.game.scoreboard(),
            table_seen=now - self._table_seen_at < _TELL_AFTER,
            camera=tracker.camera if tracker else None,
            as_expected=scout.as_expected,
            knows_ball=scout.ready,
            lacking=scout.lacking,
            fault=self._fault(now),
            tips=self._tips,
            recording=self.recorder.folder is not None,
            log=next(reversed(self.recorder.logs), None),
            finished_log=self.recorder.finished_log,
        )

    def _track(self, captured: Captured) -> None:
        tracker = self.scout.tracker
        self._rates.count(captured)
        self.latest = tracked = self._observe(tracker, captured) if tracker else TrackedFrame.blank(captured)
        if tracker is None:
            return
        if self.confirmed and tracked.table_seen:
            if self.game.is_next_serve(tracked.frame):
                self.next_game()
            self.game.watch(tracked.frame)
        if self._post:
            self._post(tracked.frame, tracked.table_seen, self.game.scoreboard())
        self.delays.add(captured.frame.index, time.perf_counter() - captured.decoded)
        if self.confirmed and not self.game.over:
            self.recorder.add(tracked, tracker.camera)
        self._mind_the_table(tracked)

    def _observe(self, tracker: Tracker, captured: Captured) -> TrackedFrame:
        seen = tracker.step(captured.frame, captured.time)
        if self._freeze.watch(seen):
            return TrackedFrame.blank(captured)._replace(corners=seen.corners)
        zero = seen.place[0] * 0.0  # NaN for a ball that isn't seen
        place, velocity = np.append(seen.place, zero + self.table.ball_radius), np.append(seen.velocity, zero)
        frame = Frame(captured.time, place, velocity, seen.rod_position, seen.rod_angle)
        return TrackedFrame(captured.frame, frame, seen.pixel, seen.corners, seen.table_found, captured.decoded)

    def _mind_the_table(self, tracked: TrackedFrame) -> None:
        if tracked.table_seen or math.isinf(self._table_seen_at):
            self._table_seen_at = tracked.decoded
            self.scout.table_is_back()
        elif tracked.decoded - self._table_seen_at > _SEARCH_AFTER and not self._freeze.frozen:
            self.scout.table_is_lost()

    def _end_video(self) -> None:
        self._ended_at = time.perf_counter()
        self.game.end_of_video()
        self.recorder.keep_calls(self.game.calls)
        self.recorder.stop()
        if self._post and self.latest:
            self._post(Frame.unknown(self.latest.frame.time), False, self.game.scoreboard())

    def _check_quality(self) -> None:
        now, tracker = time.perf_counter(), self.scout.tracker
        if self.latest and now - self._tips_at > _TIPS_EVERY:
            camera = tracker.camera if tracker else None
            self._tips = quality_tips(self.latest.picture, camera, self.source.mode.rate, self._rates.rates())
            self._tips_at = now

    def _fault(self, now: float) -> str:
        if self._capture.fault or not self._capture.started:
            return self._capture.fault
        if self._ended_at <= now:
            return "The video has ended."
        if self._freeze.frozen or (self.latest and now - self.latest.decoded > _TELL_AFTER):
            return "The picture has frozen. Tracking goes on as soon as it moves."
        if self.scout.tracker and _TELL_AFTER < now - self._table_seen_at < math.inf:
            return "The table is not seen. Uncover the camera, or point it at the table."
        return ""
