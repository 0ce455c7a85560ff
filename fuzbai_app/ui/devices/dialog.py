"""The dialog in which keys and gamepad buttons are rebound."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QDialog, QGridLayout, QPushButton, QWidget

from fuzbai_app.controllers.bindings import ACTIONS, PAD_BUTTONS, SHARED, SIDES, Bindings
from fuzbai_app.ui.widgets.basic import button, choose, chooser, column, label, row
from fuzbai_app.ui.widgets.keys import key_label, physical_key

_RESERVED = (Qt.Key.Key_Tab, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta, Qt.Key.Key_unknown, 0)
_HELP = (
    "Click a key to change it, then press the new one. One person may use both sets; "
    "of two, red has the left set and blue the right. Directions are those on the screen.\n"
    "Once you have stopped the ball, sliding aims, Stop with a slide moves the ball, and a longer Kick is harder.\n"
    "Mouse: point to slide, click to kick, right-click to pass, hold the right button to stop, wheel to change rod."
)


class ControlsDialog(QDialog):
    def __init__(self, parent: QWidget, bindings: Bindings) -> None:
        super().__init__(parent)
        self.setWindowTitle("Controls")
        self._bindings = bindings
        self._awaited: str | None = None
        self.keys: dict[str, QPushButton] = {}
        self.buttons: dict[str, QComboBox] = {}
        grid = QGridLayout()
        for place, title in enumerate(("Left keys", "Right keys", "Gamepad"), 1):
            grid.addWidget(label(title, "heading"), 0, place)
            grid.setColumnMinimumWidth(place, 135)
        for line, (action, text) in enumerate((ACTIONS | SHARED).items(), 1):
            grid.addWidget(label(text), line, 0)
            if action in SHARED:
                grid.addWidget(self._key_button(action), line, 1, 1, 2)
            else:
                for place, side in enumerate(SIDES, 1):
                    grid.addWidget(self._key_button(f"{side}.{action}"), line, place)
            grid.addWidget(self._pad_choice(action), line, 3)
        ends = row(button("Restore defaults", self._reset), None, button("Done", self.accept, primary=True))
        self.setLayout(column(label(_HELP, "muted", wrap=True), grid, ends, margin=14, spacing=10))
        self._refresh()

    def _key_button(self, binding: str) -> QPushButton:
        self.keys[binding] = button("", partial(self._await, binding))
        self.keys[binding].installEventFilter(self)
        return self.keys[binding]

    def _pad_choice(self, action: str) -> QWidget:
        if action not in self._bindings.buttons():
            return label("Same as start" if action == "pause" else "Either stick", "muted")
        names = ((text, name) for name, text in PAD_BUTTONS.items())
        self.buttons[action] = chooser(names, partial(self._bind_button, action))
        return self.buttons[action]

    def _bind_button(self, action: str) -> None:
        self._bindings.bind_button(action, self.buttons[action].currentData())
        self._refresh()

    def _await(self, binding: str) -> None:
        self._awaited = None if binding == self._awaited else binding
        self.keys[binding].setFocus()
        self._refresh()

    def _reset(self) -> None:
        self._bindings.reset()
        self._awaited = None
        self._refresh()

    def _refresh(self) -> None:
        for binding, key in self.keys.items():
            text = "Press a key…" if binding == self._awaited else self._bindings.label(binding)
            key.setText(text.replace("&", "&&"))
            key.setProperty("awaits_key", binding == self._awaited)  # so that an arrow doesn't move the focus
        for action, box in self.buttons.items():
            choose(box, self._bindings.buttons()[action])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (self._awaited and isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        from_gamepad = not event.spontaneous()
        cancels = from_gamepad or (event.key() == Qt.Key.Key_Escape and self._awaited != "pause")
        if not cancels and event.key() not in _RESERVED:
            self._bindings.bind(self._awaited, physical_key(event), key_label(event))
        self._awaited = None
        self._refresh()
        return True
