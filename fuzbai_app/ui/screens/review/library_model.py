"""The library's rows, read a few at a time so that the window never waits."""

import time
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from fuzbai_app.controllers.review.library import COLUMNS, Cell, cells
from fuzbai_app.recording.library import Entry, describe, log_paths
from fuzbai_app.ui.widgets.basic import timer

_SLICE = 0.012  # s of reading between two turns of the event loop
_RESCAN_MS = 2000
Index = QModelIndex | QPersistentModelIndex


class LibraryModel(QAbstractTableModel):
    scanned = Signal()

    def __init__(self, parent: QObject, folder: Path) -> None:
        super().__init__(parent)
        self.folder = folder
        self.entries: list[Entry] = []
        self._cells: list[list[Cell]] = []
        self._rows: dict[Path, int] = {}
        self._unread: list[Path] = []
        self._timer = timer(self, 0, self._read_some, once=True)

    @property
    def reading(self) -> bool:
        return bool(self._unread)

    def watch(self, watch: bool) -> None:
        self._unread = []
        self._timer.stop()
        if watch:
            self._read_some()

    def _read_some(self) -> None:
        deadline = time.perf_counter() + _SLICE
        if not self._unread:
            self._unread = log_paths(self.folder)[::-1]
            self._forget(self._rows.keys() - set(self._unread))
        while self._unread and time.perf_counter() < deadline:
            self._read(self._unread.pop())
        self._timer.start(0 if self._unread else _RESCAN_MS)
        self.scanned.emit()

    def _read(self, path: Path) -> None:
        row = self._rows.get(path)
        if row is None:
            entry, row = describe(path), len(self.entries)
            self.beginInsertRows(QModelIndex(), row, row)
            self._rows[path] = row
            self.entries.append(entry)
            self._cells.append(cells(entry))
            self.endInsertRows()
        elif (entry := describe(path, self.entries[row])) is not self.entries[row] or not entry.finished:
            self.entries[row], self._cells[row] = entry, cells(entry)
            self.dataChanged.emit(self.index(row, 0), self.index(row, len(COLUMNS) - 1))

    def _forget(self, gone: set[Path]) -> None:
        for row in sorted((self._rows[path] for path in gone), reverse=True):
            self.beginRemoveRows(QModelIndex(), row, row)
            del self.entries[row], self._cells[row]
            self.endRemoveRows()
        self._rows = {entry.path: row for row, entry in enumerate(self.entries)}

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.entries)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return COLUMNS[section] if is_title else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._cells[index.row()][index.column()].text
        if role == Qt.ItemDataRole.UserRole:
            return self._cells[index.row()][index.column()].order
        return None
