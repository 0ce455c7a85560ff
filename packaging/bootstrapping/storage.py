"""The folder that keeps what was downloaded, the lock on it, and the room that a step needs."""

from __future__ import annotations

import errno
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .console import MB, say
from .failures import SetupError

LOCK_RETRY_PERIOD = 0.2  # s

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        os.set_inheritable(descriptor, True)


def cache_folder() -> Path:
    """It is outside the project, so that a move leaves it whole and its paths stay short.

    Windows' AppData won't do: the Microsoft Store's Python writes to a private copy, which other programs can't see.
    """
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "fuzbai-setup"


def _try_lock(descriptor: int) -> bool:
    try:
        _lock(descriptor)
    except OSError as error:
        if error.errno not in (errno.EAGAIN, errno.EACCES):
            raise
        return False
    return True


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One setup runs at a time. The system lifts the lock however its holder ends."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("ab") as file:
        if not _try_lock(file.fileno()):
            say("FuzbAI is being set up in another window. Waiting for that to finish.")
            while not _try_lock(file.fileno()):
                time.sleep(LOCK_RETRY_PERIOD)
        yield


def require_space(folder: Path, size: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < size:
        raise SetupError(
            f"There is too little disk space: the setup needs {size // MB:,} MB in {folder}, "
            f"and {free // MB:,} MB are free."
        )


def remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
