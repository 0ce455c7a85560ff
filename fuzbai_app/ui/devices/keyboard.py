"""Takes the game's keys from the window before any control sees them."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QMenuBar, QWidget

from fuzbai_app.controllers.bindings import Bindings
from fuzbai_app.ui.widgets.basic import timer
from fuzbai_app.ui.widgets.keys import physical_key, takes_the_keyboard

_SHORTCUT = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
_MENU_KEYS = "Up", "Down", "Left", "Right", "Enter", "Esc"
_WATCH_EVERY = 20  # ms, while a key is down


class Keyboard(QObject):
    """While `greedy` it takes every bound key. Otherwise a text field, or a control reached by Tab, keeps them.

    While `menu_open`, it leaves the arrows, Enter and Esc to the menu.
    """

    taken = Signal()  # by a menu, a dialog or the system, which will also get the releases of the keys that are down

    def __init__(self, screen: QWidget, bindings: Bindings, heard: Callable[[str, bool], None]) -> None:
        super().__init__(screen)
        self.greedy = self.menu_open = False
        self._screen, self._bindings, self._heard = screen, bindings, heard
        self._tabbing = False
        self._down: set[str] = set()
        # A menu has a window of its own, and ours gets no event when one opens.
        self._watch = timer(self, _WATCH_EVERY, self._check_for_menus)

    def forget_keys(self) -> None:
        self._down.clear()
        self._watch.stop()

    def _check_for_menus(self) -> None:
        on_top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if on_top or isinstance(QApplication.focusWidget(), QMenuBar):
            self.taken.emit()
        elif not self._down:
            self._watch.stop()

    def listen(self, listen: bool) -> None:
        if handle := self._screen.window().windowHandle():
            (handle.installEventFilter if listen else handle.removeEventFilter)(self)
        self.forget_keys()
        self._tabbing = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.MouseButtonPress:
            self._tabbing = False
        if kind not in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease) or not isinstance(event, QKeyEvent):
            return False
        if kind == QEvent.Type.KeyPress and takes_the_keyboard(event):
            self.taken.emit()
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
        if event.modifiers() & _SHORTCUT or QApplication.activePopupWidget() or self._yields(binding, event):
            return False
        if not event.isAutoRepeat():
            self._tabbing = False
            self._down.add(binding)
            self._watch.start()
            self._heard(binding, True)
        return True

    def _yields(self, binding: str, event: QKeyEvent) -> bool:
        if self.greedy:
            return False
        if self.menu_open and physical_key(event) in _MENU_KEYS:
            return True
        if isinstance(QApplication.focusWidget(), QLineEdit | QAbstractSpinBox):
            return binding != "pause"
        return self._tabbing and "." in binding
