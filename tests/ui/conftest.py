import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QTimer

from fuzbai_app.ui import theme
from fuzbai_app.ui.app import prepare_qt
from fuzbai_app.ui.launch import Launch
from fuzbai_app.ui.sdl import sdl2

prepare_qt()


@pytest.fixture(scope="session")
def themed(qapp):
    theme.apply(qapp)


def note_stalls(window, stalls):
    def look():
        stalls.update(called for called in window.play.session.calls if "too busy" in called.event.reason)

    window.play._timer.timeout.connect(look)


@pytest.fixture
def stalls():
    """The pauses for a table that fell behind. They fail a test, unless it expects them and takes them out."""
    seen = set()
    yield seen
    assert not seen, "The table stalled, and paused a person's game"


@pytest.fixture
def open_window(qtbot, themed, stalls):
    from fuzbai_app.ui.window import MainWindow

    windows = []

    def opened(*players, **launch):
        window = MainWindow(Launch(players or ("idle", "human"), **launch))
        windows.append(window)
        note_stalls(window, stalls)
        with qtbot.waitExposed(window):
            window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        qtbot.waitUntil(lambda: window.play.session.frame.time > 0, timeout=30_000)
        return window

    yield opened
    for window in windows:
        window.close()
        assert not [timer for timer in window.findChildren(QTimer) if timer.isActive() and not timer.isSingleShot()]
        window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class VirtualPad:
    def __init__(self):
        self.index = sdl2.SDL_JoystickAttachVirtual(sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
        self.stick = sdl2.SDL_JoystickOpen(self.index)
        for trigger in (4, 5):
            self.axis(trigger, -1)

    def axis(self, number, value):
        sdl2.SDL_JoystickSetVirtualAxis(self.stick, number, round(value * 32767))

    def button(self, name, down):
        sdl2.SDL_JoystickSetVirtualButton(self.stick, sdl2.SDL_GameControllerGetButtonFromString(name), down)

    def unplug(self):
        sdl2.SDL_JoystickClose(self.stick)
        sdl2.SDL_JoystickDetachVirtual(self.index)


@pytest.fixture
def plug_pad(qtbot):
    def plugged(window):
        pad = VirtualPad()
        qtbot.waitUntil(lambda: bool(window.desk.gamepads.names()))
        return pad

    return plugged
