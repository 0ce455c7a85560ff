"""Qt's controls and layouts, each made in one call."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from PySide6 import QtWidgets
from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QComboBox, QFrame, QLabel, QLayout, QMenu, QPushButton, QSizePolicy, QWidget


class Stretched(NamedTuple):
    """A part of a row or a column that takes the spare room."""

    part: QWidget | QLayout
    share: int = 1


Part = QWidget | QLayout | Stretched | None  # None is empty room that stretches
Act = Callable[[], object]
MenuEntry = tuple[str, Act] | tuple[str, Act, str] | QAction | None  # text, act and shortcut; None is a separator


def label(
    text: str = "", style: str = "", *, wrap: bool = False, centred: bool = False, shrinks: bool = False
) -> QLabel:
    """Always plain text, since it may hold a user's words. One that `shrinks` never widens the window."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setObjectName(style)
    if centred:
        made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    if shrinks:
        made.setMinimumWidth(1)
    return made


def show_text(line: QLabel, text: str) -> None:
    """Without text, the label is hidden."""
    line.setText(text)
    line.setVisible(bool(text))


def button(text: str, clicked: Act, tip: str = "", *, primary: bool = False) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.clicked.connect(lambda: clicked())
    made.setToolTip(tip)
    made.setObjectName("primary" if primary else "")
    return made


def action(owner: QWidget, text: str, triggered: Act, keys: str = "") -> QAction:
    made = QAction(text, owner)
    made.triggered.connect(lambda: triggered())
    made.setShortcut(QKeySequence(keys))
    return made


def fill_menu(menu: QMenu, *entries: MenuEntry) -> None:
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        else:
            menu.addAction(entry if isinstance(entry, QAction) else action(menu, *entry))


def shortcuts(owner: QWidget, acts: Mapping[str, Act]) -> None:
    for keys, act in acts.items():
        QShortcut(QKeySequence(keys), owner).activated.connect(act)


def timer(owner: QObject, milliseconds: int, act: Act, *, once: bool = False, precise: bool = False) -> QTimer:
    """It is not started yet."""
    kind = Qt.TimerType.PreciseTimer if precise else Qt.TimerType.CoarseTimer
    made = QTimer(owner, interval=milliseconds, singleShot=once, timerType=kind)
    made.timeout.connect(act)
    return made


def slider(name: str, low: int, high: int, value: int) -> QtWidgets.QSlider:
    made = QtWidgets.QSlider(Qt.Orientation.Horizontal)
    made.setAccessibleName(name)
    made.setRange(low, high)
    made.setValue(value)
    return made


def chooser(choices: Iterable[tuple[str, Any]], chosen: Act | None = None, name: str = "", tip: str = "") -> QComboBox:
    """A drop-down of (text, value). `chosen` is called for the user's choices only. `name` is for screen readers."""
    made = QComboBox()
    made.setAccessibleName(name)
    made.setToolTip(tip)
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
    for entry in parts:
        part, share = entry if isinstance(entry, Stretched) else (entry, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, share)
        else:
            layout.addWidget(part, share)
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QtWidgets.QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QtWidgets.QVBoxLayout(), parts, margin, spacing)


def form(*rows: tuple[str | QWidget, QWidget | QLayout]) -> QtWidgets.QFormLayout:
    layout = QtWidgets.QFormLayout()
    for title, control in rows:
        layout.addRow(title, control)
    return layout


def tabbed(pages: Mapping[str, QWidget]) -> QtWidgets.QTabWidget:
    tabs = QtWidgets.QTabWidget()
    for title, page in pages.items():
        tabs.addTab(page, title)
    return tabs


def stacked(*pages: QWidget) -> QtWidgets.QStackedWidget:
    stack = QtWidgets.QStackedWidget()
    for page in pages:
        stack.addWidget(page)
    return stack


def scrolling(content: QWidget) -> QtWidgets.QScrollArea:
    area = QtWidgets.QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(content)
    return area


def framed(layout: QLayout, style: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(style)
    frame.setLayout(layout)
    return frame


def split(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QtWidgets.QSplitter:
    """Widgets that share room in the given proportions, until the user drags."""
    splitter = QtWidgets.QSplitter(orientation, childrenCollapsible=False)
    for index, (widget, _) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, 1)
    splitter.setSizes([size * 10 for _, size in parts])
    splitter.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
    return splitter
