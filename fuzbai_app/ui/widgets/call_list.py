"""The referee's calls, latest first."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget

from fuzbai_app.play.hosting.messages import Called
from fuzbai_app.present.calls import headline
from fuzbai_app.runtime.wording import clock_text

_MOST = 200


class CallList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.setAlternatingRowColors(True)
        self.setAccessibleName("Referee's calls")
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(40)

    def add(self, called: Called, names: tuple[str, str]) -> None:
        event = called.event
        self.insertItem(0, f"{clock_text(event.played)}  {headline(event, names)}\n{event.reason}".strip())
        self.takeItem(_MOST)
