"""`fuzbai import`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import progress


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


def import_track(
    trace: Annotated[Path, typer.Argument(metavar="TRACE", help="A CSV file.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="LOG", help="The log to write.")],
    columns: Annotated[str | None, _option("x,y,-", "Names for the columns; - skips one.")] = None,
    fps: Annotated[float | None, _option("N", "The frame rate, in place of a time column.")] = None,
    extent: Annotated[str | None, _option("WxH", "The field's size in the file's units.")] = None,
    origin: Annotated[str | None, _option("X,Y", "The field's corner with the least x and y, likewise.")] = None,
    table: options.TableName = None,
    field: Annotated[str | None, _option("WxH", "Or only the field's size in mm, without rods or ramps.")] = None,
    min_confidence: Annotated[float | None, _option("P", "A row with less has no ball. By default, 0.5.")] = None,
    units: Annotated[str | None, _option("m|cm|mm", "The unit of x and y.")] = None,
    time_unit: Annotated[str | None, _option("s|ms|us|ns", "The unit of a time that is a number.")] = None,
    angles: Annotated[str | None, _option("rad|deg|turns|64", "The unit of rod angles; 64 is the wire's.")] = None,
    dates: Annotated[str | None, _option("dmy|mdy", "The order of a date like 04/05/2026.")] = None,
    swap_xy: Annotated[bool, typer.Option("--swap-xy", help="The file's y runs from goal to goal.")] = False,
    flip_x: Annotated[bool, typer.Option("--flip-x", help="Red's goal is at the file's far end.")] = False,
    flip_y: Annotated[bool, typer.Option("--flip-y", help="The file's y runs up.")] = False,
    force: options.Force = False,
) -> None:
    """Turn a CSV track into a log."""
    from fuzbai_app.importing.csv.options import MIN_CONFIDENCE, Options, read_origin, read_size
    from fuzbai_app.importing.csv.trace import import_to

    options.check_output(output, force, [trace])
    names = tuple(columns.split(",")) if columns else None
    units, time_unit, angles, dates = (word and word.lower() for word in (units, time_unit, angles, dates))
    given = Options(
        names,
        fps,
        read_size(extent, "extent"),
        read_size(field, "field"),
        units,
        time_unit,
        angles,
        dates,
        swap_xy,
        flip_x,
        flip_y,
        read_origin(origin),
        MIN_CONFIDENCE if min_confidence is None else min_confidence,
        None if table is None else options.load_table(table),
    )
    with progress("Importing") as show:
        account = import_to(trace, given, output, show)
    print(*account.lines, f"Wrote {output}", sep="\n")
