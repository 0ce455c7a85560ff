"""`fuzbai review`, `report` and `export`."""

import json
import math
from pathlib import Path
from typing import Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import print_table, progress


def review(logs: Annotated[list[Path] | None, typer.Argument(metavar="LOG...", help="Match logs.")] = None) -> None:
    """Open the window on logs: one to replay, several to compare, or none for the library."""
    from fuzbai_app.errors import FuzbaiError
    from fuzbai_app.recording.library import describe
    from fuzbai_app.ui.app import open_window
    from fuzbai_app.ui.launch import Launch

    for path in logs or ():
        if fault := describe(path).fault:
            raise FuzbaiError(fault)
    open_window(Launch(review=tuple(logs or ())))


def report(
    logs: options.Logs,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A .html, .pdf, .png or .json file.")] = None,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Statistics and pictures of games."""
    from fuzbai_app.analysis import summary
    from fuzbai_app.analysis.findings import findings
    from fuzbai_app.ui.exports import REPORT_SUFFIXES, analyse, write_report

    if output:
        options.check_output(output, force, logs, REPORT_SUFFIXES)
    with progress("Reading") as show:
        analyses = analyse(logs, show)
    if output:
        with progress("Drawing") as show:
            write_report(analyses, output, show)
    if as_json:
        print(json.dumps([summary.as_json(analysis) for analysis in analyses]))
    elif output:
        print(f"Wrote {output}")
    else:
        for analysis in analyses:
            figures, names = analysis.figures(), analysis.log.header.names
            print(f"{analysis.log.path}\n{summary.game_line(figures)}\n")
            print_table(("", f"{names[0]} (red)", f"{names[1]} (blue)"), summary.team_rows(figures))
            print("", *(f"{names[finding.team]}: {finding.text}" for finding in findings(analysis)), "", sep="\n")
        if len(analyses) > 1:
            header, *rows = summary.player_totals(analyses)
            print_table(header, rows)


def export(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A match log.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .csv or .mp4 file.")],
    start: Annotated[
        float, typer.Option(help="Seconds into the log at which to begin.", show_default=False)
    ] = -math.inf,
    end: Annotated[float, typer.Option(help="Seconds into the log at which to stop.", show_default=False)] = math.inf,
    speed: Annotated[float, typer.Option(help="A video's speed, from 0.1 to 8.")] = 1.0,
    force: options.Force = False,
) -> None:
    """Write a log as the lab's CSV, or as video."""
    from fuzbai_app.ui.exports import EXPORT_SUFFIXES, export_log

    options.check_output(output, force, [log], EXPORT_SUFFIXES)
    with progress("Exporting") as show:
        export_log(log, output, (start, end), speed, show)
    print(f"Wrote {output}")
