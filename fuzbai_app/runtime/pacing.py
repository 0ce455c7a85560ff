"""Keeping game time to the wall clock."""

from fuzbai_app.table.frames import TICK

MAX_BACKLOG = 0.25  # s


class Pacer:
    def __init__(self, now: float) -> None:
        self.speed = 1.0
        self._due = now

    def wait(self, now: float) -> float:
        """Seconds until the next tick."""
        return max(0.0, self._due - now)

    def ticked(self, now: float) -> float:
        """Count a tick. If it was too late to catch up, forget the backlog and return its length."""
        behind = now - self._due
        if behind > MAX_BACKLOG:
            self._due = now
        self._due += TICK / self.speed
        return behind if behind > MAX_BACKLOG else 0.0
