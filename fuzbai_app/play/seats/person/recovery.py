"""The cost of a kick at nothing."""

from fuzbai_app.core.table.commands import Command

_UP = -1.45  # rad; a ball passes under
_COMING_DOWN = 14  # ticks
_GENTLY = 0.11  # share of the turning speed, so that a ball in the way is not shot homeward


class Recovery:
    """One rod's feet, up in front until they are back. It goes on if the hand leaves the rod."""

    def __init__(self) -> None:
        self._left, self._ticks = 0, 1

    @property
    def share_left(self) -> float:
        return self._left / self._ticks

    def begin(self, ticks: int) -> None:
        self._left = self._ticks = ticks

    def limit(self, command: Command) -> Command:
        """Called once a tick."""
        if not self._left:
            return command
        self._left -= 1
        if self._left > _COMING_DOWN:
            return command._replace(angle=_UP, turn_speed=1.0)
        return command._replace(angle=0.0, turn_speed=_GENTLY)
