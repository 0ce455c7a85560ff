"""The product's own error, raised or passed on."""

from dataclasses import dataclass


class FuzbaiError(ValueError):
    """Something the user can put right. The message names the cause and is shown as it is."""


@dataclass(frozen=True)
class Problem:
    """Says what went wrong in another process or thread, in words for the user."""

    text: str
    fatal: bool = False  # the process can do no more
