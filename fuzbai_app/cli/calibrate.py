"""`fuzbai calibrate`."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import print_table, progress
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.table.params import Params

if TYPE_CHECKING:
    from fuzbai_app.calibration.dataset import Dataset


def calibrate(
    logs: options.Logs,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The parameter file to write.")] = None,
    params: options.ParamsFile = None,
    free: Annotated[
        str | None, typer.Option(metavar="KEYS", help="Fit only these keys or groups, as in floor,wall.restitution.")
    ] = None,
    report: Annotated[Path | None, typer.Option(metavar="F", help="A .html or .pdf report to write.")] = None,
    evaluate: Annotated[bool, typer.Option("--evaluate", help="Only score --params, on all segments.")] = False,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="Processes to fit in. By default, one a core.")] = None,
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
