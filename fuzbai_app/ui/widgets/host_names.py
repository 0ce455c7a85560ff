"""The field for the names under which a proxy may reach the table."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from fuzbai_app.network.rest.guard import host_names
from fuzbai_app.runtime.errors import FuzbaiError


class HostNamesField(QLineEdit):
    changed = Signal()
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__(placeholderText="Allowed host names", maxLength=2000)
        self.names: tuple[str, ...] = ()
        self.setAccessibleName(self.placeholderText())
        self.setToolTip("Allowed host names: those under which a proxy reaches this computer, with commas between")
        self.editingFinished.connect(self._take)

    def show_names(self, names: tuple[str, ...]) -> None:
        self.names = names
        self.setText(", ".join(names))

    def _take(self) -> None:
        try:
            names = host_names([self.text()])
        except FuzbaiError as error:
            self.refused.emit(str(error))
            return
        if names != self.names:
            self.show_names(names)
            self.changed.emit()
