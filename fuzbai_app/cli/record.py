"""`fuzbai record`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.interrupts import stop_on_signal
from fuzbai_app.cli.output import progress, warn
from fuzbai_app.runtime.errors import FuzbaiError

_FIRST_FRAME = 5.0  # s to wait for it


def record(
    url: Annotated[str, typer.Argument(metavar="URL", help="A table's team port, such as http://127.0.0.1:23336.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The log. Later hours go to LOG-2, LOG-3 and so on.")],
    seconds: Annotated[float | None, typer.Option(help="When to stop. Otherwise, at Ctrl+C.")] = None,
    force: options.Force = False,
) -> None:
    """Record a live table. It only reads, and reconnects by itself."""
    from fuzbai_app.live.monitor import TableMonitor
    from fuzbai_app.live.rolling_recorder import RollingRecorder

    if seconds is not None and not seconds > 0:
        raise FuzbaiError(f"--seconds must be above 0, not {seconds:g}.")
    options.check_output(output, force, [])
    with stop_on_signal() as stop, progress("Recording") as show, TableMonitor(url) as watch:
        watch.record(tape := RollingRecorder(output, warn, to_file=True, overwrite=force))
        began, fault = time.perf_counter(), ""
        while not stop.is_set() and not tape.failed and (seconds is None or watch.elapsed < seconds):
            time.sleep(0.02)
            watch.update()
            if watch.seen is None and time.perf_counter() - began > _FIRST_FRAME:
                break
            if watch.seen is not None and watch.feed.fault != fault and (fault := watch.feed.fault):
                warn(f"{fault} Trying again.")
            show(watch.elapsed / (seconds or float("inf")))
        watch.update()
        if watch.seen is None:
            raise FuzbaiError(f"Nothing was recorded. {watch.feed.fault or 'The table sent no frame.'}")
    for path in tape.paths:
        print(f"Wrote {path}")
    if tape.failed:
        raise FuzbaiError(f"Could not record to {output}.")
    print(f"{watch.frames} frames in {watch.steady_time:.1f} s, with {watch.gaps} gap{'s' * (watch.gaps != 1)}.")
