"""A built-in or learned agent behind the lab's dictionaries, for use in any program."""

from pathlib import Path
from typing import Any

import numpy as np

from fuzbai_app.core.config.table_file import DEFAULT, load_table
from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.commands import StandingOrders
from fuzbai_app.core.table.frames import TICK, TIME_TOLERANCE, Floats, Observation
from fuzbai_app.core.table.table import Table
from fuzbai_app.network.wire.commands import write_commands
from fuzbai_app.network.wire.replies import camera_rows
from fuzbai_app.play.seats.player import Player
from fuzbai_app.play.seats.roster import is_file, make_agent
from fuzbai_app.runtime.errors import FuzbaiError

_SHORTEST_PERIOD, _LONGEST_PERIOD = 0.001, 0.1  # s


class LabAgent:
    """A player acts once a tick. Where calls come less often, it is shown the ticks between them too."""

    def __init__(self, player: Player, period: float) -> None:
        self._player, self._period, self._orders = player, period, StandingOrders()
        self._calls = self._ticks = 0
        self._last: Floats | None = None

    def reset(self) -> None:
        """Call this at each serve."""
        self._last = None
        self._player.served()

    def process_data(self, camera: dict[str, Any]) -> list[dict[str, Any]]:
        """Takes the reply to `/Camera/State` in the agent's own view, and returns each drive's present command."""
        if not (isinstance(camera, dict) and "camData" in camera):
            raise FuzbaiError("process_data needs the table's state: a dictionary with camData.")
        rows = camera_rows(camera)
        due = 1 + int((self._calls * self._period + TIME_TOLERANCE) / TICK) - self._ticks
        for step in range(1, due + 1):
            shown = rows if self._last is None or step == due else _between(self._last, rows, step / due)
            self._orders.add(self._player.act(Observation(self._ticks * TICK, shown)))
            self._ticks += 1
        self._calls, self._last = self._calls + 1, rows
        commands: list[dict[str, Any]] = write_commands(self._orders.latest.values())["commands"]
        return commands


def _between(before: Floats, after: Floats, share: float) -> Floats:
    change = np.nan_to_num(after - before)
    change[:, at.SEEN_ROD_ANGLE] = wrap_angle(change[:, at.SEEN_ROD_ANGLE])
    return after - (1 - share) * change


def load_agent(
    name: str | Path, seed: int = 0, table: Table | str | Path | None = None, period: float = 0.02
) -> LabAgent:
    """`name` is a built-in agent or a .npz file, and `period` is the seconds between two calls of `process_data`."""
    if not _SHORTEST_PERIOD <= period <= _LONGEST_PERIOD:
        raise FuzbaiError(f"period must be from {_SHORTEST_PERIOD} to {_LONGEST_PERIOD} s, not {period}.")
    if is_file(str(name)):
        raise FuzbaiError(f"{name} already speaks the lab's dictionaries. Import its PlayerAgent class instead.")
    played_on = table if isinstance(table, Table) else load_table(table or DEFAULT)
    if not played_on.has_rods:
        raise FuzbaiError(f"Nobody can play on {played_on.name}: its rods are unknown.")
    player = make_agent(str(name))
    player.begin(seed, played_on)
    return LabAgent(player, period)
