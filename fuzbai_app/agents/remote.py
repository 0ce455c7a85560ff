"""The seat of an agent that plays over REST."""

from collections.abc import Iterable, Sequence

from fuzbai_app.agents.player import Player
from fuzbai_app.table.commands import Command
from fuzbai_app.table.frames import Observation


class Remote(Player):
    def __init__(self) -> None:
        self._last: dict[int, Command] = {}
        self._new: dict[int, Command] = {}

    def begin(self, seed: int) -> None:
        self._new = dict(self._last)  # a drive keeps its last target, from game to game too

    def order(self, commands: Iterable[Command]) -> None:
        for command in commands:
            self._last[command.drive] = self._new[command.drive] = command

    def act(self, seen: Observation) -> Sequence[Command]:
        commands, self._new = list(self._new.values()), {}
        return commands
