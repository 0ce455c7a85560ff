"""File descriptors, and the standard streams as C libraries and child processes see them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_OPEN_FILES = 1024  # as on Linux


def allow_more_open_files() -> None:
    """macOS starts a program with a limit of 256, which a room of spectators would exceed."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < _OPEN_FILES:
            with suppress(ValueError, OSError):  # the hard limit is lower
                resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES, hard))


def discard_output(descriptor: int) -> None:
    """From now on, what is written to this file descriptor goes nowhere."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    if nowhere == descriptor:  # it was closed
        os.set_inheritable(descriptor, True)
    else:
        os.dup2(nowhere, descriptor)
        os.close(nowhere)


def open_missing_streams() -> None:
    """A program that was started without a console, as by Windows' pythonw.exe, has no standard streams."""
    for descriptor in (0, 1, 2):
        try:
            os.fstat(descriptor)
        except OSError:
            discard_output(descriptor)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115


@contextmanager
def muted_stderr() -> Iterator[None]:
    """Hides what a C library prints on standard error."""
    open_missing_streams()
    saved = os.dup(2)
    try:
        discard_output(2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
