"""A clock for time limits, which stands still while this process is suspended or the computer sleeps.

Use it wherever running out of time blames somebody or ends something. The live table's safety rules don't use it,
since for them a stall is itself the reason to stop.
"""

import threading
from collections.abc import Callable
from time import perf_counter, sleep  # by name, since an agent file that is being debugged replaces those of `time`
from typing import TypeVar

_HEARTBEAT = 0.1  # s
_LONGEST_GAP = 0.25  # s that is counted between two heartbeats. For the rest, this process was not running
_LONGEST_WAIT = 0.1  # s in one blocking call

_Result = TypeVar("_Result")


class _AwakeClock:
    def __init__(self) -> None:
        self._last_beat = perf_counter(), 0.0  # when it was, and this clock's time then
        self._thread: threading.Thread | None = None

    def read(self) -> float:
        if not (self._thread and self._thread.is_alive()):  # at first, and in a forked child
            self._thread = threading.Thread(target=self._beat, daemon=True)
            self._thread.start()
        return self._now()[1]

    def _now(self) -> tuple[float, float]:
        (beat, counted), now = self._last_beat, perf_counter()
        return now, counted + min(now - beat, _LONGEST_GAP)

    def _beat(self) -> None:
        while True:
            self._last_beat = self._now()
            sleep(_HEARTBEAT)


_clock = _AwakeClock()


def awake_time() -> float:
    """Returns the seconds for which this process has run, from an arbitrary start that is its own."""
    return _clock.read()


def wait_for(attempt: Callable[[float], _Result], seconds: float) -> _Result:
    """Calls `attempt(timeout)` until its result is true or `seconds` of awake time are over, and returns the result.

    Each timeout is short, because on Windows a blocking call can't be interrupted by Ctrl+C.
    """
    deadline = awake_time() + seconds
    while True:
        left = max(0.0, deadline - awake_time())
        if (result := attempt(min(left, _LONGEST_WAIT))) or not left:
            return result
