"""What is written over the table: a card between games and in a pause, and a banner for each call."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QWidget

from fuzbai_app.controllers.play.cards import Debrief
from fuzbai_app.present.drawing import colours
from fuzbai_app.ui.widgets.basic import button, column, label, row, show_text, timer

_STATISTICS = 3
_CENTRE = Qt.AlignmentFlag.AlignCenter
Offer = tuple[str, Callable[[], object]]
_BANNER_MS = 2200
_MOST_OFFERS = 4


class DebriefBox(QWidget):
    """The middle of the end card: the rating's change, three statistics, the best goal and what to practise."""

    watch_asked = Signal(object)  # the goal's event
    practice_asked = Signal(str)  # the drill

    def __init__(self) -> None:
        super().__init__()
        self._shown = Debrief([], None, None)
        self.ratings = label(centred=True)
        self.ratings.setStyleSheet(f"font-size: 19px; font-weight: 700; color: {colours.ACCENT};")
        table = QGridLayout()
        table.setHorizontalSpacing(26)
        self.sides = label(), label(style="muted")
        self.statistics = [(label(style="muted"), label(style="title"), label()) for _ in range(_STATISTICS)]
        for line, side in enumerate(self.sides, 1):
            table.addWidget(side, line, 0)
        for place, cells in enumerate(self.statistics, 1):
            for line, cell in enumerate(cells):
                table.addWidget(cell, line, place, _CENTRE)
        self.best, self.advice = label(wrap=True), label(wrap=True)
        self.watch, self.practise = button("Watch", self._watch), button("", self._practise)
        lines = QGridLayout()
        lines.setHorizontalSpacing(14)
        for line, (words, asks) in enumerate(((self.best, self.watch), (self.advice, self.practise))):
            words.setFixedWidth(340)
            lines.addWidget(words, line, 0)
            lines.addWidget(asks, line, 1)
        self.setLayout(column(self.ratings, table, lines, spacing=16, margin=4))

    def present(self, debrief: Debrief) -> None:
        self._shown = debrief
        show_text(self.ratings, "\n".join(debrief.ratings))
        for side, name in zip(self.sides, debrief.sides, strict=True):
            side.setText(name)
        for cells, texts in zip(self.statistics, debrief.statistics, strict=True):
            for cell, text in zip(cells, texts, strict=True):
                cell.setText(text)
        if debrief.best_goal:
            self.best.setText(f"Best goal: {debrief.best_goal[0]}.")
        if debrief.practise:
            self.advice.setText(f"{debrief.practise.why}.")
            self.practise.setText(f"Practise {debrief.practise.drill}")
        for widget in (self.best, self.watch):
            widget.setVisible(debrief.best_goal is not None)
        for widget in (self.advice, self.practise):
            widget.setVisible(debrief.practise is not None)

    def _watch(self) -> None:
        if self._shown.best_goal:
            self.watch_asked.emit(self._shown.best_goal[1])

    def _practise(self) -> None:
        if self._shown.practise:
            self.practice_asked.emit(self._shown.practise.drill)


class Card(QFrame):
    """While `guarded`, its buttons are dim and clicks go through to the table."""

    def __init__(self, help_: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        self.title, self.detail, self.help = label(style="title", centred=True), label(centred=True), help_
        self.debrief = DebriefBox()
        self._offers: Sequence[Offer] = ()
        self.buttons = [button("", partial(self._accept, n), primary=n == 0) for n in range(_MOST_OFFERS)]
        parts = self.title, self.detail, self.debrief, row(None, help_, None), row(None, *self.buttons, None)
        self.setLayout(column(*parts, margin=18, spacing=10))
        self.guarded = False

    def _accept(self, number: int) -> None:
        _, act = self._offers[number]
        act()

    def show_guard(self, guarded: bool) -> None:
        self.guarded = guarded
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, self.guarded)
        for each in self.findChildren(QPushButton):
            each.setProperty("dim", self.guarded)
            each.style().polish(each)

    def present(
        self, title: str, detail: str, offers: Sequence[Offer], with_help: bool = False, debrief: Debrief | None = None
    ) -> None:
        self.debrief.setVisible(debrief is not None)
        if debrief:
            self.debrief.present(debrief)
        self.title.setText(title)
        show_text(self.detail, detail)
        self.help.setVisible(with_help)
        self._offers = offers
        for n, each in enumerate(self.buttons):
            each.setVisible(n < len(offers))
            each.setText(offers[n][0] if n < len(offers) else "")
        self.show()


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.title, self.detail = label(style="title", centred=True), label(centred=True)
        layout = column(self.title, self.detail, spacing=0)
        layout.setContentsMargins(22, 6, 22, 8)
        self.setLayout(layout)
        self._timer = timer(self, _BANNER_MS, self.hide, once=True)
        self.hide()

    def announce(self, title: str, detail: str) -> None:
        self.title.setText(title)
        show_text(self.detail, detail)
        self.show()
        self._timer.start()


def lay_over(view: QWidget, banner: Banner, card: Card | None = None) -> None:
    """The banner sits at the bottom, away from where the ball is served."""
    grid = QGridLayout(view)
    grid.addWidget(banner, 0, 0, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom)
    if card:
        grid.addWidget(card, 0, 0, Qt.AlignmentFlag.AlignCenter)
