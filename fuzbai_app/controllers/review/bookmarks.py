"""The bookmarks of the log under review. Each change is saved at once."""

from contextlib import suppress
from pathlib import Path

from fuzbai_app.recording.library import save_bookmarks
from fuzbai_app.recording.log import Bookmark, MatchLog
from fuzbai_app.recording.reader import load_bookmarks
from fuzbai_app.runtime.errors import FuzbaiError


class BookmarkList:
    def __init__(self) -> None:
        self.marks: list[Bookmark] = []
        self._path: Path | None = None

    def load(self, log: MatchLog) -> None:
        self._path, self.marks = log.path, list(log.bookmarks)
        if log.path:
            with suppress(FuzbaiError):  # a comparison keeps its logs as they were first read
                self.marks = load_bookmarks(log.path)

    def put(self, time: float, note: str | None) -> None:
        """A moment has one bookmark, so this also rewrites a note. None deletes it."""
        assert self._path is not None
        # Read afresh, so that another window's notes survive.
        marks = [mark for mark in load_bookmarks(self._path) if mark.time != time]
        if note is not None:
            marks.append(Bookmark(time, note.strip()))
        marks.sort()
        save_bookmarks(self._path, marks)
        self.marks = marks
