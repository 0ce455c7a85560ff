"""`fuzbai adapt`."""

import json
from typing import Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import progress, warn
from fuzbai_app.cli.train import AgentOutput, Cores, check_minutes


def adapt(
    logs: options.Logs,
    output: AgentOutput,
    minutes: Annotated[float, typer.Option(help="How long to train.")] = 10.0,
    params: options.ParamsFile = None,
    jobs: Cores = None,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Fit the twin to logs, starting from --params, and train the champion further on that table."""
    from fuzbai_app.calibration.cases.dataset import read_dataset
    from fuzbai_app.calibration.fit import fit
    from fuzbai_app.calibration.fitting.fittable import chosen_keys
    from fuzbai_app.learning.training.adaptation import adapt_champion, check_adaptable
    from fuzbai_app.learning.training.config import training_threads

    check_minutes(minutes)
    options.check_output(output, force, [*logs, params], (".npz",))
    start, threads = options.load_params(params), training_threads(jobs)
    with progress("Finding segments") as show:
        dataset = read_dataset(logs, show)
    check_adaptable(dataset.table)
    with progress("Fitting") as show:
        fitted = fit(dataset, start, chosen_keys(None), show, threads)
    for warning in fitted.warnings:
        warn(warning)
    with progress("Training, and then playing test games") as show:
        adaptation = adapt_champion(fitted, output, minutes, threads, show)
    print(json.dumps(adaptation.as_json()) if as_json else "\n".join(adaptation.lines()))
