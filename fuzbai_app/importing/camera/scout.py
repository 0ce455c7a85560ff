"""Finds the table and the ball, on a thread, and hands over a tracker that knows them."""

import threading
from collections import deque
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.camera.capture import Captured
from fuzbai_app.importing.video.annotations import Click, Pixel, as_pixels, check_corners
from fuzbai_app.importing.video.ball.search import find_ball
from fuzbai_app.importing.video.ball.survey import marked_camera
from fuzbai_app.importing.video.finding import find_table
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.importing.video.reading.source import FrameList, FrameSource
from fuzbai_app.importing.video.tracker import Tracker, no_progress
from fuzbai_app.runtime.crashes import unexpected
from fuzbai_app.runtime.errors import FuzbaiError

_TABLE_FRAMES, _BALL_FRAMES = 40, 120  # that one search takes
_LEAST_STEP = 1 / 65  # s between two of them, so that a fast camera's still show the ball get about
_SAME_PLACE = 0.05  # share of the floor's diagonal, by which a corner may have moved since last time

Corners = tuple[Pixel, ...]


@dataclass(frozen=True)
class Hints:
    """What the user has said. The rest is searched for."""

    corners: Corners | None = None
    ball: Click | None = None
    expected: Corners | None = None  # where the table was before. It tells the ends, and serves if none is found

    def __post_init__(self) -> None:
        if self.corners:
            check_corners(self.corners)


class Scout:
    """A file is searched once, as a whole. A camera's latest frames are searched until both are found."""

    def __init__(self, table: Table, hints: Hints, file: Path | None) -> None:
        self.tracker: Tracker | None = None
        self.lacking = ""  # why the last search failed
        self.as_expected = False  # whether the table was found where it was expected
        self._table, self._file, self._hints = table, file, hints
        self._wants_table = self._wants_search = True
        self._orders: deque[Hints] = deque()
        self._recent: deque[Captured] = deque(maxlen=_BALL_FRAMES)
        self._thread: threading.Thread | None = None

    @property
    def busy(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    @property
    def ready(self) -> bool:
        return self.tracker is not None and self.tracker.knows_ball

    def search_again(self, hints: Hints) -> None:
        """A click alone keeps the table. Anything else starts from the beginning."""
        self._orders.append(hints)

    def table_is_lost(self) -> None:
        """The tracker stays, and goes on looking too, until a search finds the table elsewhere."""
        if self.tracker and not (self._file or self._wants_table or self.busy):
            self._hints = Hints(expected=as_pixels(self.tracker.camera.corners))
            self._wants_table = self._wants_search = True

    def table_is_back(self) -> None:
        if self._wants_table and self.tracker and not self.busy:
            self._wants_table, self._wants_search, self.lacking = False, not self.ready, ""
            self._recent.clear()

    def offer(self, captured: Captured | None) -> None:
        """Call it often, with the newest frame if there is one."""
        due = self._recent[-1].time + _LEAST_STEP if self._recent else 0.0
        if captured and captured.time >= due and self._wants_search and not self._file:
            self._recent.append(captured)
        if self.busy:
            return
        while self._orders:
            self._take(self._orders.popleft())
        needed = _TABLE_FRAMES if self._wants_table or self._hints.ball else _BALL_FRAMES
        if not self._wants_search:
            self._recent.clear()
        elif self._file or len(self._recent) >= needed:
            self._thread = threading.Thread(target=self._run, args=(list(self._recent),), daemon=True)
            self._recent.clear()
            self._thread.start()

    def _take(self, hints: Hints) -> None:
        if hints.corners or not hints.ball:
            self.tracker, self._wants_table, self.as_expected = None, True, False
        self._hints, self._wants_search, self.lacking = hints, True, ""
        self._recent.clear()

    def _run(self, recent: list[Captured]) -> None:
        try:
            if self._file:
                self._wants_search = False
                with VideoFile(self._file) as clip:
                    self._search(clip)
            else:
                self._search(FrameList([each.frame for each in recent], [each.time for each in recent]))
        except FuzbaiError as error:
            self.lacking = str(error)
        except Exception as error:
            self.lacking = unexpected(error)

    def _search(self, source: FrameSource) -> None:
        click, tracker = self._hints.ball, self.tracker
        if self._wants_table or tracker is None:
            self.tracker = tracker = self._new_tracker(source)
            self._wants_table, self.lacking = False, ""
            if not (click or self._file):
                return  # the ball takes more frames
            found = tracker.knows_ball or (click is not None and tracker.learn_ball(source, click))
        else:
            self._hints = replace(self._hints, ball=None)  # the ball may lie elsewhere by the next search
            found = tracker.learn_ball(source, click)
        if not found:
            raise FuzbaiError("The ball was not found.")
        self._wants_search, self.lacking = False, ""

    def _new_tracker(self, source: FrameSource) -> Tracker:
        """A file's ball is found at once, and as an import finds it."""
        table, given = self._table, self._hints
        corners, click = (given.corners, given.ball) if given.corners else (self._find_corners(source), None)
        if self._file and not given.ball:
            ball = find_ball(source, marked_camera(source, corners, table, 0), no_progress)
            corners, click = (as_pixels(ball.corners), ball.click) if ball else (corners, None)
        tracker = Tracker(source, corners, table, click)
        tracker.restart(0 if self._file else len(source) - 1)
        return tracker

    def _find_corners(self, source: FrameSource) -> Corners:
        expected = self._hints.expected
        try:
            found = np.array(find_table(source, self._table))
        except FuzbaiError:
            if expected and self.tracker is None:
                return expected
            raise
        if expected:
            found = min(found, np.roll(found, 2, axis=0), key=lambda corners: np.linalg.norm(corners - expected))
            moved = np.linalg.norm(found - expected, axis=1).max()
            self.as_expected = bool(moved < _SAME_PLACE * np.linalg.norm(found[0] - found[2]))
        return as_pixels(found)
