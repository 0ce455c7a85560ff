from collections import deque
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QTimer

from fuzbai_app.controllers.launch import Launch
from fuzbai_app.core.table.events import Call
from fuzbai_app.play.hosting.messages import Do
from fuzbai_app.present.drawing import theme
from fuzbai_app.runtime.pacing import MAX_BACKLOG
from fuzbai_app.ui.devices.sdl import sdl2
from fuzbai_app.ui.shell.app import prepare_qt

prepare_qt()
MOST_RETRIES = 10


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


def has_resumed(session, pause):
    if pause not in session.calls:  # another game has begun
        return True
    return any(called.event.call is Call.RESUME for called in session.calls[session.calls.index(pause) :])


class Stalled(Exception):
    pass


class Stalls:
    """Each time that the table fell behind, and whether other programs had taken the cores.

    If they had and it paused, the game is resumed and the wait begins again. Any other failure stands.
    """

    def __init__(self, wait_until):
        self.seen, self.resumes = {}, True
        self._wait_until, self._resuming = wait_until, []

    def watch(self, window):
        session, waits = window.play.session, deque(maxlen=60)  # a second of frames

        def look():
            with suppress(OSError, ValueError):  # a test may end the table's process
                waits.append(seconds_without_a_core(session.process.pid))
            for called in session.calls:
                if session.people and "busy" in called.event.reason and called not in self.seen:
                    self.seen[called] = waits[-1] - waits[0] > MAX_BACKLOG
                    if self.seen[called] and self.resumes and called.event.call is Call.PAUSE:
                        session.send(Do.RESUME)
                        self._resuming.append(partial(has_resumed, session, called))

        window.play._timer.timeout.connect(look)

    def wait_until(self, condition, *, timeout=5000):
        def unless_stalled():
            if self._resuming:
                raise Stalled
            return condition()

        for _ in range(MOST_RETRIES):
            try:
                return self._wait_until(unless_stalled, timeout=timeout)
            except Stalled:
                self._wait_until(self._resuming.pop(), timeout=30_000)
        pytest.fail(f"Other programs stalled the table {MOST_RETRIES} times in one wait")


@pytest.fixture
def stalls(qtbot, monkeypatch):
    """A stall of the table's own fails the test, unless the test expects it and takes it out."""
    stalls = Stalls(qtbot.waitUntil)
    monkeypatch.setattr(qtbot, "waitUntil", stalls.wait_until)
    yield stalls
    assert all(stalls.seen.values()), "The table stalled in a person's game"


@pytest.fixture
def open_window(qtbot, themed, stalls):
    from fuzbai_app.ui.shell.window import MainWindow

    windows = []

    def opened(*players, **launch):
        window = MainWindow(Launch(players or ("idle", "human"), **launch))
        windows.append(window)
        if not launch.get("home"):
            window.play.view.set_view("top")  # in which the screen's directions are the table's
        stalls.watch(window)
        with qtbot.waitExposed(window):
            window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        qtbot.waitUntil(lambda: window.play.session.frame.time > 0, timeout=30_000)
        return window

    yield opened
    for window in windows:
        window.shut_down()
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
