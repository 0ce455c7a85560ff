"""One writer at a time for an output file. The system ends a claim with its process, so a kill leaves none behind."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from fuzbai_app.runtime.errors import FuzbaiError

_own: set[str] = set()

if sys.platform == "win32":

    def _lock(marker: Path, held: ExitStack) -> None:
        held.callback(os.close, os.open(marker, os.O_CREAT | os.O_EXCL | os.O_TEMPORARY))

else:
    import fcntl

    def _lock(marker: Path, held: ExitStack) -> None:
        while True:
            descriptor = os.open(marker, os.O_CREAT | os.O_NOFOLLOW, 0o644)
            held.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.fstat(descriptor).st_nlink:  # or else its last holder has just removed it
                held.callback(_remove, marker)
                return


def _remove(marker: Path) -> None:
    with suppress(OSError):
        marker.unlink()


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Refuses if another process has claimed the same file, under any spelling."""
    key = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()[:32]
    with ExitStack() as held:
        if key not in _own:
            try:
                _lock(Path(tempfile.gettempdir()) / f"fuzbai-{key}.lock", held)
            except (BlockingIOError, FileExistsError):
                raise FuzbaiError(f"FuzbAI is already writing {path}. Wait for that, or name another file.") from None
            except OSError:
                pass  # a temporary folder that takes no locks is no reason to write nothing
            _own.add(key)
            held.callback(_own.remove, key)
        yield
