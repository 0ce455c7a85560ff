"""The shape that all of our own dialogs have."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.ui.widgets.basic import Part, button, column, label, row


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
        form, self.fault, self._act = QFormLayout(), label(style="warning", wrap=True), act
        for text, control in rows:
            control.setAccessibleName(text)
            form.addRow(label(text), control)
        super().__init__(parent, title, verb, form, self.fault)
        self.setMinimumWidth(420)
        rows[0][1].setFocus()

    def accept(self) -> None:
        try:
            self._act()
        except FuzbaiError as error:
            self.fault.setText(str(error))
        else:
            super().accept()
