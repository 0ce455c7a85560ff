"""A batch of games on a Dask cluster."""

import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fuzbai_app.play.matches.batch import GameResult, play_game
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.recording.recorder import copy_into_folder
from fuzbai_app.runtime.deadlines import wait_for
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause
from fuzbai_app.runtime.stopping import Stopped, uninterrupted

_WAIT = 10  # s for the scheduler, and again for a worker


def _play_on_worker(setup: Setup) -> tuple[GameResult, bytes]:
    """Returns the result, with its log's bare name, and the log. A worker's disk is not the user's."""
    if setup.record is None:
        return play_game(setup), b""
    with TemporaryDirectory(prefix="fuzbai-") as folder:
        result = play_game(replace(setup, record=Path(folder)))
        if result.log is None:
            return result, b""
        return replace(result, log=Path(result.log).name), Path(result.log).read_bytes()


def _deliver(folder: Path | None, result: GameResult, log: bytes) -> GameResult:
    if folder is None or result.log is None:
        return result
    try:
        with uninterrupted():
            return replace(result, log=str(copy_into_folder(folder, Path(result.log).stem, log)))
    except OSError as error:
        warning = f"A game was not recorded: cannot write to {folder}: {cause(error)}."
        return replace(result, log=None, warnings=[*result.warnings, warning])


def _has_workers(client: Any, timeout: float) -> bool:
    if client.nthreads():
        return True
    time.sleep(timeout)
    return False


def play_on_cluster(
    setups: Sequence[Setup], address: str, keep: Callable[[int, GameResult], None] | None = None
) -> Generator[GameResult, None, None]:
    """Works like `play_games`. Each worker needs FuzbAI, and any agent file at the same path."""
    try:
        import distributed
    except ImportError:
        raise FuzbaiError('A cluster needs Dask. In the project\'s folder, run: pip install ".[cluster]"') from None
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=_WAIT)
    except (OSError, ValueError) as error:
        raise FuzbaiError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not wait_for(partial(_has_workers, client), _WAIT):
            raise FuzbaiError(f"The Dask scheduler at {address} has no workers.")
        # A future that is let go frees its log on the worker.
        submitted = deque(enumerate(client.map(_play_on_worker, setups, pure=False)))
        try:
            while submitted:
                index, future = submitted[0]
                result = _deliver(setups[index].record, *future.result())
                submitted.popleft()
                yield result
        except (Stopped, GeneratorExit):
            for index, future in submitted:
                if keep and future.status == "finished":
                    keep(index, _deliver(setups[index].record, *future.result()))
            raise
        except (distributed.KilledWorker, distributed.CancelledError, ImportError) as error:
            raise FuzbaiError(f"The cluster lost a game: {error}") from None
