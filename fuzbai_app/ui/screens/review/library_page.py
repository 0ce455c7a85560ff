"""The library of logs."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QSortFilterProxyModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QTreeView, QWidget

from fuzbai_app.controllers.context import SharedModels
from fuzbai_app.controllers.renaming import rename_log
from fuzbai_app.controllers.review.library import COLUMNS, Cell, cells, likely_player, totals_line
from fuzbai_app.controllers.settings import MAX_NAME
from fuzbai_app.recording.library import Entry, delete_log, describe, log_paths, sample_log
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.ui.widgets.basic import button, column, framed, label, row, stacked, timer
from fuzbai_app.ui.widgets.dialogs import Form
from fuzbai_app.ui.widgets.notices import confirm, empty_state

_SLICE = 0.012  # s of reading between two turns of the event loop
_RESCAN_MS = 2000
Index = QModelIndex | QPersistentModelIndex


class LibraryModel(QAbstractTableModel):
    """The library's rows, read a few at a time so that the window never waits."""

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
        line = self._rows.get(path)
        if line is None:
            entry, line = describe(path), len(self.entries)
            self.beginInsertRows(QModelIndex(), line, line)
            self._rows[path] = line
            self.entries.append(entry)
            self._cells.append(cells(entry))
            self.endInsertRows()
        elif (entry := describe(path, self.entries[line])) is not self.entries[line] or not entry.finished:
            self.entries[line], self._cells[line] = entry, cells(entry)
            self.dataChanged.emit(self.index(line, 0), self.index(line, len(COLUMNS) - 1))

    def _forget(self, gone: set[Path]) -> None:
        for line in sorted((self._rows[path] for path in gone), reverse=True):
            self.beginRemoveRows(QModelIndex(), line, line)
            del self.entries[line], self._cells[line]
            self.endRemoveRows()
        self._rows = {entry.path: line for line, entry in enumerate(self.entries)}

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


class LibraryPage(QWidget):
    chosen = Signal(list)  # of paths
    player_asked = Signal(str)  # empty for whoever played most

    def __init__(
        self, folder: Path, models: SharedModels, import_video: Callable[[], None], complain: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._models, self._complain = models, complain
        self.model = LibraryModel(self, folder)
        self._select_latest = False  # once every log has been read
        self.found = QSortFilterProxyModel(self)
        self.found.setSourceModel(self.model)
        self.found.setFilterKeyColumn(-1)
        self.found.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.found.setSortRole(Qt.ItemDataRole.UserRole)
        self.search = QLineEdit(placeholderText="Search by player, table, date or source", clearButtonEnabled=True)
        self.search.textChanged.connect(self.found.setFilterFixedString)
        self.table = self._build_table()
        self.open = button("Open", self._open, "Select several logs to compare them", primary=True)
        self.rename, self.delete = button("Rename players…", self._rename), button("Delete…", self._delete)
        self.totals = label(style="muted", shrinks=True)
        self.sample = button("Review a sample game", self.open_sample, primary=True)
        self.empty = empty_state(
            "No games to review yet",
            "Play a game, and it appears here with the reason why it was won or lost.\n"
            "You can also drop a saved game, or a video of a real table, on this window.",
            self.sample,
            button("Play a game", models.shell.next_opponent),
            button("Import a video…", import_video),
            button("Open a saved game…", models.shell.choose_logs),
        )
        self.progress = button("Progress", self._ask_for_player, "A player's page, over all their games here")
        open_other = button("Open logs…", models.shell.choose_logs)
        from_video = button("Import video…", import_video, "Make a log from a video of a real table")
        tools = row(self.search, self.open, self.progress, self.rename, self.delete, open_other, from_video)
        self._list = framed(column(tools, self.table, self.totals, spacing=8))
        self._pages = stacked(self.empty, self._list)
        self.setLayout(column(self._pages, margin=12))
        self.model.scanned.connect(self._refresh)
        self.table.selectionModel().selectionChanged.connect(lambda *_: self._refresh())

    def _build_table(self) -> QTreeView:
        table = QTreeView(rootIsDecorated=False, uniformRowHeights=True, sortingEnabled=True, allColumnsShowFocus=True)
        table.setModel(self.found)
        table.setAccessibleName("Logs")
        table.setAlternatingRowColors(True)
        table.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        table.setStyleSheet("QTreeView::item { padding: 4px 2px }")
        table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
        for index, width in enumerate((140, 160, 70, 160, 70, 190, 90, 80)):
            table.setColumnWidth(index, width)
        table.activated.connect(lambda _: self._open())
        return table

    def showEvent(self, event: QShowEvent) -> None:
        self.model.watch(True)
        self._take_focus()

    def _take_focus(self) -> None:
        """So that Enter opens the latest game, or else the sample."""
        if not self.model.entries:
            self.sample.setFocus()
            return
        self.table.setFocus()
        self._select_latest = not self.table.selectionModel().hasSelection()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.model.watch(False)

    def selected(self) -> list[Entry]:
        rows = sorted(self.table.selectionModel().selectedRows(), key=lambda index: index.row())
        return [self.model.entries[self.found.mapToSource(index).row()] for index in rows]

    def open_sample(self) -> None:
        with reporting(self._complain):
            self.chosen.emit([sample_log(self.model.folder)])

    def _refresh(self) -> None:
        entries, count = self.model.entries, len(self.table.selectionModel().selectedRows())
        if (page := self._list if entries else self.empty) is not self._pages.currentWidget():
            self._pages.setCurrentWidget(page)
            self._take_focus()
        if self._select_latest and not self.model.reading:
            self._select_latest = False
            if not count:
                self.table.setCurrentIndex(self.found.index(0, 0))
                return
        self.open.setText(f"Compare {count}" if count > 1 else "Open")
        self.open.setEnabled(count > 0)
        self.delete.setEnabled(count > 0)
        self.rename.setEnabled(count == 1)
        self.totals.setText(totals_line(entries, self.model.folder))

    def _open(self) -> None:
        if entries := self.selected():
            self.chosen.emit([entry.path for entry in entries])

    def _ask_for_player(self) -> None:
        selected = [entry.header for entry in self.selected() if entry.header]
        played = [entry.header for entry in self.model.entries if entry.header and not entry.abandoned]
        self.player_asked.emit(likely_player(selected, played))

    def _rename(self) -> None:
        entry = self.selected()[0]
        if (header := entry.header) is None:
            self._complain(entry.fault)
            return
        red, blue = (QLineEdit(name, maxLength=max(MAX_NAME, len(name))) for name in header.names)

        def rename() -> None:
            names = red.text().strip() or "red", blue.text().strip() or "blue"
            rename_log(self._models, entry.path, header, names, self._complain)
            self.model.watch(True)

        Form(self, "Rename players", "Rename", rename, ("Red", red), ("Blue", blue)).open()

    def _delete(self) -> None:
        entries = self.selected()
        what = f"these {len(entries)} logs" if len(entries) > 1 else entries[0].path.name
        if not confirm(self, f"Delete {what}? This can't be undone.", "Delete"):
            return
        with reporting(self._complain):
            for entry in entries:
                delete_log(entry.path)
        self.model.watch(True)
