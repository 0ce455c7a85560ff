"""Child processes that never outlive their parent."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import islice
from multiprocessing import resource_tracker
from types import ModuleType
from typing import Protocol, TypeVar

from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.stopping import Stopped, raise_if_stopped, raise_on, uninterrupted

SPAWN = multiprocessing.get_context("spawn")
MAX_JOBS = 256
_MOST_ON_WINDOWS = 61  # a process pool refuses more there
_AHEAD = 1024  # jobs handed to a pool at a time
_GRACE = 1.3  # s for a stopped worker to put its things away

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


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_jobs(count: int) -> None:
    if not 1 <= count <= MAX_JOBS:
        raise FuzbaiError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {count}.")


@contextmanager
def starting_children() -> Iterator[None]:
    """Children started in the block don't hear Ctrl+C while they load, before they can `follow_parent`."""
    with uninterrupted():
        if sys.platform == "win32":
            yield
            return
        resource_tracker.ensure_running()  # or it would start with the first child, and let Ctrl+C through to it
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def without_main_script() -> Iterator[None]:
    """Children started in the block don't import the user's script again, so it needs no `__main__` guard."""
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


def _work_until_stopped(work: Callable[[_Job], _Result], job: _Job) -> _Result:
    """In a worker: a request to terminate unwinds the job, which closes its log and ends its agents."""
    try:
        raise_on(signal.SIGTERM)
        result = work(job)
        raise_if_stopped()
    except Stopped:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
    return result


def _end_workers(pool: ProcessPoolExecutor) -> None:
    processes = list(pool._processes.values())  # before Python 3.14 a pool has no public way to end them
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + _GRACE
    for process in processes:
        process.join(max(0.0, deadline - time.monotonic()))
        process.kill()


@contextmanager
def _pool(count: int) -> Iterator[ProcessPoolExecutor]:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each worker is one core's worth already
    if sys.platform == "win32":
        count = min(count, _MOST_ON_WINDOWS)
    pool = ProcessPoolExecutor(count, SPAWN, initializer=follow_parent)
    try:
        yield pool
    except BrokenProcessPool:
        raise FuzbaiError("A worker process died. The machine may be out of memory.") from None
    except BaseException:
        _end_workers(pool)
        raise
    finally:
        pool.shutdown()


def _in_order(
    pool: ProcessPoolExecutor,
    work: Callable[[_Job], _Result],
    jobs: Sequence[_Job],
    keep: Callable[[int, _Result], None] | None = None,
) -> Iterator[_Result]:
    waiting = enumerate(jobs)
    begun: deque[tuple[int, Future[_Result]]] = deque()
    try:
        while True:
            for index, job in islice(waiting, _AHEAD - len(begun)):
                with starting_children():
                    begun.append((index, pool.submit(_work_until_stopped, work, job)))
            if not begun:
                return
            result = begun[0][1].result()
            begun.popleft()
            yield result
    except (Stopped, GeneratorExit):
        for index, future in begun:
            if keep and future.done() and not future.exception():
                keep(index, future.result())
        raise


@contextmanager
def workers(count: int) -> Iterator[Mapper]:
    """Yields a `map` over that many processes, or the plain one for 1. An exception ends their work at once."""
    check_jobs(count)
    if count == 1:
        yield lambda work, jobs: map(work, jobs)
        return
    with _pool(count) as pool:
        yield lambda work, jobs: _in_order(pool, work, jobs)


def parallel_map(
    work: Callable[[_Job], _Result],
    jobs: Sequence[_Job],
    count: int,
    keep: Callable[[int, _Result], None] | None = None,
) -> Generator[_Result, None, None]:
    """Results in order. At a stop, `keep` gets the index and result of each job that finished ahead of its turn."""
    check_jobs(count)
    if min(count, len(jobs)) <= 1:
        yield from map(work, jobs)
        return
    with _pool(min(count, len(jobs))) as pool:
        yield from _in_order(pool, work, jobs, keep)
