"""Polls a table in the background, and keeps trying whatever goes wrong."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.network.rest.client import TableClient
from fuzbai_app.network.wire.replies import Reading, Score
from fuzbai_app.runtime.errors import FuzbaiError

TIMEOUT = 2.0  # s
_POLL = 0.003  # s; well under a frame's 10 ms, so that none is missed and each is timed closely
_REST = 0.005  # s after a new frame, in which no other is due
_RETRY, _SCORE_POLL = 0.2, 0.25  # s between tries after a failure, and between requests for the score
_OUTAGE = 3  # failures in a row, after which another table may answer


class PolledState(NamedTuple):
    clock: float  # perf_counter
    reading: Reading
    round_trip: float
    table: Table


class Feed:
    def __init__(self, address: str, warn: Callable[[str], None]) -> None:
        self._warn, self._table = warn, FUZBAI
        self.fault = ""  # why the last request failed
        self.score: Score | None = None
        self._arrivals: queue.SimpleQueue[PolledState] = queue.SimpleQueue()
        self._stop = threading.Event()
        for poll in (self._poll_state, self._poll_score):
            threading.Thread(target=poll, args=(TableClient(address, TIMEOUT),), daemon=True).start()

    def close(self) -> None:
        self._stop.set()

    def arrivals(self) -> Iterator[PolledState]:
        while not self._arrivals.empty():
            yield self._arrivals.get()

    def _poll_state(self, client: TableClient) -> None:
        failures, table_known = 0, False
        with closing(client):
            while not self._stop.is_set():
                asked, pause = time.perf_counter(), _POLL
                try:
                    if reading := client.state():
                        now, pause = time.perf_counter(), _REST
                        if not table_known:
                            self._read_table(client)
                            table_known = True
                        self._arrivals.put(PolledState(now, reading, now - asked, self._table))
                    self.fault, failures = "", 0
                except FuzbaiError as error:
                    self.fault, failures = str(error), failures + 1
                    if failures >= _OUTAGE:
                        table_known = False
                    pause = min(_RETRY, _POLL * failures**2)  # one bad reply shouldn't cost more frames
                # Event.wait would round up to 15.6 ms on Windows, and miss a third of the frames.
                time.sleep(max(0.0, pause - (time.perf_counter() - asked)))

    def _read_table(self, client: TableClient) -> None:
        try:
            self._table = client.table()
        except FuzbaiError as error:
            self._warn(f"The table's /geometry.json is of no use, so it is taken for {self._table.name}. {error}")

    def _poll_score(self, client: TableClient) -> None:
        with closing(client):
            while not self._stop.is_set():
                with suppress(FuzbaiError):  # the other thread tells of faults
                    self.score = client.score()
                time.sleep(_SCORE_POLL)
