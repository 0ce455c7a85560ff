"""Takes the game's keys from the window before any control sees them."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QWidget

from fuzbai_app.controllers.bindings import Bindings
from fuzbai_app.ui.devices.keys import physical_key

_SHORTCUT = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier


class Keyboard(QObject):
    """While `greedy` it takes every bound key. Otherwise a text field, or a control reached by Tab, keeps them."""

    def __init__(self, screen: QWidget, bindings: Bindings, heard: Callable[[str, bool], None]) -> None:
        super().__init__(screen)
        self.greedy = False
        self._screen, self._bindings, self._heard = screen, bindings, heard
        self._tabbing = False
        self._down: set[str] = set()

    def listen(self, listen: bool) -> None:
        if handle := self._screen.window().windowHandle():
            (handle.installEventFilter if listen else handle.removeEventFilter)(self)
        self._tabbing = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.MouseButtonPress:
            self._tabbing = False
        if kind not in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease) or not isinstance(event, QKeyEvent):
            return False
        if not self.greedy:  # a Tab hit in play must not hand the kick key to a button afterwards
            self._tabbing |= event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
        binding = self._bindings.binding_of(physical_key(event))
        if binding is None:
            return False
        if kind == QEvent.Type.KeyRelease:
            if binding not in self._down:
                return False
            if not event.isAutoRepeat():  # a held key also sends releases
                self._down.discard(binding)
                self._heard(binding, False)
            return True
        if event.modifiers() & _SHORTCUT or QApplication.activePopupWidget() or self._yields(binding):
            return False
        if not event.isAutoRepeat():
            self._tabbing = False
            self._down.add(binding)
            self._heard(binding, True)
        return True

    def _yields(self, binding: str) -> bool:
        if self.greedy:
            return False
        if isinstance(QApplication.focusWidget(), QLineEdit | QAbstractSpinBox):
            return binding != "pause"
        return self._tabbing and "." in binding
