"""A child process and the two ends of its pipe. Orders go to the child, and reports come back."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from fuzbai_app.runtime.crashes import unexpected
from fuzbai_app.runtime.deadlines import wait_for
from fuzbai_app.runtime.errors import FuzbaiError, Problem
from fuzbai_app.runtime.processes import SPAWN, end_process, follow_parent, starting_children

_Order = TypeVar("_Order")
_Report = TypeVar("_Report")
_Kind = TypeVar("_Kind")
_BACKLOG = 20  # reports waiting, above which those that may be missed are dropped
_GRACE = 5.0  # s for a child to close its files
_SHORT_WAIT, _SLEEP = 0.05, 0.002  # s


def _readable(pipe: Any, timeout: float | None) -> bool:
    """A pipe's own wait rounds up to 15.6 ms on Windows, so short ones, which pace a loop, are slept instead."""
    if timeout is None:
        return bool(pipe.poll(None))
    if timeout > _SHORT_WAIT:
        return bool(wait_for(pipe.poll, timeout))
    deadline = time.perf_counter() + timeout
    while not pipe.poll(0.0):
        left = deadline - time.perf_counter()
        if left <= 0:
            return False
        time.sleep(min(left, _SLEEP))
    return True


class ChildEnd(Generic[_Order, _Report]):
    """This is the child's end. Sending never blocks, so a frozen window can't hold the child up."""

    def __init__(self, pipe: Any) -> None:
        self._pipe = pipe
        self._outbox: queue.SimpleQueue[_Report | None] = queue.SimpleQueue()
        self.open = True
        threading.Thread(target=self._deliver, daemon=True).start()

    @property
    def backed_up(self) -> bool:
        return self._outbox.qsize() >= _BACKLOG

    def send(self, report: _Report, *, droppable: bool = False) -> None:
        if not (droppable and self.backed_up):
            self._outbox.put(report)

    def receive(self, timeout: float | None) -> _Order | None:
        """Returns the next order, if one comes in time. `open` turns false when the parent hangs up."""
        try:
            order: _Order | None = self._pipe.recv() if _readable(self._pipe, timeout) else None
        except (EOFError, OSError):
            self.open = False
            return None
        return order

    def close(self) -> None:
        """Closes the pipe once the waiting reports have been sent."""
        self._outbox.put(None)

    def first(self, kind: type[_Kind]) -> _Kind | None:
        """Wait for an order of this kind, and pass over others."""
        while self.open:
            if isinstance(order := self.receive(1.0), kind):
                return order
        return None

    def _deliver(self) -> None:
        while (report := self._outbox.get()) is not None:
            with suppress(OSError):  # `receive` notices that the other end has gone
                self._pipe.send(report)
        self._pipe.close()


@dataclass(frozen=True)
class _Crashed:
    text: str


def _child(main: Callable[[ChildEnd[Any, Any]], None], pipe: Any) -> None:
    follow_parent(_GRACE)
    parent: ChildEnd[Any, Any] = ChildEnd(pipe)
    try:
        main(parent)
        return
    except FuzbaiError as error:
        parent.send(Problem(str(error), fatal=True))
    except Exception as error:
        parent.send(_Crashed(unexpected(error)))
    while parent.open:  # until the parent has read it
        parent.receive(1.0)


class ParentEnd(Generic[_Order, _Report]):
    """This is the parent's end. Starts `main` in a new process.

    However the child fails, its last report is one fatal `Problem`: the `FuzbaiError` that it raised, or else `died`.
    """

    def __init__(self, main: Callable[[ChildEnd[_Order, _Report]], None], died: str) -> None:
        self._pipe, theirs = SPAWN.Pipe()
        self._process = SPAWN.Process(target=_child, args=(main, theirs))
        with theirs, starting_children():
            self._process.start()
        self._died = died
        self._sender: threading.Thread | None = None
        self.alive = True

    @property
    def pid(self) -> int | None:
        return self._process.pid

    def send(self, order: _Order) -> None:
        with suppress(OSError):  # `receive` notices a death
            self._pipe.send(order)

    def send_patiently(self, order: _Order) -> None:
        """Sends one large order from a thread, since it would block until the child has started."""
        self._sender = threading.Thread(target=self.send, args=(order,), daemon=True)
        self._sender.start()

    def receive(self, timeout: float = 0.0) -> list[_Report | Problem]:
        """Returns all reports that are waiting, or else the first that comes in time."""
        reports: list[_Report | Problem] = []
        while self.alive and (report := self._next(0.0 if reports else timeout)) is not None:
            reports.append(report)
            if isinstance(report, Problem) and report.fatal:
                self.hang_up()
        return reports

    def _next(self, timeout: float) -> _Report | Problem | None:
        try:
            report: _Report | _Crashed | None = self._pipe.recv() if _readable(self._pipe, timeout) else None
        except (EOFError, OSError):
            return Problem(self._died, fatal=True)
        if isinstance(report, _Crashed):
            return Problem(f"{self._died} {report.text}", fatal=True)
        return report

    def hang_up(self) -> None:
        """Tell the child to end, without waiting for it."""
        self.alive = False
        if self._sender:
            self._sender.join(0.05)
            if self._sender.is_alive():  # the child hasn't read its order, so it has no files to close
                self._process.kill()
                self._sender.join()
        self._pipe.close()

    def close(self, grace: float = _GRACE) -> None:
        self.hang_up()
        end_process(self._process, grace)
