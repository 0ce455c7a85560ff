"""One team's end of the API. The table and the server, each in its thread, meet here and never wait."""

import threading
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.commands import Command, StandingOrders
from fuzbai_app.core.table.frames import Observation
from fuzbai_app.core.table.table import Table
from fuzbai_app.runtime.deadlines import awake_time

_CONNECTED_FOR = 2.0  # s since the last request
_RATE_WINDOW = 1000  # requests from which the rate is worked out


@dataclass(frozen=True, slots=True)
class SeatView:
    """Holds all that one seat is told, in its own view."""

    seen: Observation
    encoders: list[tuple[float, float]]
    score: tuple[int, int]
    mode: PlayMode
    left: float
    opponent: str
    motors_ready: bool
    remote: bool  # if not, its port may only watch
    table: Table


@dataclass(frozen=True, slots=True)
class Traffic:
    address: str
    connected: bool = False
    rate: float = 0.0  # requests a second
    last_error: str = ""

    @property
    def summary(self) -> str:
        return f"{self.rate:.0f} requests/s" if self.connected else "not connected"


class TeamMailbox:
    def __init__(self, address: str = "") -> None:
        self.address = address
        self.view: SeatView | None = None  # None without a seat
        self.last_error = ""
        self._lock = threading.Lock()
        self._orders = StandingOrders()
        self._requests: deque[float] = deque(maxlen=_RATE_WINDOW)

    def count_request(self) -> None:
        with self._lock:
            self._requests.append(awake_time())

    def order(self, commands: Iterable[Command]) -> None:
        with self._lock:
            self._orders.add(commands)

    def reset_rotations(self) -> None:
        standing = (self._orders.latest.get(drive, Command(drive, 0.5, 0.0)) for drive in (1, 2, 3, 4))
        self.order([command._replace(angle=0.0, turn_speed=1.0) for command in standing])

    def take(self) -> list[Command]:
        """Returns each drive's latest command since the last call."""
        with self._lock:
            return self._orders.take()

    def traffic(self) -> Traffic:
        now = awake_time()
        with self._lock:
            recent = [moment for moment in self._requests if now - moment < _CONNECTED_FOR]
        span = now - recent[0] if len(recent) == _RATE_WINDOW else _CONNECTED_FOR
        return Traffic(self.address, bool(recent), len(recent) / span, self.last_error)
