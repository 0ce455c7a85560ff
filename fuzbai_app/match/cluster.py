"""A batch of games on a Dask cluster."""

from collections.abc import Iterator, Sequence
from typing import Any

from fuzbai_app.errors import FuzbaiError
from fuzbai_app.match.batch import Result, play_game
from fuzbai_app.match.setup import Setup

_WAIT = 10  # s for the scheduler, and again for a worker


def play_on_cluster(setups: Sequence[Setup], address: str) -> Iterator[Result]:
    """Results in order. Each worker needs FuzbAI, and any agent file and folder at the same path."""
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
        try:
            client.wait_for_workers(1, timeout=_WAIT)
        except TimeoutError:
            raise FuzbaiError(f"The Dask scheduler at {address} has no workers.") from None
        try:
            for future in client.map(play_game, setups, pure=False):
                yield future.result()
        except (distributed.KilledWorker, distributed.CancelledError, ImportError) as error:
            raise FuzbaiError(f"The cluster lost a game: {error}") from None
