"""`fuzbai import`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import progress
from fuzbai_app.runtime.errors import FuzbaiError

if TYPE_CHECKING:
    from fuzbai_app.core.table.table import Table

_CORNERS = (
    "The floor's, if they aren't found, in pixels in frame 0 or the first --ball's: clockwise from red's goal line, a "
    "long side first."
)
_BALL = "The ball's pixel in a frame, counted from 0, if it isn't found. Repeat it where the track went wrong."


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


def _for_video(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="For a video")


def import_track(
    trace: Annotated[Path, typer.Argument(metavar="TRACE|VIDEO", help="A CSV file, or a video of a table.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="LOG", help="The log to write.")],
    columns: Annotated[str | None, _option("x,y,-", "Names for the columns; - skips one.")] = None,
    fps: Annotated[float | None, _option("N", "The frame rate, in place of the file's own clock.")] = None,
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
    red: Annotated[str, _option("NAME[+NAME]", "Who played red. In doubles the defender comes first.")] = "red",
    blue: Annotated[str, _option("NAME[+NAME]", "Who played blue, likewise.")] = "blue",
    corners: Annotated[str | None, _for_video("x1,y1,…,x4,y4", _CORNERS)] = None,
    ball: Annotated[list[str] | None, _for_video("x,y@FRAME", _BALL)] = None,
    goal: Annotated[list[str] | None, _for_video("red|blue|none@FRAME", "Who scored there. May be repeated.")] = None,
    force: options.Force = False,
) -> None:
    """Turn a CSV track or a video into a log."""
    from fuzbai_app.importing.kinds import is_video
    from fuzbai_app.recording.players import read_sides

    sides = read_sides(red, blue)
    options.check_output(output, force, [trace, options.table_path(table)])
    if is_video(trace) or (trace.suffix.lower() != ".csv" and corners):
        for_csv = columns, extent, origin, min_confidence, units, time_unit, angles, dates, swap_xy, flip_x, flip_y
        if any(for_csv):
            raise FuzbaiError(
                "A video takes only --corners, --ball, --goal, --table, --field, --fps, --red and --blue."
            )
        _import_video(trace, output, corners, ball or [], goal or [], options.table_or_field(table, field), fps)
        _name_players(output, sides)
        return
    if corners or ball or goal:
        raise FuzbaiError(f"--corners, --ball and --goal are for a video, and {trace} is none.")
    from fuzbai_app.importing.csv.options import MIN_CONFIDENCE, CsvOptions, read_origin, read_size
    from fuzbai_app.importing.csv.trace import import_to

    names = tuple(columns.split(",")) if columns else None
    units, time_unit, angles, dates = (word and word.lower() for word in (units, time_unit, angles, dates))
    given = CsvOptions(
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
    _name_players(output, sides)
    print(*account.lines, f"Wrote {output}", sep="\n")


def _name_players(log: Path, sides: tuple[str, str]) -> None:
    from fuzbai_app.recording.library import rename_players

    if sides != ("red", "blue"):
        rename_players(log, *sides)


def _import_video(
    video: Path,
    output: Path,
    corners: str | None,
    balls: list[str],
    goals: list[str],
    table: "Table",
    fps: float | None,
) -> None:
    from fuzbai_app.importing.video.annotations import Annotations, read_click, read_corners, read_goal
    from fuzbai_app.importing.video.match import import_to

    given = () if corners is None else read_corners(corners)
    clicks, corrections = list(map(read_click, balls)), tuple(map(read_goal, goals))
    if given and clicks:
        marks = Annotations(given, tuple(clicks), table)
    else:
        from fuzbai_app.importing.video.finding import completed  # slow to load

        with progress("Looking") as show:
            marks = completed(video, given, clicks, table, show)
    marks = replace(marks, fps=fps, goals=corrections)
    with progress("Tracking") as show:
        account = import_to(video, marks, output, show)
    if not (corners and balls):
        account.assumed.append(f"What was not marked was found: {' '.join(marks.arguments()[:3])}")
    print(f"Wrote {output}", *account.lines, sep="\n")
