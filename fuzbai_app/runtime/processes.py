"""Child processes that never outlive their parent."""

import ctypes
import math
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from itertools import islice
from multiprocessing import connection, resource_tracker
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any, Protocol, TypeVar

from fuzbai_app.runtime.deadlines import awake_time, wait_for
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.stopping import HANG_UP, Stopped, raise_if_stopped, raise_on, uninterrupted
from fuzbai_app.runtime.streams import open_missing_streams

SPAWN = multiprocessing.get_context("spawn")
MAX_JOBS = 256
_MOST_ON_WINDOWS = 61  # a process pool refuses more there
_THIS_PROCESS, _IDLE_PRIORITY_CLASS = -1, 0x40  # of the Windows API
_MOST_SUBMITTED = 1024  # jobs handed to a pool at a time
_GRACE = 1.3  # s for a stopped worker to close its files

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def follow_parent(grace: float = 0.0) -> None:
    """Makes a child leave the terminal's signals to its parent, and end at most `grace` seconds after the parent."""
    for number in (signal.SIGINT, HANG_UP):
        signal.signal(number, signal.SIG_IGN)
    open_missing_streams()
    parent = multiprocessing.parent_process()

    def exit_after_parent() -> None:
        if parent is not None:
            parent.join()
            wait_for(threading.Event().wait, grace)
            os._exit(1)

    threading.Thread(target=exit_after_parent, daemon=True).start()


def end_process(process: BaseProcess, grace: float) -> None:
    """Gives it `grace` seconds to end by itself, and then kills it."""
    wait_for(partial(connection.wait, [process.sentinel]), grace)
    process.kill()
    process.join()


class Mapper(Protocol):
    def __call__(self, work: Callable[[_Job], _Result], jobs: Sequence[_Job], /) -> Iterator[_Result]: ...


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def use_idle_time_only() -> None:
    """From now on, this process runs only when others leave a core free."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(_THIS_PROCESS), _IDLE_PRIORITY_CLASS)
    else:
        os.nice(19)


def check_jobs(count: int) -> None:
    if not 1 <= count <= MAX_JOBS:
        raise FuzbaiError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {count}.")


@contextmanager
def starting_children() -> Iterator[None]:
    """Children started in the block don't hear the terminal's signals before they can `follow_parent`."""
    with uninterrupted():
        if sys.platform == "win32":
            yield
            return
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {HANG_UP})
        try:
            resource_tracker.ensure_running()  # now, because starting it unblocks Ctrl+C
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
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


def _start_worker(stop_pipe: Any) -> None:
    """The pool stops its workers by closing this pipe, since on Windows a signal would kill them outright."""
    follow_parent(_GRACE)

    def stop_when_closed() -> None:
        connection.wait([stop_pipe])
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=stop_when_closed, daemon=True).start()


def _work_until_stopped(work: Callable[[_Job], _Result], job: _Job) -> _Result:
    """Runs a job in a worker. A request to terminate unwinds the job, which closes its log and ends its agents."""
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
    deadline = awake_time() + _GRACE
    for process in processes:
        end_process(process, deadline - awake_time())


@contextmanager
def _pool(count: int) -> Iterator[ProcessPoolExecutor]:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each worker is one core's worth already
    if sys.platform == "win32":
        count = min(count, _MOST_ON_WINDOWS)
    theirs, stop_pipe = SPAWN.Pipe(duplex=False)
    with starting_children():  # its queues start Python's resource tracker
        pool = ProcessPoolExecutor(count, SPAWN, initializer=_start_worker, initargs=(theirs,))
    try:
        yield pool
    except BrokenProcessPool:
        raise FuzbaiError("A worker process died. The machine may be out of memory.") from None
    except BaseException:
        stop_pipe.close()
        _end_workers(pool)
        raise
    finally:
        pool.shutdown()
        stop_pipe.close()
        theirs.close()


def _in_order(
    pool: ProcessPoolExecutor,
    work: Callable[[_Job], _Result],
    jobs: Sequence[_Job],
    keep: Callable[[int, _Result], None] | None = None,
) -> Iterator[_Result]:
    waiting = enumerate(jobs)
    submitted: deque[tuple[int, Future[_Result]]] = deque()
    try:
        while True:
            for index, job in islice(waiting, _MOST_SUBMITTED - len(submitted)):
                with starting_children():
                    submitted.append((index, pool.submit(_work_until_stopped, work, job)))
            if not submitted:
                return
            # On Windows, Ctrl+C would not interrupt `result`.
            wait_for(lambda timeout: wait([submitted[0][1]], timeout).done, math.inf)
            result = submitted[0][1].result()
            submitted.popleft()
            yield result
    except (Stopped, GeneratorExit):
        for index, future in submitted:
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
    """Yields results in order. At a stop, `keep` gets the index and result of each job that finished early."""
    check_jobs(count)
    if min(count, len(jobs)) <= 1:
        yield from map(work, jobs)
        return
    with _pool(min(count, len(jobs))) as pool:
        yield from _in_order(pool, work, jobs, keep)
