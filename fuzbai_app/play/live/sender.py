"""Sends commands to a table in the background, one request at a time and in order."""

import math
import threading
import time
from collections.abc import Iterable
from contextlib import closing

from fuzbai_app.core.table.commands import Command
from fuzbai_app.network.rest.client import TableClient
from fuzbai_app.runtime.crashes import unexpected
from fuzbai_app.runtime.errors import FuzbaiError

_TIMEOUT = 0.4  # s for each step of a request
STUCK = 0.5  # s that a command may take in all, from being queued to its answer
_HOLD_TRIES = 3


class Sender:
    """Lasts from one arming to the hold that ends it."""

    def __init__(self, address: str) -> None:
        self.unanswered = "There was no reply."  # why the hold failed, or nothing once it is answered
        self._address, self._fault = address, ""
        self._queued: dict[int, Command] = {}
        self._queued_at = self._sending_since = math.inf
        self._hold: list[Command] | None = None
        self._hold_overtook = False
        self._changed = threading.Condition()
        self._holding = threading.Thread(target=self._send_hold, daemon=True)
        self._sending = threading.Thread(target=self._send_queued, args=(TableClient(address, _TIMEOUT),), daemon=True)
        self._sending.start()

    @property
    def fault(self) -> str:
        """Says why commands don't reach the table. Once there is a reason, only the hold is sent."""
        with self._changed:
            if not self._fault and time.perf_counter() - min(self._queued_at, self._sending_since) > STUCK:
                self._fault = f"It was not answered within {STUCK:g} s."
            return self._fault

    def send(self, commands: Iterable[Command]) -> None:
        with self._changed:
            self._queued.update({command.drive: command for command in commands})
            self._queued_at = min(self._queued_at, time.perf_counter())
            self._changed.notify()

    def hold(self, commands: list[Command]) -> None:
        """Drop what is queued, and send these last."""
        with self._changed:
            self._hold = commands
            self._changed.notify()
        self._holding.start()

    def done(self, wait: float = 0.0) -> bool:
        """Returns whether the hold was answered or given up."""
        self._holding.join(wait)
        return not self._holding.is_alive()

    def _send_queued(self, client: TableClient) -> None:
        with closing(client):
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._hold or (self._queued and not self.fault))
                    if hold := self._hold:
                        break
                    commands, self._queued = list(self._queued.values()), {}
                    self._sending_since, self._queued_at = self._queued_at, math.inf
                fault = _sent(client, commands)
                with self._changed:
                    self._fault, self._sending_since = self.fault or fault, math.inf
            if self._hold_overtook:  # the command that was stuck may have arrived after it
                _sent(client, hold)

    def _send_hold(self) -> None:
        """Uses a connection of its own, since the other may be stuck where no timeout reaches."""
        self._sending.join(STUCK)
        self._hold_overtook = self._sending.is_alive()
        with closing(TableClient(self._address, _TIMEOUT)) as client:
            for _ in range(_HOLD_TRIES):
                self.unanswered = _sent(client, self._hold or [])
                if not self.unanswered:
                    return


def _sent(client: TableClient, commands: list[Command]) -> str:
    try:
        client.send(commands)
    except FuzbaiError as error:
        return str(error)
    except Exception as error:
        return unexpected(error)
    return ""
