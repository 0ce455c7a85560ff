"""The product's own error, raised or passed on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


class FuzbaiError(ValueError):
    """Something the user can put right. The message names the cause and is shown as it is."""


@dataclass(frozen=True)
class Problem:
    """Says what went wrong in another process or thread, in words for the user."""

    text: str
    fatal: bool = False  # the process can do no more


@contextmanager
def reporting(say: Callable[[str], object], lead: str = "") -> Iterator[None]:
    """A `FuzbaiError` ends the block, and its message goes to `say`, after the sentence `lead`."""
    try:
        yield
    except FuzbaiError as error:
        say(f"{lead} {error}" if lead else str(error))
