"""A log's bookmarks and their notes."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from fuzbai_app.controllers.review.bookmarks import bookmarks_of, put_bookmark
from fuzbai_app.controllers.review.playhead import Playhead
from fuzbai_app.recording.layout import MAX_NOTE
from fuzbai_app.recording.log import Bookmark, MatchLog
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.ui.widgets.basic import button, column, row

_NOT_SAVED = "The bookmark was not saved."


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
        self._log, self.marks = log, bookmarks_of(log)
        self.note.clear()
        self._show()

    def add(self) -> None:
        with reporting(self._complain, _NOT_SAVED):
            self._store(self._playhead.time, self.note.text())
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
            with reporting(self._complain, _NOT_SAVED):
                self._store(self.marks[self.list.currentRow()].time, None)

    def _store(self, time: float, note: str | None) -> None:
        assert self._log.path is not None
        put_bookmark(self._log.path, time, note)
        self.marks = bookmarks_of(self._log)
        self._show()

    def _show(self) -> None:
        self.list.clear()
        self.list.addItems([f"{self._log.clock.text(mark.time)}  {mark.note}" for mark in self.marks])
        self.changed.emit()
