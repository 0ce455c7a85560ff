"""What is written over a table: a card while nothing is played, and a banner for each call."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from fuzbai_app.ui.widgets.basic import column, label, show_text, timer

_BANNER_MS = 2200


class Card(QFrame):
    def __init__(self, *under: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        self.title, self.detail = label(style="title", centred=True), label(style="lead", centred=True)
        self._parts = column(self.title, self.detail, *under, margin=22, spacing=10)
        self.setLayout(self._parts)

    def say(self, title: str, detail: str) -> None:
        self.title.setText(title)
        show_text(self.detail, detail)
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


def lay_over(view: QWidget, banner: Banner, card: Card) -> QGridLayout:
    """The banner sits at the bottom, away from where the ball is served."""
    grid = QGridLayout(view)
    grid.addWidget(banner, 0, 0, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom)
    grid.addWidget(card, 0, 0, Qt.AlignmentFlag.AlignCenter)
    return grid
