"""What the player's menus are made of: large buttons, key caps and an opponent's card."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from fuzbai_app.controllers.play.opponents import OpponentCard, record_text
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.portraits import paint_portrait
from fuzbai_app.present.drawing.text import LEFT, write
from fuzbai_app.ui.widgets.basic import Act, Stretched, button, column, label, row

Cap = tuple[Sequence[str], str]  # keys, and what they do
_ARROWS = {"Up": "↑", "Down": "↓", "Left": "←", "Right": "→"}
_ENTRY_SIZE = QSize(300, 62)
_ENTRY_MARGIN = 18  # pixels


def big_button(text: str, clicked: Act) -> QPushButton:
    """It turns yellow with the focus, so the one yellow button is always what Enter presses."""
    made = button(text, clicked)
    made.setProperty("big", True)
    return made


def key_cap(key: str) -> QLabel:
    return label(_ARROWS.get(key, key), "key", centred=True)


class MenuEntryButton(QPushButton):
    """A big button with a title, and a smaller line under it."""

    def __init__(self, title: str, detail: str, clicked: Act) -> None:
        super().__init__()
        self.setProperty("big", True)
        self.clicked.connect(lambda: clicked())
        self.set_words(title, detail)

    def set_words(self, title: str, detail: str) -> None:
        self.title, self.detail = title, detail
        self.setAccessibleName(title)
        self.setAccessibleDescription(detail)
        self.update()

    def sizeHint(self) -> QSize:
        return _ENTRY_SIZE

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        strong, weak = (colours.ON_ACCENT,) * 2 if self.hasFocus() else (colours.TEXT, colours.MUTED)
        middle, width = self.height() / 2, self.width() - 2 * _ENTRY_MARGIN
        with QPainter(self) as painter:
            write(painter, QRectF(_ENTRY_MARGIN, middle - 23, width, 26), self.title, 20, strong, LEFT)
            write(painter, QRectF(_ENTRY_MARGIN, middle + 3, width, 19), self.detail, 13, weak, LEFT)


class KeyCaps(QFrame):
    """A line of keys, each followed by what it does."""

    def __init__(self, style: str = "") -> None:
        super().__init__()
        self.setObjectName(style)
        self.caps: Sequence[Cap] = ()
        self._row = row(margin=8 if style else 0, spacing=5)
        self.setLayout(self._row)

    def show_caps(self, *caps: Cap) -> None:
        if caps == self.caps:
            return
        self.caps = caps
        for old in self.findChildren(QWidget):
            old.hide()
            old.deleteLater()
        for keys, words in caps:
            for part in (*map(key_cap, keys), label(words, "meaning")):
                self._row.addWidget(part, 0, Qt.AlignmentFlag.AlignVCenter)
                part.show()

    def show_menu_keys(self, gamepad: bool, back: str = "Back") -> None:
        move, choose, leave = (["Stick"], "A", "B") if gamepad else (list(_ARROWS), "Enter", "Esc")
        self.show_caps((move, "Select a button"), ([choose], "Press it"), *([([leave], back)] if back else []))


class Portrait(QWidget):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.level = ""

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.level:
            with QPainter(self) as painter:
                paint_portrait(painter, QRectF(self.rect()), self.level)


class OpponentBox(QWidget):
    """A level's look, its style, the player's record against it, and a tip."""

    def __init__(self, size: int, *under: QWidget) -> None:
        super().__init__()
        self._portrait = Portrait(size)
        self.heading, self.name, self.record = label(style="heading"), label(style="display"), label(style="muted")
        self.manner, self.tip = label(style="lead", wrap=True), label(style="tip", wrap=True)
        words = column(self.heading, self.name, self.manner, self.tip, self.record, None, *under, spacing=5)
        self.setLayout(row(column(self._portrait, None), Stretched(words), spacing=22))

    def present(self, card: OpponentCard) -> None:
        self._portrait.level = card.rung.key
        self._portrait.update()
        self.heading.setText(card.heading)
        self.name.setText(card.rung.name)
        self.manner.setText(card.rung.style)
        self.tip.setText(f"Tip: {card.tip}")
        self.record.setText(f"Your record: {record_text(card.record) or 'not played yet'}")
