"""Standard output and error, made safe for whatever a name or a file holds."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause
from fuzbai_app.runtime.names import CONTROL
from fuzbai_app.runtime.streams import discard_output, open_missing_streams


def printable(text: str) -> str:
    """Escapes control characters other than tab and newline, as in `\\x1b`."""
    return CONTROL.sub(lambda found: found[0] if found[0] in "\t\n" else ascii(found[0])[1:-1], text)


def one_line(text: object) -> str:
    """Escapes tabs and newlines too, so that a user's text can't pass for a further line or column."""
    return printable(str(text)).replace("\n", r"\n").replace("\t", r"\t")


class _GuardedStream:
    def __init__(self, stream: Any) -> None:
        self.stream: TextIO = stream
        stream.reconfigure(errors="backslashreplace")  # a redirected stream on Windows can't encode most letters

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def write(self, text: str) -> int:
        with _explaining_errors(self.stream):
            self.stream.write(printable(text))
        return len(text)

    def flush(self) -> None:
        with _explaining_errors(self.stream):
            self.stream.flush()


@contextmanager
def _explaining_errors(stream: TextIO) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        discard_output(stream.fileno())  # or what is buffered fails again as Python exits
        if error.errno in (errno.EPIPE, errno.EINVAL):  # as after `| head`, for which Windows gives the second
            raise SystemExit(1) from None
        raise FuzbaiError(f"Cannot write the output: {cause(error)}.") from None


def guard_streams() -> None:
    """From now on no control character is printed, and a failure to print is a `FuzbaiError`."""
    open_missing_streams()
    sys.stdout, sys.stderr = _GuardedStream(sys.stdout), _GuardedStream(sys.stderr)


def unguarded(stream: TextIO) -> TextIO:
    """For a progress bar, which is drawn with control characters."""
    return stream.stream if isinstance(stream, _GuardedStream) else stream
