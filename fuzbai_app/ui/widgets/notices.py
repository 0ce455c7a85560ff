"""How a screen speaks to the user: when it is empty, when it needs a yes, and when something went wrong."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QMessageBox, QSizePolicy, QWidget

from fuzbai_app.ui.widgets.basic import Stretched, button, column, framed, label, row


def empty_state(title: str, advice: str, *offers: QWidget) -> QFrame:
    """What a screen says while it has nothing to show."""
    lines = label(title, "title", centred=True), label(advice, "muted", wrap=True, centred=True)
    frame = framed(column(None, *lines, row(None, *offers, None), None, margin=16, spacing=12))
    frame.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
    return frame


def message_box(parent: QWidget, text: str, icon: QMessageBox.Icon, title: str = "FuzbAI") -> QMessageBox:
    """It shows plain text, and is deleted when it closes."""
    box = QMessageBox(icon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def confirm(parent: QWidget, question: str, verb: str) -> bool:
    box = QMessageBox(QMessageBox.Icon.Question, "FuzbAI", question, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    yes = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    box.exec()
    box.deleteLater()
    return box.clickedButton() is yes


def ask(parent: QWidget, question: str, yes: str, no: str, then: Callable[[], object]) -> None:
    """Returns at once, so that games and timers go on. Enter and Esc say no."""
    box = message_box(parent, question, QMessageBox.Icon.Question)
    box.addButton(yes, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: then())
    box.setDefaultButton(box.addButton(no, QMessageBox.ButtonRole.RejectRole))
    box.open()


class Notice(QFrame):
    """A problem, in place and in plain words, until it is dismissed."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.words = label(wrap=True, shrinks=True)
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._remedy: Callable[[], object] = lambda: None
        self._offer = button("", self._accept)
        self.setLayout(row(Stretched(self.words), self._offer, button("Dismiss", self.hide), margin=6))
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
