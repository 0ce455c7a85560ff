"""Child processes that never outlive their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Protocol, TypeVar

from fuzbai_app.errors import FuzbaiError

SPAWN = multiprocessing.get_context("spawn")
MAX_JOBS = 256

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def follow_parent(grace: float = 0.0) -> None:
    """In a child: leave Ctrl+C to the parent, and end at most `grace` seconds after it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()

    def wait() -> None:
        if parent is not None:
            parent.join()
            threading.Event().wait(grace)
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


class Mapper(Protocol):
    def __call__(self, work: Callable[[_Job], _Result], jobs: Sequence[_Job], /) -> Iterator[_Result]: ...


def check_jobs(count: int) -> None:
    if not 1 <= count <= MAX_JOBS:
        raise FuzbaiError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {count}.")


@contextmanager
def workers(count: int) -> Iterator[Mapper]:
    """Yields a `map` over that many processes, or the plain one for 1."""
    check_jobs(count)
    if count == 1:
        yield lambda work, jobs: map(work, jobs)
        return
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each worker is one core's worth already
    pool = ProcessPoolExecutor(count, SPAWN, initializer=follow_parent)
    try:
        yield lambda work, jobs: pool.map(work, jobs)
    except BrokenProcessPool:
        raise FuzbaiError("A worker process died. The machine may be out of memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def parallel_map(work: Callable[[_Job], _Result], jobs: Sequence[_Job], count: int) -> Iterator[_Result]:
    check_jobs(count)
    with workers(max(1, min(count, len(jobs)))) as mapper:
        yield from mapper(work, jobs)
