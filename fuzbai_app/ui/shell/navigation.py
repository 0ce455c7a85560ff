"""Moving through any screen or dialog with the arrow keys or a gamepad."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QScrollBar,
    QWidget,
)

from fuzbai_app.controllers.menu_pad import MenuKey, MenuPad
from fuzbai_app.ui.devices.gamepads import Gamepads
from fuzbai_app.ui.screens.base import Screen
from fuzbai_app.ui.widgets.basic import timer

Key = Qt.Key
_ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
_KEYS = {
    MenuKey.LEFT: Key.Key_Left,
    MenuKey.RIGHT: Key.Key_Right,
    MenuKey.UP: Key.Key_Up,
    MenuKey.DOWN: Key.Key_Down,
    MenuKey.CHOOSE: Key.Key_Return,
    MenuKey.BACK: Key.Key_Escape,
}
_CONTROLS = QAbstractButton, QComboBox, QLineEdit, QAbstractSlider, QAbstractItemView
_PAD_MS, _NO_PAD_MS = 16, 250  # between two polls, with and without a gamepad
_ASIDE_COST = 3  # how much further a control seems for lying out of line
_OFF_CENTRE_COST = 0.05  # decides between controls that are equally near


class Navigator(QObject):
    """The arrows move the focus to the nearest control that way, and Enter presses it. A gamepad sends those keys."""

    home_asked = Signal()
    pads_changed = Signal()

    def __init__(self, window: QWidget, gamepads: Gamepads, current: Callable[[], Screen]) -> None:
        super().__init__(window)
        self._window, self._gamepads, self._current = window, gamepads, current
        self._pad, self._plugged = MenuPad(), 0
        self._from_pad = False
        self._timer = timer(self, _NO_PAD_MS, self.poll_pads)
        self._timer.start()
        self._app: QApplication = QApplication.instance()  # type: ignore[assignment]
        self._app.focusChanged.connect(self._follow_focus)

    def stop(self) -> None:
        self._timer.stop()
        self._app.focusChanged.disconnect(self._follow_focus)

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        """A filter on the whole application would send every event through Python."""
        if old:
            old.removeEventFilter(self)
        if new:
            new.installEventFilter(self)

    def poll_pads(self) -> None:
        states = self._gamepads.poll()
        if len(states) != self._plugged:
            self._plugged = len(states)
            self._timer.setInterval(_PAD_MS if states else _NO_PAD_MS)
            self.pads_changed.emit()
        for pad, key in self._pad.keys(states):
            if QApplication.activeWindow():
                self._take(pad, key)

    def _take(self, pad: int, key: MenuKey) -> None:
        on_top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        screen = self._current()
        if not on_top and screen.view and screen.view.playable:
            return
        if key is MenuKey.HOME:
            if not on_top:
                self.home_asked.emit()
        elif on_top or not screen.takes_pad(pad, key):
            holder = on_top or QApplication.activeWindow() or self._window
            self._send(holder.focusWidget() or holder, _KEYS[key])

    def _send(self, target: QWidget, key: Qt.Key) -> None:
        self._from_pad = True
        try:
            for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
                QApplication.sendEvent(target, QKeyEvent(kind, key, Qt.KeyboardModifier.NoModifier))
        finally:
            self._from_pad = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if not isinstance(watched, QWidget) or QApplication.activePopupWidget():
            return False
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier or watched.property("awaits_key"):
            return False
        if event.key() in (Key.Key_Return, Key.Key_Enter):
            return self._press(watched, event.isAutoRepeat())
        if (way := _ARROWS.get(event.key())) is None or self._uses_arrow(watched, way):
            return False
        if found := _neighbour(watched, way):
            _focus(found)
        return True

    def _press(self, control: QWidget, repeated: bool) -> bool:
        accepts_dialog = isinstance(control.window(), QDialog) and not self._from_pad
        if accepts_dialog and not isinstance(control, QPushButton):
            return False
        if isinstance(control, QComboBox):
            control.showPopup()
        elif isinstance(control, QAbstractButton) and not repeated:  # or a held key would press on from page to page
            control.click()
        return isinstance(control, QComboBox | QAbstractButton)

    def _uses_arrow(self, control: QWidget, way: tuple[int, int]) -> bool:
        """The keyboard can leave any control with Tab, but a gamepad needs an arrow for it."""
        across, down = way
        if isinstance(control, QAbstractButton | QComboBox):
            return False
        if isinstance(control, QAbstractSlider):
            return bool(across)
        if isinstance(control, QLineEdit):
            return bool(across) and not self._from_pad
        if isinstance(control, QAbstractItemView) and down and control.model():
            return 0 <= control.currentIndex().row() + down < control.model().rowCount() or not self._from_pad
        return not self._from_pad


def _box(widget: QWidget) -> QRect:
    return QRect(widget.mapToGlobal(QPoint()), widget.size())


def _can_be_reached(widget: QWidget, window: QWidget) -> bool:
    usable = isinstance(widget, _CONTROLS) and not isinstance(widget, QScrollBar) and not widget.focusProxy()
    by_tab = bool(widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value)
    return usable and by_tab and widget.isVisible() and widget.isEnabled() and widget.window() is window


def _neighbour(start: QWidget, way: tuple[int, int]) -> QWidget | None:
    """From something that is no control, such as the table, any control will do."""
    window = start.window()
    others = [each for each in window.findChildren(QWidget) if each is not start and _can_be_reached(each, window)]
    distances = {each: far for each in others if (far := _distance(_box(start), _box(each), way)) is not None}
    if distances:
        return min(distances, key=lambda each: distances[each])
    return None if isinstance(start, _CONTROLS) else next(iter(others), None)


def _distance(start: QRect, end: QRect, way: tuple[int, int]) -> float | None:
    """None unless `end` lies that way."""
    across, down = way
    gap_x, gap_y = (
        max(end.left() - start.right(), start.left() - end.right()),
        max(end.top() - start.bottom(), start.top() - end.bottom()),
    )
    shift = end.center() - start.center()
    ahead, aside, off_centre = (gap_x, gap_y, shift.y()) if across else (gap_y, gap_x, shift.x())
    if ahead < 0 or shift.x() * across + shift.y() * down <= 0:
        return None
    return ahead + _ASIDE_COST * max(0, aside) + _OFF_CENTRE_COST * abs(off_centre)


def _focus(control: QWidget) -> None:
    control.setFocus(Qt.FocusReason.TabFocusReason)
    parent = control.parentWidget()
    while parent:
        if isinstance(parent, QScrollArea):
            parent.ensureWidgetVisible(control)
        parent = parent.parentWidget()
