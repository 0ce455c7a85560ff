"""A drop-down of tables, which ends with a picker for table files and with the editor."""

import html

from PySide6.QtCore import QMetaMethod, QPoint, Signal
from PySide6.QtWidgets import QComboBox, QToolTip

from fuzbai_app.controllers.tables import is_own, lasting_source, table_titles
from fuzbai_app.core.config.table_file import DEFAULT, load_table
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.play.matches.setup import check_playable
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.ui.widgets.dialogs import file_to_open
from fuzbai_app.ui.widgets.table_editor import TableEditor

_FROM_FILE, _MAKE, _CHANGE = range(3)  # the other items hold a table's source


class TableChooser(QComboBox):
    changed = Signal()  # by the user
    refused = Signal(str)  # why a chosen table can't be used; shown as a tip unless someone listens

    def __init__(self, needs_rods: bool = False) -> None:
        super().__init__()
        self._needs_rods = needs_rods
        self.table, self.source = FUZBAI, DEFAULT  # a name or a file's path, as `--table` takes
        self.setAccessibleName("Table")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(10)
        self.view().setMinimumWidth(220)
        self.activated.connect(self._activated)
        self._fill()

    def select(self, source: str) -> None:
        """A table that can't be used raises, and the choice stays as it was."""
        table = load_table(source)
        if self._needs_rods:
            check_playable(table)
        self.table, self.source = table, lasting_source(source)
        self._fill()

    def show_table(self, table: Table, source: str) -> None:
        if (table, source) != (self.table, self.source):
            self.table, self.source = table, source
            self._fill()

    def _fill(self) -> None:
        self.clear()
        for source, title in (table_titles() | {self.source: self.table.name}).items():
            self.addItem(title, source)
        self.insertSeparator(self.count())
        self.addItem("From a file…", _FROM_FILE)
        self.addItem("Make your own…", _MAKE)
        if is_own(self.source):
            self.addItem("Change this table…", _CHANGE)
        self.setCurrentIndex(self.findData(self.source))
        self.setToolTip(f"{self.table.length * 1000:.0f} × {self.table.width * 1000:.0f} mm")

    def _activated(self) -> None:
        choice = self.currentData()
        self.setCurrentIndex(self.findData(self.source))
        if isinstance(choice, str):
            self._choose(choice)
        elif choice == _FROM_FILE:
            if path := file_to_open(self, "Choose a table file", "Table files (*.toml)"):
                self._choose(str(path))
        else:
            editor = TableEditor(self, self.table, self.source if choice == _CHANGE else None)
            editor.saved.connect(self._choose)
            editor.open()

    def _choose(self, source: str) -> None:
        with reporting(self._refuse):
            self.select(source)
            self.changed.emit()

    def _refuse(self, why: str) -> None:
        if self.isSignalConnected(QMetaMethod.fromSignal(self.refused)):
            self.refused.emit(why)
        else:
            QToolTip.showText(self.mapToGlobal(QPoint(0, 0)), f"<p>{html.escape(why)}</p>", self)
