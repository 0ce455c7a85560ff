"""The one clock that people see: playing time, which stands still from each stoppage to the next serve."""

from bisect import bisect_right
from collections.abc import Iterable

from fuzbai_app.core.table.events import STOPPAGES, Call, Event
from fuzbai_app.runtime.wording import clock_text


class PlayingClock:
    """Turns the time of a frame or a call into playing time, and back. Without any calls, the two are the same."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        # For each start and stop: its time, the playing time by then, and whether the clock runs from there.
        self._changes = [(0.0, 0.0, True)]
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        if event.call is Call.START:
            self._changes = [(event.time, 0.0, False)]
        elif event.call is Call.SERVE or event.call in STOPPAGES:
            self._changes.append((event.time, self.played(event.time), event.call is Call.SERVE))

    def played(self, time: float) -> float:
        since, played, runs = self._last_change(time, 0)
        return played + (time - since) * runs

    def time_of(self, played: float) -> float:
        """The last time at which the clock showed this."""
        since, played_by_then, runs = self._last_change(played, 1)
        return since + (played - played_by_then) * runs

    def text(self, time: float) -> str:
        return clock_text(self.played(time))

    def _last_change(self, value: float, column: int) -> tuple[float, float, bool]:
        return self._changes[max(0, bisect_right(self._changes, value, key=lambda change: change[column]) - 1)]
