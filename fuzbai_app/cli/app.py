"""The list of commands, and how each one ends."""

import sys
from typing import Annotated

import typer

from fuzbai_app import __version__
from fuzbai_app.cli import calibrate, competition, doctor, drill, logs, play, record, serve, simulate
from fuzbai_app.crashes import log_crash
from fuzbai_app.errors import FuzbaiError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    play.play,
    simulate.simulate,
    drill.drill,
    drill.urdf,
    serve.serve,
    serve.starter,
    record.record,
    logs.review,
    logs.report,
    logs.export,
):
    app.command()(command)
app.command("import")(calibrate.import_track)
app.command()(calibrate.calibrate)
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
        play.play()


def run(arguments: list[str]) -> int:
    try:
        app(arguments, prog_name="fuzbai")
    except FuzbaiError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    except SystemExit as end:
        return int(end.code or 0)
    except Exception as error:
        log_crash(error)
        raise
    return 0
