"""Ctrl+C or a request to terminate, as an exception that unwinds the work so that it tidies up."""

import _thread
import ctypes
import math
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache

_REPEAT = 2.0  # s in which a further signal is the same request, and must not cut the tidying short
_CTRL_CLOSE_EVENT, _CLOSING_TIME = 2, 5.0  # Windows' code for a closed console, and the seconds that it then allows
if sys.platform == "win32":
    HANG_UP = signal.SIGBREAK  # Ctrl+Break
else:
    HANG_UP = signal.SIGHUP  # the terminal was closed


class Stopped(BaseException):
    """This is no `Exception`, so that nothing takes a stop for a failure."""

    @property
    def exit_code(self) -> int:
        return 128 + int(self.args[0])


class _Request(threading.local):
    """Signals are handled in the main thread, so no other thread ever sees one."""

    signal = 0
    time = -math.inf
    held_back = False
    pending = False  # it came while held back, and is still to be raised


_request = _Request()


def stop_requested() -> bool:
    return bool(_request.signal)


def raise_if_stopped() -> None:
    if _request.signal:
        _request.pending = False
        raise Stopped(_request.signal)


def _on_signal(number: int, _: object) -> None:
    if time.monotonic() - _request.time < _REPEAT:
        return
    repeated = _request.pending
    _request.signal, _request.time, _request.pending = number, time.monotonic(), True
    if repeated or not _request.held_back:
        raise_if_stopped()


def _on_unraisable(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception in a finaliser, so a stop that landed in one is sent again."""
    if not isinstance(lost.exc_value, Stopped):
        sys.__unraisablehook__(lost)
        return
    _request.time = -math.inf
    again = threading.Timer(0.01, _thread.interrupt_main, [_request.signal])
    again.daemon = True
    again.start()


def stop_signals() -> list[int]:
    """Lists the signals that stop a command. Under `nohup`, the closing of the terminal is not among them."""
    hang_up = [] if signal.getsignal(HANG_UP) == signal.SIG_IGN else [HANG_UP]
    return [signal.SIGINT, signal.SIGTERM, *hang_up]


def on_console_event(event: int) -> bool:
    """Windows ends a process as soon as this returns from the closing of its console, so it waits for the stop."""
    if event == _CTRL_CLOSE_EVENT:
        signal.raise_signal(signal.SIGTERM)
        time.sleep(_CLOSING_TIME)
    return event == _CTRL_CLOSE_EVENT


@cache  # which keeps the handler alive
def stop_when_console_closes() -> object:
    """On Windows, turns the closing of the console into a request to terminate."""
    handler = None
    if sys.platform == "win32":
        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(on_console_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
    return handler


@contextmanager
def stop_on_signal() -> Iterator[threading.Event]:
    """Within the block, a request to stop only sets the event."""
    stop = threading.Event()
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in stop_signals()}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def raise_on(*signals: int) -> None:
    """For the rest of this process's life, these signals raise `Stopped`."""
    sys.unraisablehook = _on_unraisable
    for number in signals:
        signal.signal(number, _on_signal)


@contextmanager
def _holding_back(held_back: bool) -> Iterator[None]:
    before = _request.held_back
    try:
        _request.held_back = held_back
        if _request.pending and not held_back:
            raise_if_stopped()
        yield
    finally:
        _request.held_back = before
    if _request.pending and not before:
        raise_if_stopped()


def uninterrupted() -> AbstractContextManager[None]:
    """A stop waits for the end of the block, or for a `raise_if_stopped` in it.

    For steps that must be whole, and for Qt and HDF5, which can't pass on an exception from a callback.
    """
    return _holding_back(True)


def interruptible() -> AbstractContextManager[None]:
    """Marks a slow part of an `uninterrupted` block, which a stop may cut short."""
    return _holding_back(False)
