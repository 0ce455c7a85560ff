"""The segments, each with its error and a tick that leaves it in."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTreeWidgetItem

from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.controllers.calibration import CalibrationSession
from fuzbai_app.runtime.wording import clock_text
from fuzbai_app.ui.widgets.grid import Grid

_ERROR = 2


class _SegmentRow(QTreeWidgetItem):
    def __init__(self, case: Case, log_name: str, many_logs: bool) -> None:
        log = f"{case.source + 1}, " if many_logs else ""
        super().__init__([case.segment.kind.value, log + clock_text(case.segment.start), "…"])
        self.case, self.error, self.log_name = case, -1.0, log_name
        self.setToolTip(1, f"<qt>{escape(log_name)}</qt>")
        self.setCheckState(0, Qt.CheckState.Checked)

    def key(self, column: int) -> tuple[object, ...]:
        when = self.case.source, self.case.segment.start
        return ((self.text(0), *when), when, (self.error,))[column]

    def __lt__(self, other: QTreeWidgetItem) -> bool:
        grid = self.treeWidget()
        column = grid.sortColumn() if grid else 0
        return isinstance(other, _SegmentRow) and self.key(column) < other.key(column)


class SegmentList(Grid):
    chosen = Signal(object)
    ticked = Signal(object, bool)

    def __init__(self) -> None:
        super().__init__("Segments")
        self.setHeaderLabels(["Kind", "At", "Error, mm"])
        for index, width in enumerate((98, 62, 60)):
            self.setColumnWidth(index, width)
        self.rows: dict[Case, _SegmentRow] = {}
        # Sorted on request only, so that rows don't jump while errors come in.
        self.header().setSectionsClickable(True)
        self.header().sectionClicked.connect(self._sort)
        self.currentItemChanged.connect(lambda item, _: self.chosen.emit(item.case) if item else None)
        self.itemChanged.connect(self._changed)

    def _sort(self, column: int) -> None:
        self.sortItems(column, Qt.SortOrder.DescendingOrder if column == _ERROR else Qt.SortOrder.AscendingOrder)

    def _changed(self, item: _SegmentRow, column: int) -> None:
        if column == 0:
            self.ticked.emit(item.case, item.checkState(0) == Qt.CheckState.Checked)

    def load(self, session: CalibrationSession) -> None:
        self.clear()
        sources = session.dataset.sources
        self.rows = {
            case: _SegmentRow(case, sources[case.source].name, len(sources) > 1) for case in session.dataset.cases
        }
        for case in session.excluded:
            self.rows[case].setCheckState(0, Qt.CheckState.Unchecked)
        self.addTopLevelItems(list(self.rows.values()))
        self.show_errors(session, session.errors)

    def show_errors(self, session: CalibrationSession, cases: Iterable[Case]) -> None:
        for case in cases:
            if case in session.errors:
                self.rows[case].error = session.errors[case]
                self.rows[case].setText(_ERROR, f"{session.errors[case] * 1000:.1f}")

    def show_only(self, kind: str, name_part: str) -> None:
        """An empty kind is any. Hidden segments still count."""
        for case, item in self.rows.items():
            item.setHidden(kind not in ("", case.segment.kind) or name_part.casefold() not in item.log_name.casefold())

    def worst_first(self) -> None:
        self._sort(_ERROR)
        if shown := [item for item in self.rows.values() if not item.isHidden()]:
            self.setCurrentItem(max(shown, key=lambda item: item.error))
