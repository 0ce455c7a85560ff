"""Locks between processes. The system releases a lock when its process ends, so a kill leaves none behind."""

import errno
import hashlib
import os
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from fuzbai_app.runtime.errors import FuzbaiError

_own_claims: set[str] = set()

if sys.platform == "win32":

    def _lock(lock_file: Path, held: ExitStack) -> None:
        remove(lock_file)  # Windows refuses this for as long as its holder has it open
        descriptor = os.open(lock_file, os.O_CREAT | os.O_EXCL)
        held.callback(remove, lock_file)
        held.callback(os.close, descriptor)

else:
    import fcntl

    def _lock(lock_file: Path, held: ExitStack) -> None:
        while True:
            descriptor = os.open(lock_file, os.O_CREAT | os.O_NOFOLLOW, 0o644)
            held.callback(os.close, descriptor)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise FileExistsError(errno.EEXIST, "locked", str(lock_file)) from None
            except OSError:
                remove(lock_file)
                raise
            if os.fstat(descriptor).st_nlink:  # or else its last holder has just removed it
                held.callback(remove, lock_file)
                return


def remove(path: Path) -> None:
    """Deletes a file, if it is there and can be deleted."""
    with suppress(OSError):
        path.unlink()


@contextmanager
def locked(lock_file: Path) -> Iterator[bool]:
    """Raises `FileExistsError` if the lock is taken. Yields False in a folder that supports no locks."""
    with ExitStack() as held:
        supported = True
        try:
            _lock(lock_file, held)
        except FileExistsError:
            raise
        except OSError:
            supported = False
        yield supported


def canonical_name(path: Path) -> str:
    """Returns the same text for every spelling of a path, whether or not its file exists yet."""
    name = os.path.realpath(path)
    ignores_case = sys.platform in ("win32", "darwin")
    return unicodedata.normalize("NFC", name).casefold() if ignores_case else name


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Reserves an output file for this process, or refuses if another process has reserved it."""
    key = hashlib.sha256(os.fsencode(canonical_name(path))).hexdigest()[:32]
    with ExitStack() as held:
        if key not in _own_claims:
            try:
                held.enter_context(locked(Path(tempfile.gettempdir()) / f"fuzbai-{key}.lock"))
            except FileExistsError:
                raise FuzbaiError(f"FuzbAI is already writing {path}. Wait for that, or name another file.") from None
            _own_claims.add(key)
            held.callback(_own_claims.remove, key)
        yield
