"""`fuzbai drill` and `fuzbai urdf`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import print_table
from fuzbai_app.core.config.params import fit_together
from fuzbai_app.play.drills.catalogue import DRILLS, LEVELS, SPARRING_PARTNER, STANDARD, drill_named
from fuzbai_app.play.drills.task import DrillTask
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats.roster import checked


def drill(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=f"{options.AGENTS}.")],
    only: Annotated[str | None, typer.Option("--drill", help=f"One of {', '.join(DRILLS)}. By default, all.")] = None,
    level: Annotated[
        int, typer.Option(help=f"A person's level, 1 to {LEVELS[-1]}. By default, the standard situations.")
    ] = STANDARD,
    attempts: Annotated[int, typer.Option(min=1, help="Situations in each drill.")] = 100,
    seed: options.Seed = 0,
    params: options.ParamsFile = None,
    table: options.TableName = None,
    jobs: options.Jobs = 1,
    as_json: options.Json = False,
) -> None:
    """Score an agent on seeded situations."""
    from fuzbai_app.cli.batches import play_and_report

    seats, names = (Seat(checked(agent)), Seat(SPARRING_PARTNER)), [only.lower()] if only else list(DRILLS)
    fitted, played_on = options.params_and_table(params, table)
    game = Setup(seats, params=fitted, seed=seed, table=played_on)
    setups = [replace(game, task=DrillTask(drill_named(name, level), attempts=attempts)) for name in names]
    play_and_report(
        setups,
        "drills",
        lambda done, _: _print_scores({names[n]: result.score[0] for n, result in done.items()}, attempts, as_json),
        jobs,
    )


def _print_scores(scores: dict[str, int], attempts: int, as_json: bool) -> None:
    from fuzbai_app.play.matches.win_rate import interval, rate_text

    if as_json:
        drills = {
            name: {"attempts": attempts, "successes": successes, "interval": interval(successes, attempts)}
            for name, successes in scores.items()
        }
        print(json.dumps(drills))
    else:
        rows = ((name, f"{score} of {attempts}", rate_text(score, attempts)) for name, score in scores.items())
        print_table(("Drill", "Successes", "Rate"), rows)


def urdf(
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")] = Path("fuzbai.urdf"),
    params: options.ParamsFile = None,
    table: options.TableName = None,
    force: options.Force = False,
) -> None:
    """Write the table and its eight jointed rods as a URDF."""
    from fuzbai_app.engines.urdf import ramp_file, save_urdf

    fitted, shape = fit_together(*options.params_and_table(params, table))
    inputs = params, options.table_path(table)
    options.check_output(output, force, inputs, (".urdf",))
    if shape.ramps:
        options.check_output(ramp_file(output), force, inputs)
    save_urdf(output, fitted, shape)
    print(f"Wrote {output} and {ramp_file(output)}" if shape.ramps else f"Wrote {output}")
