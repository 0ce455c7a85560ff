"""A read-only table of plain text."""

from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem


class Grid(QTreeWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._header, self._texts = list[str](), list[list[str]]()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setAllColumnsShowFocus(True)

    @property
    def row(self) -> int:
        """The current one, or -1."""
        return self.currentIndex().row()

    def fill(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Changes only what differs, so the current row and the scroll position stay. A lone cell spans its row."""
        texts, before = [[str(cell) for cell in cells] for cells in rows], self._texts
        if texts == before and list(header) == self._header:
            return
        self._texts, self._header = texts, list(header)
        self.setColumnCount(len(header))
        self.setHeaderLabels(self._header)
        for number in range(len(before), len(texts), -1):
            self.takeTopLevelItem(number - 1)
        for number, (old, new) in enumerate(zip(before, texts, strict=False)):
            if old != new and (item := self.topLevelItem(number)):
                for index, text in enumerate(new):
                    item.setText(index, text)
        self.addTopLevelItems([QTreeWidgetItem(cells) for cells in texts[len(before) :]])
        for number, cells in enumerate(texts):
            self.setFirstColumnSpanned(number, self.rootIndex(), len(cells) == 1)
        for index in range(len(header)):
            self.resizeColumnToContents(index)
            self.setColumnWidth(index, self.columnWidth(index) + 12 * (index < len(header) - 1))
