"""Faults of our own, in a process that has to carry on."""

from fuzbai_app.runtime.crashes import log_crash


def unexpected(error: Exception) -> str:
    """Logs it, and gives the words to show."""
    path = log_crash(error)
    details = f" The details are in {path}." if path else ""
    return f"Something unexpected went wrong: {error!r}.{details}"
