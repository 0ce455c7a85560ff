"""The shape that all of our own dialogs have."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from fuzbai_app.ui.widgets import Part, button, column, row


class Dialog(QDialog):
    """Enter presses the verb, and Esc cancels. It is deleted when it closes."""

    def __init__(self, parent: QWidget, title: str, verb: str, *parts: Part) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.ok = button(verb, self.accept, primary=True)
        self.setLayout(column(*parts, row(None, button("Cancel", self.reject), self.ok), margin=12, spacing=8))
        self.ok.setDefault(True)
