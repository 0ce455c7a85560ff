"""The bookmarks of the log under review. Each change is saved at once."""

from contextlib import suppress
from pathlib import Path

from fuzbai_app.recording.library import save_bookmarks
from fuzbai_app.recording.log import Bookmark, MatchLog
from fuzbai_app.recording.reader import load_bookmarks
from fuzbai_app.runtime.errors import FuzbaiError


def bookmarks_of(log: MatchLog) -> list[Bookmark]:
    """As the file has them now, since a comparison keeps its logs as they were first read."""
    with suppress(FuzbaiError):
        if log.path:
            return [
                mark for mark in load_bookmarks(log.path) if not log.game_number or log.start <= mark.time <= log.end
            ]
    return list(log.bookmarks)


def put_bookmark(path: Path, time: float, note: str | None) -> None:
    """Saves at once. A moment has one, so this also rewrites a note. None deletes it."""
    marks = [mark for mark in load_bookmarks(path) if mark.time != time]  # afresh, to keep another window's notes
    if note is not None:
        marks.append(Bookmark(time, note.strip()))
    save_bookmarks(path, marks)
