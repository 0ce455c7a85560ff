"""Qt's controls and layouts, each made in one call."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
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
