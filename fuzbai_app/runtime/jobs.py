"""Long work in a process of its own, which reports its progress and can be cancelled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fuzbai_app.runtime.crashes import unexpected
from fuzbai_app.runtime.errors import FuzbaiError, Problem
from fuzbai_app.runtime.pipes import ChildEnd, ParentEnd

Progress = Callable[[float], None]
Work = Callable[[Progress], Any]  # a module's function, or a partial of one

_DIED = "The work stopped unexpectedly. The machine may be out of memory."


@dataclass(frozen=True)
class Done:
    result: Any


_Report = float | str | Done | Problem
_parents: "list[ChildEnd[Work, _Report]]" = []  # one in a job's process, and none elsewhere


def report_detour(text: str) -> None:
    """Says what slow work, such as compiling, the job is waiting for. An empty text says that the wait is over."""
    for parent in _parents:
        parent.send(text, droppable=bool(text))


class _Cancelled(BaseException):
    """Unwinds the work, so that it removes what it has half written."""


def _work_on(parent: ChildEnd[Work, _Report]) -> None:
    def progress(done: float) -> None:
        parent.receive(0.0)
        if not parent.open:
            raise _Cancelled
        parent.send(float(done), droppable=True)

    _parents.append(parent)
    while parent.open:
        try:
            if work := parent.receive(1.0):
                parent.send(Done(work(progress)))
        except _Cancelled:
            return
        except FuzbaiError as error:
            parent.send(Problem(str(error)))
        except Exception as error:
            parent.send(Problem(unexpected(error)))


class JobRunner:
    """Runs one job at a time. Its process starts with the first job, and serves the next ones until `close`."""

    def __init__(self, died: str = _DIED) -> None:
        self.busy = False
        self.progress: float | None = None  # from 0 to 1, once the job has reported any
        self.detour = ""  # what the job is waiting for, if that is something else than its own work
        self._died = died
        self._process: ParentEnd[Work, _Report] | None = None

    def start(self, work: Work) -> None:
        assert not self.busy
        if self._process is None:
            self._process = ParentEnd(_work_on, self._died)
        self._process.send_patiently(work)
        self.busy, self.progress, self.detour = True, None, ""

    def poll(self, wait: float = 0.0) -> Done | Problem | None:
        """Returns how the job ended, or None while it runs."""
        if self._process is None or not self.busy:
            return None
        ending = None
        for report in self._process.receive(wait):
            if isinstance(report, float):
                self.progress = report
            elif isinstance(report, str):
                self.detour = report
            elif ending is None:
                ending, self.busy, self.detour = report, False, ""
        if not self._process.alive:
            self.close(grace=0.0)
        return ending

    def close(self, grace: float = 3.0) -> None:
        """Cancels a job that is running. It has `grace` seconds to remove what it has half written."""
        process, self._process, self.busy = self._process, None, False
        if process:
            process.close(grace)
