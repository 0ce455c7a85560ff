"""The seat of an agent that plays over REST."""

from collections.abc import Iterable, Sequence

from fuzbai_app.core.table.commands import Command, StandingOrders
from fuzbai_app.core.table.frames import Observation
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.play.seats.player import Player


class Remote(Player):
    def __init__(self) -> None:
        self._orders = StandingOrders()

    def begin(self, seed: int, table: Table = FUZBAI) -> None:
        self._orders.repeat()  # a drive keeps its last target, from game to game too

    def order(self, commands: Iterable[Command]) -> None:
        self._orders.add(commands)

    def act(self, seen: Observation) -> Sequence[Command]:
        return self._orders.take()
