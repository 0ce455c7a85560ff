"""What is written over the table: a card between games and in a pause, and a banner for each call."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QWidget

from fuzbai_app.controllers.play.cards import Debrief
from fuzbai_app.ui.screens.play.debrief_box import DebriefBox
from fuzbai_app.ui.widgets.basic import button, column, label, row, show_text, timer

Offer = tuple[str, Callable[[], object]]
_BANNER_MS = 2200
_MOST_OFFERS = 4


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
