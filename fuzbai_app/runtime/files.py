"""Writing a file so that a failure never costs the one that was there."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fuzbai_app.runtime.errors import FuzbaiError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place if the block succeeds."""
    scratch = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        with suppress(OSError):  # a new file has none to keep
            shutil.copymode(path, scratch)
        scratch.replace(path)
    except OSError as error:
        raise FuzbaiError(f"Cannot write {path}: {cause(error)}.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def cause(error: OSError) -> str:
    """The system's few words for an error, without a library's details."""
    return os.strerror(error.errno).lower() if error.errno and error.errno > 0 else str(error)
