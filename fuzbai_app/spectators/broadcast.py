"""The page as a command or the window holds it. Nothing here waits for the page's process or for a viewer."""

import socket
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from fuzbai_app.network.rest.ports import listen
from fuzbai_app.present.scene import ShownTable
from fuzbai_app.runtime.errors import Problem
from fuzbai_app.runtime.pipes import ChildEnd, ParentEnd
from fuzbai_app.runtime.processes import SPAWN
from fuzbai_app.spectators import messages as m
from fuzbai_app.spectators.addresses import page_addresses

_DIED = "The spectators' page stopped unexpectedly. Play goes on."
_MIN_SEND_INTERVAL = 0.015  # s, so that every second tick is sent
_POLL_EVERY = 0.25  # s
_GRACE = 0.6  # s for the viewers to get the last news


def _run_page(listener: socket.socket, pipe: Any, parent: ChildEnd[None, int]) -> None:
    # Imported here so that whoever only names this function doesn't load the server.
    from fuzbai_app.spectators.server import serve_page

    serve_page(listener, ChildEnd(pipe), parent)


class Broadcast:
    def __init__(self, host: str, port: int, warn: Callable[[str], object]) -> None:
        self.host, self.viewers, self._warn = host, 0, warn
        with listen(host, port) as listener:
            self.port: int = listener.getsockname()[1]
            self.addresses = page_addresses(listener)
            ours, theirs = SPAWN.Pipe()
            with theirs:
                self.process: ParentEnd[None, int] = ParentEnd(partial(_run_page, listener, theirs), _DIED)
        self._feed: ChildEnd[None, m.News] = ChildEnd(ours)  # the end whose sending never blocks
        self._competition: m.ShownCompetition | None = None
        self._sent = self._polled = 0.0

    @property
    def address_line(self) -> str:
        return f"Spectators: {' or '.join(self.addresses)}"

    def close(self, grace: float = _GRACE) -> None:
        self._feed.close()
        self.process.close(grace)

    def show(self, tables: Sequence[ShownTable], competition: m.ShownCompetition | None = None) -> None:
        """Call it often, also when nothing moves, or the page says that it is stale."""
        now = time.perf_counter()
        if now - self._polled > _POLL_EVERY:
            self._polled = now
            self._poll()
        if not self.process.alive or self._feed.backed_up:
            return
        if competition != self._competition:
            self._feed.send(m.CompetitionChanged(competition))
        elif now - self._sent < _MIN_SEND_INTERVAL:
            return
        self._competition, self._sent = competition, now
        self._feed.send(list(tables))

    def _poll(self) -> None:
        for report in self.process.receive():
            if isinstance(report, Problem):
                self._warn(report.text)
            else:
                self.viewers = report
