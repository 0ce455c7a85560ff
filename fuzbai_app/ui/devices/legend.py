"""The controls in use, at a glance."""

from collections.abc import Mapping

from PySide6.QtWidgets import QGridLayout, QWidget

from fuzbai_app.controllers.bindings import Bindings, InputDevice
from fuzbai_app.ui.widgets.basic import label, row
from fuzbai_app.ui.widgets.menu_parts import key_cap

_LINES = {
    "slide": "Slide, aim",
    "kick": "Kick",
    "stop": "Stop the ball",
    "pass": "Soft pass",
    "lift": "Lift",
    "turn": "Turn",
    "rod": "Change rod",
}


class Legend(QWidget):
    def __init__(self, bindings: Bindings) -> None:
        super().__init__()
        self._bindings = bindings
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(4)
        self._grid.setHorizontalSpacing(22)
        self._shown: object = None

    def show_devices(self, devices: Mapping[str, InputDevice]) -> None:
        """A column for each, under its title."""
        columns = {title: [self._bindings.caps(action, d) for action in _LINES] for title, d in devices.items()}
        if columns == self._shown:
            return
        self._shown = columns
        for old in self.findChildren(QWidget):
            old.hide()
            old.deleteLater()
        for line, words in enumerate(_LINES.values(), 1):
            self._grid.addWidget(label(words), line, 0)
        for place, (title, lines) in enumerate(columns.items(), 1):
            self._grid.addWidget(label(title, "muted"), 0, place)
            for line, caps in enumerate(lines, 1):
                cell = QWidget()
                cell.setLayout(row(*map(key_cap, caps), None, spacing=3))
                self._grid.addWidget(cell, line, place)
