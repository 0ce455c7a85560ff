"""The paced loop: ticks that keep to the wall clock, with orders obeyed in between."""

import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from fuzbai_app.runtime.pipes import ChildEnd

MAX_BACKLOG = 0.25  # s

_Order = TypeVar("_Order")


class Pacer:
    """Late ticks are caught up, unless they are over `MAX_BACKLOG` late."""

    def __init__(self, period: float) -> None:
        self._period = period
        self.speed = 1.0  # of real time; infinite for no waiting at all
        self.restart()

    def restart(self) -> None:
        """The next tick is due now, and what came before it is no lateness."""
        self._due = self._last = time.perf_counter()
        self._last_calendar = time.time()

    def wait(self) -> float:
        """Returns the seconds until the next tick."""
        return max(0.0, self._due - time.perf_counter())

    def ticked(self) -> float:
        """Count a tick. Returns the seconds that were dropped because the machine slept or was busy, or else 0."""
        now, calendar = time.perf_counter(), time.time()
        # On Linux and macOS, only the calendar clock runs while the machine sleeps.
        slept = (calendar - self._last_calendar) - (now - self._last)
        self._last, self._last_calendar = now, calendar
        dropped = max(now - self._due, slept)
        if dropped > MAX_BACKLOG:
            self._due = now
        else:
            dropped = 0.0
        self._due += self._period / self.speed
        return dropped

    def ticks(self, stopped: Callable[[], bool]) -> Iterator[float]:
        """Sleeps until each tick is due, and yields what `ticked` returns."""
        while not stopped():
            time.sleep(self.wait())
            yield self.ticked()

    def ticks_obeying(self, parent: ChildEnd[_Order, Any], obey: Callable[[_Order], None]) -> Iterator[float]:
        """Paces a child until its parent hangs up. Every waiting order comes first, since one may be a stop."""
        while parent.open:
            if (order := parent.receive(self.wait())) is not None:
                obey(order)
            elif parent.open and not self.wait():
                yield self.ticked()
