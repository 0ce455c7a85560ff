"""A log's bookmarks and their notes."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from fuzbai_app.controllers.review.playhead import Playhead
from fuzbai_app.recording.layout import MAX_NOTE
from fuzbai_app.recording.library import save_bookmarks
from fuzbai_app.recording.log import Bookmark, MatchLog
from fuzbai_app.recording.reader import load_bookmarks
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.wording import clock_text
from fuzbai_app.ui.widgets.basic import button, column, row


class Bookmarks(QWidget):
    changed = Signal()

    def __init__(self, playhead: Playhead, complain: Callable[[str], None]) -> None:
        super().__init__()
        self._playhead, self._complain = playhead, complain
        self.marks: list[Bookmark] = []
        self.note = QLineEdit(maxLength=MAX_NOTE, placeholderText="A note on this moment (M)")
        self.note.returnPressed.connect(self.add)
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for chosen in (self.list.clicked, self.list.activated):
            chosen.connect(lambda index: playhead.seek(self.marks[index.row()].time))
        edits = row(None, button("Edit", self._edit), button("Delete", self._delete))
        self.setLayout(column(row(self.note, button("Add", self.add)), self.list, edits, margin=4))

    def load(self, log: MatchLog) -> None:
        self._path = log.path
        self.note.clear()
        marks = list(log.bookmarks)
        with suppress(FuzbaiError):  # a comparison keeps its logs as they were first read
            marks = load_bookmarks(log.path) if log.path else marks
        self._show(marks)

    def add(self) -> None:
        """A moment has one bookmark, so this also rewrites a note."""
        time = self._playhead.time
        if self._store(time, Bookmark(time, self.note.text().strip())):
            self.note.clear()
            self.list.setFocus()

    def _edit(self) -> None:
        if self.list.currentRow() >= 0:
            mark = self.marks[self.list.currentRow()]
            self._playhead.play(0)
            self._playhead.seek(mark.time)
            self.note.setText(mark.note)
            self.note.setFocus()

    def _delete(self) -> None:
        if self.list.currentRow() >= 0:
            self._store(self.marks[self.list.currentRow()].time)

    def _store(self, time: float, *added: Bookmark) -> bool:
        assert self._path is not None
        try:
            # Read afresh, so that another window's notes survive.
            marks = sorted([mark for mark in load_bookmarks(self._path) if mark.time != time] + list(added))
            save_bookmarks(self._path, marks)
        except FuzbaiError as error:
            self._complain(f"The bookmark was not saved. {error}")
            return False
        self._show(marks)
        return True

    def _show(self, marks: list[Bookmark]) -> None:
        self.marks = marks
        self.list.clear()
        self.list.addItems([f"{clock_text(mark.time)}  {mark.note}" for mark in marks])
        self.changed.emit()
