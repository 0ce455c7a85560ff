"""`fuzbai record` and `fuzbai steps`, the commands for a live table."""

import math
import sys
from pathlib import Path
from typing import Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import progress, warn
from fuzbai_app.cli.watch import Watch, WatchHost, print_address, spectators_page
from fuzbai_app.network.rest.ports import LOOPBACK
from fuzbai_app.runtime.deadlines import awake_time
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.pacing import Pacer
from fuzbai_app.runtime.shell import fuzbai_command
from fuzbai_app.runtime.stopping import stop_on_signal
from fuzbai_app.runtime.wording import counted

_FIRST_FRAME = 5.0  # s to wait for it
_UPDATE_EVERY = 0.02  # s


def record(
    url: Annotated[str, typer.Argument(metavar="URL", help="A table's team port, such as http://127.0.0.1:23336.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The log. Later hours go to LOG-2, LOG-3 and so on.")],
    seconds: Annotated[float | None, typer.Option(help="When to stop. Otherwise, at Ctrl+C.")] = None,
    force: options.Force = False,
    watch: Watch = None,
    watch_host: WatchHost = LOOPBACK,
) -> None:
    """Record a live table. It only reads, and reconnects by itself."""
    from fuzbai_app.play.live.monitor import TableMonitor
    from fuzbai_app.play.live.rolling_recorder import RollingRecorder
    from fuzbai_app.spectators.sources import monitored_view

    if seconds is not None and not seconds > 0:
        raise FuzbaiError(f"--seconds must be above 0, not {seconds:g}.")
    options.check_output(output, force, [])
    with (
        stop_on_signal() as stop,
        spectators_page(watch_host, watch) as page,
        progress("Recording") as show,
        TableMonitor(url, warn) as monitor,
    ):
        print_address(page)
        recorder = RollingRecorder(output, warn, to_file=True, overwrite=force)
        monitor.record(recorder)
        began, fault = awake_time(), ""
        for _ in Pacer(_UPDATE_EVERY).ticks(stop.is_set):
            monitor.update()
            if page:
                page.show([monitored_view(monitor)])
            if recorder.failed or monitor.elapsed >= (seconds or math.inf):
                break
            if monitor.seen is None:
                if awake_time() - began > _FIRST_FRAME:
                    break
            elif monitor.feed.fault != fault:
                fault = monitor.feed.fault
                if fault:
                    warn(f"{fault} Trying again.")
            show(monitor.elapsed / (seconds or math.inf))
        monitor.update()
        if monitor.seen is None:
            raise FuzbaiError(f"Nothing was recorded. {monitor.feed.fault or 'The table sent no frame.'}")
    for path in recorder.paths:
        print(f"Wrote {path}")
    if recorder.failed:
        raise FuzbaiError(f"Could not record to {output}.")
    print(f"{monitor.frames} frames in {monitor.steady_time:.1f} s, with {counted(monitor.gaps, 'gap')}.")


def steps(
    url: Annotated[str, typer.Argument(metavar="URL", help="A table's team port, such as http://127.0.0.1:23336.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The log, for calibrate.")],
    cap: Annotated[float, typer.Option(metavar="PERCENT", help="The speed cap, from 5 to 100.")] = 20,
    arm: Annotated[bool, typer.Option("--arm", help="Move the rods without asking first.")] = False,
    force: options.Force = False,
) -> None:
    """Move a live table's four motor rods in steps and record it, to calibrate the drives. Ctrl+C stops the rods."""
    from fuzbai_app.play.live.rod_steps import run_rod_steps

    if not 5 <= cap <= 100:
        raise FuzbaiError(f"--cap is a percentage from 5 to 100, not {cap:g}.")
    options.check_output(output, force, [])
    if not arm:
        if not sys.stdin.isatty():
            raise FuzbaiError("This moves the rods. With no terminal to ask on, it needs --arm.")
        typer.confirm(f"This moves the rods of {url}, at up to {cap:g}% speed. Are all hands clear?", abort=True)
    with stop_on_signal() as stop, progress("Rod steps") as show:
        ending = run_rod_steps(url, output, cap / 100, stop.is_set, show, warn)
    if ending.log:
        print(f"Wrote {ending.log}")
    if ending.fault:
        raise FuzbaiError(ending.fault)
    print("The rods hold still. Next:", fuzbai_command("calibrate", arguments=[output]))
