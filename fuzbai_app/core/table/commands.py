"""What a player orders."""

from collections.abc import Iterable
from typing import NamedTuple, Self


class _Targets(NamedTuple):
    drive: int  # 1 to 4: goalkeeper, defence, midfield, attack
    position: float
    angle: float
    slide_speed: float = 1.0
    turn_speed: float = 1.0


class Command(_Targets):
    """Targets for one drive, in its team's own view. The speeds scale the drive's limits, 0 to 1."""

    __slots__ = ()

    def __new__(
        cls, drive: float, position: float, angle: float, slide_speed: float = 1.0, turn_speed: float = 1.0
    ) -> Self:
        # A row of an array has NumPy's floats throughout. A drive that doesn't exist is refused where it is used.
        number = int(drive) if drive in (1, 2, 3, 4) else drive
        return tuple.__new__(cls, (number, float(position), float(angle), float(slide_speed), float(turn_speed)))


class StandingOrders:
    """Each drive's latest command, so that partial lists merge and none is lost between ticks."""

    def __init__(self) -> None:
        self.latest: dict[int, Command] = {}
        self._new: dict[int, Command] = {}

    def add(self, commands: Iterable[Command]) -> None:
        for command in commands:
            self.latest[command.drive] = self._new[command.drive] = command

    def repeat(self) -> None:
        self._new = dict(self.latest)

    def take(self) -> list[Command]:
        """Those given since the last call."""
        new, self._new = self._new, {}
        return list(new.values())
