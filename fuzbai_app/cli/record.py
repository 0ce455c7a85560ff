"""`fuzbai record`, `fuzbai steps` and `fuzbai drive`, the commands for a live table."""

import math
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import progress, warn
from fuzbai_app.cli.watch import Watch, WatchHost, print_address, spectators_page
from fuzbai_app.network.rest.ports import LOOPBACK
from fuzbai_app.runtime.deadlines import awake_time
from fuzbai_app.runtime.errors import FuzbaiError, Problem
from fuzbai_app.runtime.pacing import Pacer
from fuzbai_app.runtime.shell import fuzbai_command
from fuzbai_app.runtime.stopping import stop_on_signal
from fuzbai_app.runtime.wording import counted

_FIRST_FRAME = 5.0  # s to wait for it
_UPDATE_EVERY = 0.02  # s
_Url = Annotated[str, typer.Argument(metavar="URL", help="A table's team port, such as http://127.0.0.1:23336.")]
_Cap = Annotated[float, typer.Option(metavar="PERCENT", help="The speed cap, from 5 to 100.")]
_Arm = Annotated[bool, typer.Option("--arm", help="Move the rods without asking first.")]


def record(
    url: _Url,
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

    _check_seconds(seconds)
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
    url: _Url,
    output: Annotated[Path, typer.Option("--output", "-o", help="The log, for calibrate.")],
    cap: _Cap = 20,
    arm: _Arm = False,
    force: options.Force = False,
) -> None:
    """Move a live table's four motor rods in steps and record it, to calibrate the drives. Ctrl+C stops the rods."""
    from fuzbai_app.play.live.headless import drive_table
    from fuzbai_app.play.live.rolling_recorder import RollingRecorder
    from fuzbai_app.play.matches.setup import Seat
    from fuzbai_app.play.seats.steps import STEPS

    options.check_output(output, force, [])
    _confirm_moving(url, cap, arm)
    recorder = partial(RollingRecorder, output, warn, to_file=True, overwrite=True)
    with stop_on_signal() as stop, progress("Rod steps") as show:
        ending = drive_table(url, Seat(STEPS), cap / 100, recorder, stop.is_set, _print_problem, show)
    for log in ending.logs:
        print(f"Wrote {log}")
    if ending.fault or not ending.finished:
        raise FuzbaiError(ending.fault or "Disarmed. It was stopped.")
    print("The rods hold still. Next:", fuzbai_command("calibrate", arguments=[output]))


def drive(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=f"{options.AGENTS}.")],
    url: _Url,
    arm: _Arm = False,
    cap: _Cap = 20,
    record: options.Record = None,
    seconds: Annotated[float | None, typer.Option(help="When to stop. Otherwise, at Ctrl+C.")] = None,
) -> None:
    """Seat an agent at a table that speaks the REST API. Ctrl+C stops the rods."""
    from fuzbai_app.play.live.headless import drive_table
    from fuzbai_app.play.live.rolling_recorder import RollingRecorder
    from fuzbai_app.play.matches.setup import Seat
    from fuzbai_app.play.seats.roster import checked

    _check_seconds(seconds)
    seat = Seat(checked(agent))
    _confirm_moving(url, cap, arm)
    print(f"{seat.title} drives {url} at up to {cap:g}% speed. Ctrl+C stops the rods.", flush=True)
    end = awake_time() + (seconds or math.inf)
    with stop_on_signal() as stop:
        ending = drive_table(
            url,
            seat,
            cap / 100,
            lambda: RollingRecorder(record, warn) if record else None,
            lambda: stop.is_set() or awake_time() > end,
            _print_problem,
            unattended=arm,
        )
    for log in ending.logs:
        print(f"Wrote {log}")
    if ending.fault:
        raise FuzbaiError(ending.fault)
    print("The rods hold still. The agent scored {} and conceded {}.".format(*ending.goals))


def _check_seconds(seconds: float | None) -> None:
    if seconds is not None and not seconds > 0:
        raise FuzbaiError(f"--seconds must be above 0, not {seconds:g}.")


def _confirm_moving(url: str, cap: float, arm: bool) -> None:
    if not 5 <= cap <= 100:
        raise FuzbaiError(f"--cap is a percentage from 5 to 100, not {cap:g}.")
    if not arm:
        if not sys.stdin.isatty():
            raise FuzbaiError("This moves the rods. With no terminal to ask on, it needs --arm.")
        typer.confirm(f"This moves the rods of {url}, at up to {cap:g}% speed. Are all hands clear?", abort=True)


def _print_problem(report: object) -> None:
    if isinstance(report, Problem):
        warn(report.text)
