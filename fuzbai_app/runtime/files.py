"""Reading and writing files, so that a failure names its cause and never costs the file that was there."""

import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from fuzbai_app.runtime.claims import locked, remove
from fuzbai_app.runtime.errors import FuzbaiError

_SCRATCH_PATTERN = "." + "[0-9a-f]" * 12 + ".part"
# Windows' rules, from Microsoft's "Naming Files, Paths, and Namespaces" and its list of system error codes.
_FORBIDDEN_ON_WINDOWS = re.compile(r'^(CON|PRN|AUX|NUL|(COM|LPT)[1-9¹²³]) *(\.|$)|[<>:"|?*]|[^.][. ]$', re.IGNORECASE)
_WINDOWS_MAX_PATH = 260  # characters, with the closing zero
_ACCESS_DENIED, _SHARING_VIOLATION = 5, 32
_REPLACE_TRIES, _REPLACE_PAUSE = 20, 0.05  # s


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch file beside `path`, which takes its place if the block succeeds."""
    check_file_name(path)
    try:
        with scratch_beside(path) as scratch:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            if os.name == "posix":
                with suppress(OSError):  # a new file has no permissions to keep
                    shutil.copymode(path, scratch)
            move_into_place(scratch, path)
    except OSError as error:
        raise FuzbaiError(f"Cannot write {path}: {cause(error)}.") from error


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns the system's errors in the block into a message that names the file."""
    try:
        yield
    except OSError as error:
        raise FuzbaiError(f"Cannot read {path}: {cause(error)}.") from None


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """Yields an empty hidden file, and removes it afterwards. A lock tells other processes that it is in use."""
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_stale_scratch(path.parent.absolute())
    scratch = path.with_name(f".{secrets.token_hex(6)}.part")
    with locked(scratch.with_suffix(".lock")):
        try:
            scratch.touch()
            yield scratch
        finally:
            remove(scratch)


@cache  # once a run, or filling a folder would take quadratic time
def _remove_stale_scratch(folder: Path) -> None:
    """Removes what killed processes left behind."""
    for scratch in folder.glob(_SCRATCH_PATTERN):
        with suppress(FileExistsError), locked(scratch.with_suffix(".lock")) as nobody_writes:
            if nobody_writes:
                remove(scratch)


def move_into_place(scratch: Path, path: Path) -> None:
    """Windows replaces no file that is open, and virus scanners open every new one for a moment, so this retries."""
    for _ in range(_REPLACE_TRIES):
        try:
            scratch.replace(path)
            return
        except PermissionError as error:
            if not _is_in_use(error):
                raise
            time.sleep(_REPLACE_PAUSE)
    scratch.replace(path)


def _is_in_use(error: OSError) -> bool:
    return getattr(error, "winerror", None) in (_ACCESS_DENIED, _SHARING_VIOLATION)


def check_file_name(path: Path) -> None:
    """Refuses a name that Windows would take for a device or a hidden stream, or would change without a word."""
    for name in path.parts[1:] if path.anchor else path.parts:
        if sys.platform == "win32" and _FORBIDDEN_ON_WINDOWS.search(name):
            raise FuzbaiError(f"Windows doesn't allow a file or folder to be called {name}. Choose another name.")


def cause(error: OSError) -> str:
    """Returns the system's few words for an error, without a library's details."""
    if _is_in_use(error):
        return "it is open in another program, or protected"
    if sys.platform == "win32" and len(str(error.filename)) >= _WINDOWS_MAX_PATH:
        return f"Windows allows a path only {_WINDOWS_MAX_PATH - 1} characters"
    if getattr(error, "winerror", None):  # os.strerror doesn't know Windows' own codes, such as those of sockets
        return str(error.strerror).lower().rstrip(".")
    return os.strerror(error.errno).lower() if error.errno and error.errno > 0 else str(error)
