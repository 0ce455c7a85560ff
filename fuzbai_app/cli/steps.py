"""`fuzbai steps`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import progress, warn
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.shell import fuzbai_command
from fuzbai_app.runtime.stopping import stop_on_signal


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
