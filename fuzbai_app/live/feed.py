"""Polls a table in the background, and keeps trying whatever goes wrong."""

import queue
import threading
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from fuzbai_app.rest.client import TableClient
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.wire.replies import Reading, Score

TIMEOUT = 2.0  # s
_POLL = 0.003  # s; well under a frame's 10 ms, so that none is missed and each is timed closely
_REST = 0.005  # s after a new frame, in which no other is due
_RETRY, _SCORE_POLL = 0.2, 0.25


class Arrival(NamedTuple):
    clock: float  # perf_counter
    reading: Reading
    round_trip: float


class Feed:
    def __init__(self, address: str) -> None:
        self.fault = ""  # why the last request failed
        self.score: Score | None = None
        self._arrivals: queue.SimpleQueue[Arrival] = queue.SimpleQueue()
        self._stop = threading.Event()
        for poll in (self._poll_state, self._poll_score):
            threading.Thread(target=poll, args=(TableClient(address, TIMEOUT),), daemon=True).start()

    def close(self) -> None:
        self._stop.set()

    def arrivals(self) -> Iterator[Arrival]:
        while not self._arrivals.empty():
            yield self._arrivals.get()

    def _poll_state(self, client: TableClient) -> None:
        failures = 0
        with closing(client):
            while not self._stop.is_set():
                asked, pause = time.perf_counter(), _POLL
                try:
                    if reading := client.state():
                        now, pause = time.perf_counter(), _REST
                        self._arrivals.put(Arrival(now, reading, now - asked))
                    self.fault, failures = "", 0
                except FuzbaiError as error:
                    self.fault, failures = str(error), failures + 1
                    pause = min(_RETRY, _POLL * failures**2)  # one bad reply shouldn't cost more frames
                # Event.wait would round up to 15.6 ms on Windows, and miss a third of the frames.
                time.sleep(max(0.0, pause - (time.perf_counter() - asked)))

    def _poll_score(self, client: TableClient) -> None:
        with closing(client):
            while not self._stop.is_set():
                with suppress(FuzbaiError):  # the other thread tells of trouble
                    self.score = client.score()
                time.sleep(_SCORE_POLL)
