from collections import deque
from contextlib import suppress
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QTimer

from fuzbai_app.controllers.launch import Launch
from fuzbai_app.present.drawing import theme
from fuzbai_app.runtime.pacing import MAX_BACKLOG
from fuzbai_app.ui.devices.sdl import sdl2
from fuzbai_app.ui.shell.app import prepare_qt

prepare_qt()


@pytest.fixture(scope="session")
def themed(qapp):
    theme.apply(qapp)


def seconds_without_a_core(pid):
    """For how long a process was ready to run and had to wait. Only Linux tells."""
    nanoseconds = 0
    for path in Path(f"/proc/{pid}/task").glob("*/schedstat"):
        with suppress(OSError):
            nanoseconds += int(path.read_text().split()[1])
    return nanoseconds / 1e9


def note_stalls(window, stalls):
    session, waits = window.play.session, deque(maxlen=60)  # a second of frames

    def look():
        with suppress(OSError, ValueError):  # a test may end the table's process
            waits.append(seconds_without_a_core(session.process.pid))
        for called in session.calls:
            if "too busy" in called.event.reason:
                stalls.setdefault(called, waits[-1] - waits[0] > MAX_BACKLOG)

    window.play._timer.timeout.connect(look)


@pytest.fixture
def stalls():
    """Each pause for a table that fell behind, and whether other programs had taken the cores.

    Nothing resumes these. A stall of the table's own fails the test, unless the test expects it and takes it out.
    """
    seen = {}
    yield seen
    assert all(seen.values()), "The table stalled, and paused a person's game"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    except Exception:
        if any(item.funcargs.get("stalls", {}).values()):
            pytest.skip("The machine gave the table no core for so long that the person's game paused")
        raise


@pytest.fixture
def open_window(qtbot, themed, stalls):
    from fuzbai_app.ui.shell.window import MainWindow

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
        qtbot.waitUntil(lambda: bool(window.context.gamepads.names()))
        return pad

    return plugged
