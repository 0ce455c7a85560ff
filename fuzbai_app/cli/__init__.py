"""The `fuzbai` command."""

import multiprocessing
import signal
import sys
from contextlib import suppress

from fuzbai_app.cli.terminal import guard_streams
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.stopping import Stopped, raise_on, stop_signals, stop_when_console_closes, uninterrupted
from fuzbai_app.runtime.streams import allow_more_open_files


def main() -> None:
    multiprocessing.freeze_support()
    guard_streams()
    try:
        with uninterrupted():
            raise_on(*stop_signals())
            stop_when_console_closes()
            allow_more_open_files()
            # Every child process imports this module, and needs none of the commands.
            from fuzbai_app.cli.app import run
        code = run(sys.argv[1:])
    except Stopped as stop:
        with suppress(FuzbaiError):  # the terminal may have been closed
            print("Stopped.", *getattr(stop, "__notes__", ()), file=sys.stderr)
        code = stop.exit_code
    for number in stop_signals():  # all is put away, and an exception now would be a traceback
        signal.signal(number, signal.SIG_DFL)
    sys.exit(code)
