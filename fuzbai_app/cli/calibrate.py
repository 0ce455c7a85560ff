"""`fuzbai import` and `fuzbai calibrate`."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import print_table, progress
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.table.params import Params

if TYPE_CHECKING:
    from fuzbai_app.calibration.dataset import Dataset


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


def import_track(
    trace: Annotated[Path, typer.Argument(metavar="TRACE", help="A CSV file.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="LOG", help="The log to write.")],
    columns: Annotated[str | None, _option("x,y,-", "Names for the columns; - skips one.")] = None,
    fps: Annotated[float | None, _option("N", "The frame rate, in place of a time column.")] = None,
    extent: Annotated[str | None, _option("WxH", "The field's size in the file's units.")] = None,
    origin: Annotated[str | None, _option("X,Y", "The field's corner with the least x and y, likewise.")] = None,
    field: Annotated[str | None, _option("WxH", "Another table's size in mm. It is taken to have no ramps.")] = None,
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
    from fuzbai_app.importing.options import MIN_CONFIDENCE, Options, read_origin, read_size
    from fuzbai_app.importing.trace import import_to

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
    )
    with progress("Importing") as show:
        account = import_to(trace, given, output, show)
    print(*account.lines, f"Wrote {output}", sep="\n")


def calibrate(
    logs: options.Logs,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The parameter file to write.")] = None,
    params: options.ParamsFile = None,
    free: Annotated[str | None, _option("KEYS", "Fit only these keys or groups, as in floor,wall.restitution.")] = None,
    report: Annotated[Path | None, _option("F", "A .html or .pdf report to write.")] = None,
    evaluate: Annotated[bool, typer.Option("--evaluate", help="Only score --params, on all segments.")] = False,
    jobs: Annotated[int | None, _option("N", "Processes to fit in. By default, one a core.")] = None,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Fit the twin's parameters to logs, starting from --params."""
    from fuzbai_app.calibration.dataset import read_dataset
    from fuzbai_app.calibration.fit import fit
    from fuzbai_app.calibration.fittable import chosen_keys
    from fuzbai_app.calibration.result import HEADER

    if evaluate and (output or report or free):
        raise FuzbaiError("--evaluate fits nothing, so it takes no -o, --report or --free.")
    if output and report and os.path.realpath(output) == os.path.realpath(report):
        raise FuzbaiError(f"-o and --report both name {output}. Give each a file of its own.")
    for path, suffixes in ((output, ()), (report, (".html", ".pdf"))):
        if path:
            options.check_output(path, force, logs, suffixes)
    start, keys = options.load_params(params), chosen_keys(free)
    with progress("Finding segments") as show:
        dataset = read_dataset(logs, show)
    if evaluate:
        _evaluate(dataset, start, as_json)
        return
    with progress("Fitting") as show:
        result = fit(dataset, start, keys, show, jobs)
    if output:
        result.params.save(output)
    if report:
        from fuzbai_app.export.calibration_report import write_report

        write_report(result, report, lambda _: None)
    if as_json:
        print(json.dumps(result.as_json()))
        return
    rows, flags = result.brief()
    print_table(HEADER, rows)
    print(
        "",
        *flags,
        "",
        dataset.description,
        result.verdict,
        *(f"Wrote {path}" for path in (output, report) if path),
        sep="\n",
    )


def _evaluate(dataset: "Dataset", params: Params, as_json: bool) -> None:
    from fuzbai_app.calibration.result import millimetres, score

    error, constant, forecasts = score(dataset.cases, params)
    if not forecasts:
        raise FuzbaiError(f"There is too little usable data: no ball segment lasts 0.5 s. {dataset.advice}")
    if as_json:
        figures = {"error": error, "error_constant_velocity": constant, "forecasts": forecasts}
        print(json.dumps({"segments": len(dataset.cases), "share_used": dataset.share_used} | figures))
    else:
        print(dataset.description)
        print(f"Error 0.3 s ahead: {millimetres(error)}. A constant velocity gives {millimetres(constant)}.")
