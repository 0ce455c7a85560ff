"""Sends commands to a table in the background, one request at a time and in order."""

import threading
from collections.abc import Iterable
from contextlib import closing

from fuzbai_app.errors import FuzbaiError
from fuzbai_app.rest.client import TableClient
from fuzbai_app.table.commands import Command

_TIMEOUT = 0.4  # s
_HOLD_TRIES = 3


class Sender:
    """Lasts from one arming to the hold that ends it."""

    def __init__(self, address: str) -> None:
        self.fault = ""  # why a command failed
        self.unanswered = ""  # why the hold did, once `done`
        self._queued: dict[int, Command] = {}
        self._hold: list[Command] | None = None
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, args=(TableClient(address, _TIMEOUT),), daemon=True)
        self._thread.start()

    def send(self, commands: Iterable[Command]) -> None:
        with self._changed:
            self._queued.update({command.drive: command for command in commands})
            self._changed.notify()

    def hold(self, commands: list[Command]) -> None:
        """Drop what is queued, and send these last."""
        with self._changed:
            self._hold = commands
            self._changed.notify()

    def done(self, wait: float = 0.0) -> bool:
        self._thread.join(wait)
        return not self._thread.is_alive()

    def _run(self, client: TableClient) -> None:
        with closing(client):
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._hold or (self._queued and not self.fault))
                    if hold := self._hold:
                        break
                    commands, self._queued = list(self._queued.values()), {}
                self.fault = _sent(client, commands)
            for _ in range(_HOLD_TRIES):
                self.unanswered = _sent(client, hold)
                if not self.unanswered:
                    return


def _sent(client: TableClient, commands: list[Command]) -> str:
    try:
        client.send(commands)
    except FuzbaiError as error:
        return str(error)
    return ""
