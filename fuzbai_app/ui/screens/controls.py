"""Joins keyboard, mouse and gamepads to one screen's table."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from fuzbai_app.controllers.router import Router
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.seats.person.seat import Input
from fuzbai_app.ui.devices.keyboard import Keyboard
from fuzbai_app.ui.screens.base import AppContext
from fuzbai_app.ui.viewport.widget import TableView
from fuzbai_app.ui.widgets.basic import timer

_PAD_MS, _NO_PAD_MS = 8, 250  # between two polls, with and without a gamepad


class Controls(QObject):
    """Listens only while its screen shows."""

    # `start` or `pause` by key, `toggle` by gamepad. While another window has focus the gamepad can only say `stop`,
    # which is for real motors.
    asked = Signal(str)
    lost = Signal(str)  # why a person can't play just now
    pad_plugged = Signal(str)

    def __init__(
        self, screen: QWidget, view: TableView, context: AppContext, send: Callable[[Team, Input], None]
    ) -> None:
        super().__init__(screen)
        self._gamepads = context.gamepads
        self.router = Router(context.bindings, view.viewpoint, send)
        self.keyboard = Keyboard(screen, context.bindings, self._key)
        self.keyboard.taken.connect(self._release_all)
        self._view = view
        view.pointed.connect(self._pointed)
        view.clicked.connect(self.router.button)
        view.scrolled.connect(self.router.scroll)
        self._timer = timer(self, _NO_PAD_MS, self._poll_pads, precise=True)
        screen.installEventFilter(self)

    def stop(self) -> None:
        self._timer.stop()
        self.keyboard.listen(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Show:
            self._timer.start()
            self.keyboard.listen(True)
        elif kind == QEvent.Type.Hide:
            self.stop()
            self._lose_control("The table was out of sight")
        elif kind == QEvent.Type.WindowDeactivate:
            self._lose_control("The window lost focus")
        return False

    def _release_all(self) -> None:
        self.keyboard.forget_keys()
        self.router.release_all()

    def _lose_control(self, reason: str) -> None:
        self._release_all()
        self.lost.emit(reason)

    def _pointed(self, y: float) -> None:
        if self._view.playable:
            self.router.point(y)

    def _key(self, binding: str, down: bool) -> None:
        if "." in binding:
            self.router.key(binding, down)
        elif down:
            self.asked.emit(binding)

    def _poll_pads(self) -> None:
        states = self._gamepads.poll()
        self._timer.setInterval(_PAD_MS if states else _NO_PAD_MS)
        focused = QApplication.activeWindow() is self._view.window()
        changes = self.router.pads(states, focused)
        if "plugged" in changes:
            self.pad_plugged.emit(self._gamepads.names()[-1])
        if "unplugged" in changes:
            self.lost.emit("The gamepad was unplugged")
        if "start" in changes:
            self.asked.emit("toggle" if focused else "stop")
