"""Keeping unexpected exceptions, so that they can be reported."""

import logging
import platform
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from fuzbai_app.runtime.folders import data_folder
from fuzbai_app.runtime.version import __version__

_MOST_BYTES = 1_000_000


def log_crash(error: BaseException) -> Path | None:
    """Returns the file, unless it can't be written."""
    path, about = data_folder() / "errors.log", f"FuzbAI {__version__}, Python {platform.python_version()}"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(path, maxBytes=_MOST_BYTES, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        handler.emit(logging.makeLogRecord({"msg": about, "exc_info": (type(error), error, error.__traceback__)}))
        handler.close()
        return path
    return None


def unexpected(error: Exception) -> str:
    """Logs the error, and returns the message to show."""
    path = log_crash(error)
    details = f" The details are in {path}." if path else ""
    return f"Something unexpected went wrong: {error!r}.{details}"
