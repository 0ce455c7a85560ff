"""The guided review's panel beside the table, and its labels on the table."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QPushButton, QWidget

from fuzbai_app.controllers.review.guide_card import GuideCard, Paragraph
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.review.guide_marks import TableLabel
from fuzbai_app.ui.viewport.widget import TableView
from fuzbai_app.ui.widgets.basic import Stretched, button, column, framed, label, scrolling

WIDTH = 420  # pixels
_ACROSS = 2  # buttons in a row, under the main one
_LABEL_GAP = 30  # pixels between a label and the place that it names
_STYLE = f"""
#guide, #guide QScrollArea, #words {{ background: {colours.PANEL}; }}
#words QLabel {{ font-size: 15px; qproperty-indent: 0; }}
#words QLabel#sentence {{ font-size: 22px; font-weight: 700; }}
#words QLabel#number {{ font-size: 17px; font-weight: 700; }}
#words QLabel#muted {{ font-size: 13px; }}
#result {{ background: {colours.RAISED}; border: 2px solid {colours.TEXT}; border-radius: 8px; }}
#guide QPushButton {{ font-size: 15px; padding: 8px 10px; }}
#guide QPushButton#primary {{ font-size: 17px; padding: 12px; }}
"""


class GuidePanel(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("guide")
        self.setStyleSheet(_STYLE)
        self.setFixedWidth(WIDTH)
        self.card = GuideCard("", "", ())
        self.buttons: dict[str, QPushButton] = {}
        self._words, self._offers = scrolling(QWidget()), QGridLayout()
        self._words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._words.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._offers.setSpacing(8)
        self.setLayout(column(Stretched(self._words), self._offers, margin=20, spacing=12))

    def show_card(self, card: GuideCard) -> None:
        """The focus stays where it is, unless this is another step."""
        before, self.card = self.card, card
        if card.words != before.words:
            self._words.setWidget(_words(card))
        if (texts := [offer.text for offer in card.offers]) != list(self.buttons):
            self._make_buttons(texts)
            self.focus_main_button()
        elif card.heading != before.heading:
            self.focus_main_button()

    def focus_main_button(self) -> None:
        if self.buttons and not self.isHidden():
            next(iter(self.buttons.values())).setFocus()

    def _make_buttons(self, texts: Sequence[str]) -> None:
        for old in self.buttons.values():
            self._offers.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.buttons = {text: button(text, partial(self._press, n), primary=not n) for n, text in enumerate(texts)}
        main, *others = self.buttons.values()
        self._offers.addWidget(main, 0, 0, 1, _ACROSS)
        for number, other in enumerate(others):
            line, place = divmod(number, _ACROSS)
            self._offers.addWidget(other, 1 + line, place, 1, _ACROSS - place if other is others[-1] else 1)
        for made in self.buttons.values():
            made.show()

    def _press(self, number: int) -> None:
        self.card.offers[number].act()


def _words(card: GuideCard) -> QWidget:
    parts = column(
        label(card.heading, "heading", wrap=True), label(card.title, "sentence", wrap=True, shrinks=True), spacing=10
    )
    for paragraph in card.paragraphs:
        parts.addSpacing(6)
        text = label(paragraph.text, "number" if paragraph.boxed else "", wrap=True, shrinks=True)
        lines = column(_heading(paragraph), text, margin=12 if paragraph.boxed else 0, spacing=3)
        parts.addWidget(framed(lines, "result" if paragraph.boxed else ""))
    if card.numbers:
        parts.addSpacing(8)
        parts.addLayout(_numbers(card))
    parts.addWidget(label(card.note, "muted", wrap=True, shrinks=True))
    parts.addStretch(1)
    return framed(parts, "words")


def _heading(paragraph: Paragraph) -> QLabel:
    made = label(paragraph.heading)
    made.setStyleSheet(f"font-weight: 700; color: {paragraph.colour or colours.MUTED}")
    return made


def _numbers(card: GuideCard) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(8)
    grid.setColumnStretch(0, 1)
    for place, (name, colour) in enumerate(zip(card.sides, colours.TEAM, strict=True), 1):
        side = label(name, wrap=True, centred=True)
        side.setStyleSheet(f"font-size: 13px; font-weight: 600; background: {colour}; border-radius: 4px; padding: 2px")
        side.setFixedWidth(88)
        grid.addWidget(side, 0, place)
    for line, (title, *values) in enumerate(card.numbers, 1):
        grid.addWidget(label(title, wrap=True), line, 0)
        for place, value in enumerate(values, 1):
            grid.addWidget(label(value, "number", centred=True), line, place)
    return grid


class TableLabels:
    """Each stands above or below its place, clear of the lines and of the label before it."""

    def __init__(self, view: TableView) -> None:
        self._view = view
        self._shown: Sequence[TableLabel] = ()
        self.widgets: list[QLabel] = []
        view.resized.connect(self._place, Qt.ConnectionType.QueuedConnection)
        view.view_changed.connect(self._place)

    def show(self, labels: Sequence[TableLabel]) -> None:
        if labels == self._shown:
            return
        for old in self.widgets:
            old.hide()
            old.deleteLater()
        self._shown, self.widgets = labels, [label(one.text) for one in labels]
        for one, made in zip(labels, self.widgets, strict=True):
            made.setParent(self._view)
            made.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            made.setStyleSheet(
                f"background: {one.colour}; color: #1a1a1a; font-weight: 700; padding: 3px 8px; border-radius: 5px"
            )
            made.adjustSize()
            made.show()
        self._place()

    def _place(self) -> None:
        view = self._view
        for number, (one, made) in enumerate(zip(self._shown, self.widgets, strict=True)):
            across, down = view.viewpoint.to_screen(*one.place)
            x = min(max(0, round(across * view.width() - made.width() / 2)), view.width() - made.width())
            above, below = (round(down * view.height() + way) for way in (-_LABEL_GAP - made.height(), _LABEL_GAP))
            first, second = (above, below) if down < view.viewpoint.to_screen(*one.clear_of)[1] else (below, above)
            made.move(x, first)
            if any(made.geometry().intersects(other.geometry()) for other in self.widgets[:number]):
                made.move(x, second)
