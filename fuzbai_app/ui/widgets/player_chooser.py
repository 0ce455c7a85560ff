"""A drop-down of who can take a seat, which ends with a picker for agent files."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QComboBox, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from fuzbai_app.play.seats.ladder import LADDER, RUNGS
from fuzbai_app.play.seats.roster import BUILT_IN, CHAMPION, is_path
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.text import LEFT, RIGHT, write
from fuzbai_app.ui.widgets.dialogs import file_to_open

_PLAYER, _NOTE = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_LINE, _STYLE_LINE = 21, 16  # pixels
_LIST_WIDTH = 470


class _Rows(QStyledItemDelegate):
    """A name with its note to the right, and below it a level's style."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(_LIST_WIDTH, _LINE + _STYLE_LINE if index.data(_PLAYER) in RUNGS else _LINE)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        painter.save()
        chosen = option.state & QStyle.StateFlag.State_Selected
        painter.fillRect(option.rect, QColor(colours.BORDER if chosen else colours.PANEL))
        line = QRectF(option.rect.x() + 8, option.rect.y(), option.rect.width() - 16, _LINE)
        write(painter, line, index.data(), 14, colours.TEXT, LEFT)
        write(painter, line, index.data(_NOTE) or "", 12, colours.ACCENT, RIGHT)
        if rung := RUNGS.get(index.data(_PLAYER)):
            write(painter, line.translated(0, _STYLE_LINE - 1), rung.style, 12, colours.MUTED, LEFT)
        painter.restore()


class PlayerChooser(QComboBox):
    def __init__(self, chosen: Callable[[], object], *others: tuple[str, str]) -> None:
        """The first of `others` leads the list, and the rest follow the built-in agents."""
        super().__init__()
        self._chosen, self._player = chosen, ""
        for text, value in (
            *others[:1],
            *((f"{number} · {rung.name}", rung.key) for number, rung in enumerate(LADDER, 1)),
            *((name.title(), name) for name in BUILT_IN if name not in (*RUNGS, CHAMPION)),
            *others[1:],
            ("Agent file…", ""),
        ):
            self.addItem(text, value)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setItemDelegate(_Rows(self))
        self.view().setMinimumWidth(_LIST_WIDTH)
        self.activated.connect(self._activated)

    def show_notes(self, notes: Mapping[str, str]) -> None:
        """By player, such as a person's record against each."""
        for index in range(self.count()):
            self.setItemData(index, notes.get(self.itemData(index)), _NOTE)

    def select(self, player: str) -> None:
        if player == CHAMPION:  # another name for the top level
            player = LADDER[-1].key
        if is_path(player) and self.findData(player) < 0:
            self.insertItem(self.count() - 1, Path(player).name, player)
        self.setCurrentIndex(max(0, self.findData(player or None)))
        self._player = self.currentData()

    def _activated(self) -> None:
        player = self.currentData()
        if not player:
            folder = Path(self._player).parent if is_path(self._player) else None
            player = str(file_to_open(self, "Choose an agent file", "Agents (*.py *.npz)", folder) or "")
            player = player if is_path(player) else self._player
        self.select(player)
        self._chosen()
