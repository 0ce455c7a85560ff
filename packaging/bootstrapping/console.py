"""Messages and progress. They go to standard error, since standard output belongs to `--json`."""

from __future__ import annotations

import shutil
import sys
import threading
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Self

MB = 1_000_000  # bytes
REDRAW_PERIOD = 0.2  # s, in a terminal
REPORT_PERIOD = 5.0  # s, in a file or a pipe, where each report is a new line


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class Progress:
    """Shows `text` and the time so far, for as long as the `with` block runs."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._in_terminal = sys.stderr.isatty()
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self._report, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        self._thread.join()
        if self._in_terminal:
            self._redraw("")

    def announce(self, line: str) -> None:
        """Prints a line that stays."""
        if self._in_terminal:
            self._redraw("")
        say(line)

    def _report(self) -> None:
        start = time.monotonic()
        while not self._finished.wait(REDRAW_PERIOD if self._in_terminal else REPORT_PERIOD):
            line = f"  {self.text} ({time.monotonic() - start:.0f} s)"
            if self._in_terminal:
                self._redraw(line)
            else:
                say(line)

    @staticmethod
    def _redraw(line: str) -> None:
        # Spaces erase the last line, because Windows' older console knows no escape codes.
        width = shutil.get_terminal_size().columns - 1
        print(line[:width].ljust(width), end="\r", file=sys.stderr, flush=True)
