"""Long work in a process of its own, which reports its progress and can be called off."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fuzbai_app.hosting.messages import Problem
from fuzbai_app.runtime.claims import claimed
from fuzbai_app.runtime.crashes import log_crash
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.pipes import ChildEnd

Progress = Callable[[float], None]
Work = Callable[[Progress], Any]  # a module's function, or a partial of one


@dataclass(frozen=True)
class Done:
    result: Any


JobReport = float | Done | Problem


class _CalledOff(BaseException):
    """Unwinds the work, so that it removes what it has half written."""


def write_alone(path: Path, work: Work, progress: Progress) -> Any:
    """Work that writes this file, refused while a command or another window writes it."""
    with claimed(path):
        return work(progress)


def run_job(post: ChildEnd[Work, JobReport]) -> None:
    def progress(done: float) -> None:
        post.receive(0.0)
        if not post.open:
            raise _CalledOff
        post.send(float(done), droppable=True)

    while post.open:
        try:
            if work := post.receive(1.0):
                post.send(Done(work(progress)))
        except _CalledOff:
            return
        except FuzbaiError as error:
            post.send(Problem(str(error)))
        except Exception as error:
            post.send(Problem(f"Something unexpected went wrong: {error!r}. The details are in {log_crash(error)}."))
