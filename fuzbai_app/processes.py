"""Child processes that never outlive their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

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


def parallel_map(work: Callable[[_Job], _Result], jobs: Sequence[_Job], workers: int) -> Iterator[_Result]:
    """`map`, over that many processes if it is more than one."""
    if not 1 <= workers <= MAX_JOBS:
        raise FuzbaiError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {workers}.")
    if min(workers, len(jobs)) <= 1:
        yield from map(work, jobs)
        return
    pool = ProcessPoolExecutor(min(workers, len(jobs)), SPAWN, initializer=follow_parent)
    try:
        yield from pool.map(work, jobs)
    except BrokenProcessPool:
        raise FuzbaiError("A worker process died. The machine may be out of memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)
