"""The list of commands, and how each one ends."""

import sys
from typing import Annotated

import typer

from fuzbai_app import __version__
from fuzbai_app.cli import (
    adapt,
    calibrate,
    camera,
    competition,
    doctor,
    drill,
    games,
    import_track,
    logs,
    options,
    play,
    progress,
    record,
    serve,
    simulate,
    train,
)
from fuzbai_app.runtime.crashes import log_crash
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.stopping import raise_if_stopped

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    play.play,
    simulate.simulate,
    drill.drill,
    train.train,
    drill.urdf,
    serve.serve,
    serve.starter,
    record.record,
    record.steps,
    record.drive,
    camera.camera,
    play.review,
    logs.report,
    progress.progress,
    logs.export,
    logs.reel,
):
    app.command()(command)
app.command("import")(import_track.import_track)
app.command()(games.games)
app.command()(calibrate.calibrate)
app.command()(adapt.adapt)
app.command()(doctor.doctor)
app.add_typer(competition.app, name="competition")


@app.callback(invoke_without_command=True)
def fuzbai(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version and exit.")] = False,
) -> None:
    """The digital twin of the FuzbAI robot table-football table. With no command, opens the window."""
    if version:
        print(f"fuzbai {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        play.play(context)


def run(arguments: list[str]) -> int:
    try:
        try:
            with options.claims:
                app(arguments, prog_name="fuzbai")
        finally:
            sys.stdout.flush()
    except SystemExit as end:
        return int(end.code or 0)
    except Exception as error:
        raise_if_stopped()  # a library may have turned the stop into an error of its own
        if not isinstance(error, FuzbaiError | MemoryError):
            log_crash(error)
            raise
        print("Error:", "There is not enough memory." if isinstance(error, MemoryError) else error, file=sys.stderr)
        return 2
    return 0
