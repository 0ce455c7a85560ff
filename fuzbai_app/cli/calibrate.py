"""`fuzbai calibrate`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import print_table, progress
from fuzbai_app.core.config.params import Params
from fuzbai_app.runtime.claims import canonical_name
from fuzbai_app.runtime.errors import FuzbaiError

if TYPE_CHECKING:
    from fuzbai_app.calibration.cases.dataset import Dataset
    from fuzbai_app.calibration.checking.scores import Scores
    from fuzbai_app.calibration.checking.verdicts import Verdicts
    from fuzbai_app.calibration.fitting.result import Fit


def calibrate(
    logs: options.Logs,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The parameter file to write.")] = None,
    params: options.ParamsFile = None,
    free: Annotated[
        str | None, typer.Option(metavar="KEYS", help="Fit only these keys or groups, as in floor,wall.restitution.")
    ] = None,
    report: Annotated[Path | None, typer.Option(metavar="F", help="A .html or .pdf report to write.")] = None,
    evaluate: Annotated[bool, typer.Option("--evaluate", help="Only score --params, on all segments.")] = False,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="Threads to fit in. By default, one a core.")] = None,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Fit the twin's parameters to logs, starting from --params."""
    from fuzbai_app.calibration.cases.dataset import read_dataset
    from fuzbai_app.calibration.fitting.fittable import chosen_keys
    from fuzbai_app.calibration.fitting.result import provenance

    if evaluate and (output or report or free):
        raise FuzbaiError("--evaluate fits nothing, so it takes no -o, --report or --free.")
    if output and report and canonical_name(output) == canonical_name(report):
        raise FuzbaiError(f"-o and --report both name {output}. Give each a file of its own.")
    for path, suffixes in ((output, ()), (report, (".html", ".pdf"))):
        if path:
            options.check_output(path, force, [*logs, params], suffixes)
    start, keys = options.load_params(params), chosen_keys(free)
    with progress("Finding segments") as show:
        dataset = read_dataset(logs, show)
    if evaluate:
        _evaluate(dataset, start, as_json)
        return
    with progress("Fitting") as show:
        from fuzbai_app.calibration.fit import fit

        result = fit(dataset, start, keys, show, jobs)
    if output:
        result.params.save(output, provenance(result))
    if report:
        from fuzbai_app.controllers.fit_report import write_report

        write_report(result, report, lambda _: None)
    if as_json:
        print(json.dumps(result.as_json()))
    else:
        _print_fit(result)
        for path in filter(None, (output, report)):
            print(f"Wrote {path}")


def _print_fit(fit: "Fit") -> None:
    from fuzbai_app.calibration.checking.scores import METHOD
    from fuzbai_app.calibration.fitting.result import HEADER

    rows, flags = fit.brief()
    print_table(HEADER, rows)
    print("", *flags, "", sep="\n")
    for table in fit.by_log():
        print_table(*table)
        print()
    _print_errors(fit.scores, fitted=True)
    _print_remarks([f"{METHOD} {fit.how_tested}", fit.dataset.description, *fit.notes], fit.warnings, fit.verdicts)


def _print_errors(scores: "Scores", fitted: bool) -> None:
    for table in scores.tables(fitted):
        print_table(*table)
        print()


def _print_remarks(notes: Sequence[str], warnings: Sequence[str], verdicts: "Verdicts") -> None:
    print(*notes, *(f"Warning: {warning}" for warning in warnings), "", sep="\n")
    print_table(*verdicts.table)
    print("", verdicts.summary, *verdicts.next_steps, sep="\n")


def _evaluate(dataset: "Dataset", params: Params, as_json: bool) -> None:
    from fuzbai_app.calibration.checking.field_warnings import dataset_notes, field_warnings
    from fuzbai_app.calibration.checking.scores import METHOD, evaluate
    from fuzbai_app.calibration.checking.verdicts import Verdicts

    with progress("Forecasting") as show:
        scores = evaluate(dataset.cases, params, progress=show)
    headline, warnings = scores.headline, [warning.text for warning in field_warnings(dataset)]
    if not headline.forecasts:
        raise FuzbaiError(
            f"There is too little usable data: no roll lasts 0.5 s, and no bounce is clean. {dataset.advice}"
        )
    verdicts = Verdicts.of(scores, dataset.has_rods)
    if as_json:
        errors = {"error": headline.error, "error_constant_velocity": headline.naive, "forecasts": headline.forecasts}
        remarks = {"warnings": warnings, "notes": dataset_notes(dataset)}
        print(json.dumps(dataset.as_json() | errors | scores.as_json(dataset.has_rods) | verdicts.as_json() | remarks))
    else:
        _print_errors(scores, fitted=False)
        _print_remarks([METHOD, dataset.description, *dataset_notes(dataset)], warnings, verdicts)
