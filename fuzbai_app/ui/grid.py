"""A read-only table of plain text."""

from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem


class Grid(QTreeWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setAllColumnsShowFocus(True)

    @property
    def row(self) -> int:
        """The current one, or -1."""
        return self.currentIndex().row()

    def fill(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Keeps the current row and the scroll position."""
        current, scrolled = self.row, self.verticalScrollBar().value()
        self.clear()
        self.setColumnCount(len(header))
        self.setHeaderLabels(list(header))
        self.addTopLevelItems([QTreeWidgetItem([str(cell) for cell in cells]) for cells in rows])
        for index in range(len(header)):
            self.resizeColumnToContents(index)
            self.setColumnWidth(index, self.columnWidth(index) + 8)
        if item := self.topLevelItem(current):
            self.setCurrentItem(item)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
