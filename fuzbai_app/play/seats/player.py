"""What it takes to sit at the table."""

from collections.abc import Sequence

from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import Observation
from fuzbai_app.core.table.table import FUZBAI, Table


class Player:
    """Sees the cameras and orders the drives, both in its own view. This one never moves."""

    failed = False  # whether it has stopped playing for good
    finished = False  # whether a routine has run its course
    ready = True  # whether it has loaded, and answered a first frame

    @property
    def thinking_for(self) -> float:
        """Seconds for which it has owed an answer. Only a player in another process can."""
        return 0.0

    def begin(self, seed: int, table: Table = FUZBAI) -> None:
        """A new game starts, with the rods upright in the middle. All chance must come from `seed`."""

    def coached(self, drill: str) -> None:
        """This game is a drill, and this player its trainee."""

    def served(self) -> None:
        """The ball was put into play."""

    def scored(self, score: tuple[int, int]) -> None:
        """The score changed. Its own goals come first."""

    def act(self, seen: Observation) -> Sequence[Command]:
        """Called once a tick."""
        return ()

    def close(self) -> None:
        """The seat is given up."""
