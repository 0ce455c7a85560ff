"""The standard streams as C libraries and child processes see them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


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
