"""Sharing a batch among the processor's cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.processes import MAX_JOBS, usable_cores

_LEAST_SHARE = 64  # tables; for fewer, waking a thread takes longer than the work


class Threads:
    def __init__(self, tables: int, threads: int | None) -> None:
        if threads is None:
            threads = max(1, min(usable_cores(), tables // _LEAST_SHARE))
        if not (isinstance(threads, int) and 1 <= threads <= MAX_JOBS):
            raise FuzbaiError(f"The number of threads must be from 1 to {MAX_JOBS}, not {threads!r}.")
        threads = min(threads, tables)
        self._shares = [slice(*ends) for ends in pairwise(tables * n // threads for n in range(threads + 1))]
        self._pool = ThreadPoolExecutor(max(1, threads - 1), "batch")
        self._closed = False

    def run(self, kernel: Callable[..., None], each: Sequence[Any], *common: Any) -> None:
        """Call a compiled loop with its share of the arrays in `each`, and then the common arguments."""
        if self._closed:
            raise FuzbaiError("This simulator is closed.")
        first, *others = ([*(array[share] for array in each), *common] for share in self._shares)
        begun = [self._pool.submit(kernel, *arguments) for arguments in others]
        try:
            kernel(*first)
        finally:
            for work in begun:
                work.result()

    def close(self) -> None:
        self._closed = True
        self._pool.shutdown()
