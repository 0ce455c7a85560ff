"""The shape that all of our own dialogs have."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from fuzbai_app.runtime.errors import reporting
from fuzbai_app.ui.widgets.basic import Part, button, column, form, label, row


class Dialog(QDialog):
    """Enter presses the verb, and Esc cancels. It is deleted when it closes."""

    def __init__(self, parent: QWidget, title: str, verb: str, *parts: Part) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.ok = button(verb, self.accept, primary=True)
        self.setLayout(column(*parts, row(None, button("Cancel", self.reject), self.ok), margin=12, spacing=8))
        self.ok.setDefault(True)


class Form(Dialog):
    """Stays open, with the cause, if what it is to do is refused."""

    def __init__(
        self, parent: QWidget, title: str, verb: str, act: Callable[[], object], *rows: tuple[str, QWidget]
    ) -> None:
        self.fault, self._act = label(style="warning", wrap=True), act
        for text, control in rows:
            control.setAccessibleName(text)
        super().__init__(parent, title, verb, form(*((label(text), control) for text, control in rows)), self.fault)
        self.setMinimumWidth(420)
        rows[0][1].setFocus()

    def accept(self) -> None:
        with reporting(self.fault.setText):
            self._act()
            super().accept()
