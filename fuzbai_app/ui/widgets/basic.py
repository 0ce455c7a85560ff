"""Small pieces that every screen is built from."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

Part = QWidget | QLayout | None  # None stretches


def label(text: str = "", style: str = "", *, wrap: bool = False) -> QLabel:
    """Always plain text, since it may hold a user's words."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setObjectName(style)
    made.setWordWrap(wrap)
    return made


def button(text: str, clicked: Callable[[], object], tip: str = "", *, primary: bool = False) -> QPushButton:
    made = QPushButton(text)
    made.clicked.connect(lambda: clicked())
    made.setToolTip(tip)
    made.setAutoDefault(False)
    made.setObjectName("primary" if primary else "")
    return made


def action(owner: QWidget, text: str, triggered: Callable[[], object], keys: str = "") -> QAction:
    made = QAction(text, owner)
    made.triggered.connect(lambda: triggered())
    made.setShortcut(QKeySequence(keys))
    return made


def chooser(choices: Iterable[tuple[str, Any]], chosen: Callable[[], object] | None = None) -> QComboBox:
    """A drop-down of (text, value). `chosen` is called for the user's choices only."""
    made = QComboBox()
    for text, value in choices:
        made.addItem(text, value)
    if chosen:
        made.activated.connect(lambda _: chosen())
    return made


def choose(box: QComboBox, value: object) -> None:
    box.setCurrentIndex(max(0, box.findData(value)))


def _filled(layout: QBoxLayout, parts: Iterable[Part], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def framed(layout: QLayout, style: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(style)
    frame.setLayout(layout)
    return frame


def split(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Widgets that share room in the given proportions, until the user drags."""
    splitter = QSplitter(orientation, childrenCollapsible=False)
    for index, (widget, _) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, 1)
    splitter.setSizes([size * 10 for _, size in parts])
    splitter.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
    return splitter


def empty_state(title: str, advice: str, *offers: QWidget) -> QFrame:
    """What a screen says while it has nothing to show."""
    lines = label(title, "title"), label(advice, "muted", wrap=True)
    for line in lines:
        line.setAlignment(Qt.AlignmentFlag.AlignCenter)
    frame = framed(column(None, *lines, row(None, *offers, None), None, margin=16, spacing=12))
    frame.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
    return frame


def confirm(parent: QWidget, question: str, verb: str) -> bool:
    box = QMessageBox(QMessageBox.Icon.Question, "FuzbAI", question, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    yes = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    box.exec()
    box.deleteLater()
    return box.clickedButton() is yes


def clock_text(seconds: float) -> str:
    """A sum of ticks may fall a hair short of its whole second."""
    return "{}:{:02d}".format(*divmod(int(seconds + 1e-6), 60))


def shortened(name: str, most: int = 24) -> str:
    """Keeps both ends, since long names often differ only in the last few letters."""
    tail = most // 3
    return name if len(name) <= most else f"{name[: most - tail - 1]}…{name[-tail:]}"


class Notice(QFrame):
    """A problem, in place and in plain words, until it is dismissed."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.words = label(wrap=True)
        self.words.setMinimumWidth(1)  # or one long word would widen the window
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._remedy: Callable[[], object] = lambda: None
        self._offer = button("", self._accept)
        layout = row(self.words, self._offer, button("Dismiss", self.hide), margin=6)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, offer: str = "", remedy: Callable[[], object] | None = None) -> None:
        lines = text.splitlines()
        self.words.setText("\n".join(lines if len(lines) <= 7 else [lines[0], "…", *lines[-5:]])[:1200])
        self._offer.setText(offer)
        self._offer.setVisible(remedy is not None)
        self._remedy = remedy or self._remedy
        self.show()

    def saved(self, path: Path) -> None:
        self.say(f"Saved {path}", "Open", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))

    def _accept(self) -> None:
        self.hide()
        self._remedy()
