"""`fuzbai train`."""

import json
import math
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import progress
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.shell import fuzbai_command

if TYPE_CHECKING:
    from fuzbai_app.learning.training.trainer import Checkpoint, TrainingRun

MAX_MINUTES = 7 * 24 * 60
_MOST_THREADS = 8  # by default; beyond that, each has too few tables to gain
_BAR = 30  # characters


def train(
    output: Annotated[Path, typer.Option("--output", "-o", help="The .npz file to write.")],
    minutes: Annotated[float, typer.Option(help="How long to train. 0 writes the agent as it starts.")] = 10.0,
    start: Annotated[str | None, typer.Option("--from", metavar="AGENT", help="champion or a .npz file.")] = None,
    params: options.ParamsFile = None,
    table: options.TableName = None,
    seed: Annotated[int, typer.Option(min=0, max=options.MAX_SEED, help="Of the first weights and the games.")] = 0,
    jobs: Annotated[int | None, typer.Option(help="Cores to use. By default all, up to 8.")] = None,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Learn a whole team in the batch engine. Without --from it starts from nothing."""
    from fuzbai_app.core.config.params import fit_together
    from fuzbai_app.core.config.table_file import table_from_toml
    from fuzbai_app.play.seats.roster import learned_by_name
    from fuzbai_app.runtime.processes import check_jobs, usable_cores

    if not 0 <= minutes <= MAX_MINUTES:
        raise FuzbaiError(f"--minutes must be from 0 to {MAX_MINUTES}, not {minutes:g}.")
    check_jobs(jobs := min(_MOST_THREADS, usable_cores()) if jobs is None else jobs)
    earlier = learned_by_name(start) if start else None
    around = earlier.params if earlier and not params else options.load_params(params)
    goes_on_there = earlier and earlier.table and not table and not (params and around.own_table)
    on = table_from_toml(earlier.table, str(start)) if earlier and goes_on_there else options.load_table(table, around)
    if not on.has_rods:
        raise FuzbaiError(f"Nobody can train on {on.name}: its rods are unknown.")
    options.check_output(output, force, [], (".npz",))

    from fuzbai_app.learning.training.trainer import Plan, TrainingRun

    given = {"--from": start, "--params": params, "--table": table}
    named = [word for flag, value in given.items() if value for word in (flag, Path(value).name)]
    command = shlex.join(["fuzbai", "train", "-o", output.name, "--minutes", f"{minutes:g}", *named])
    training = TrainingRun(
        Plan(output, minutes, *fit_together(around, on), seed, jobs, earlier, f"{command} --seed {seed} --jobs {jobs}")
    )
    try:
        if minutes:
            _say(as_json, "Starting. The first run compiles the engine, which takes a minute or two.\n")
            _say(as_json, "Its share of the goals in its training games:\nMinutes   club  blitz    pro")
        with progress("Training") as show:
            training.run(lambda look: _say(as_json, _row(look)), show)
    finally:
        _report(training, output, as_json)


def _say(as_json: bool, text: str) -> None:
    print(text, file=sys.stderr if as_json else sys.stdout, flush=True)


def _row(look: "Checkpoint") -> str:
    """The bar is the share against pro, and its mark is an even game."""
    shares = "".join("      –" if math.isnan(share) else f"{share:7.0%}" for share in look.goal_shares.values())
    pro = look.goal_shares["pro"]
    bar = ("#" * (0 if math.isnan(pro) else round(pro * _BAR))).ljust(_BAR)
    return f"{look.minutes:7.1f}{shares}  {bar[: _BAR // 2]}|{bar[_BAR // 2 :]}  {'kept' if look.kept else ''}".rstrip()


def _report(training: "TrainingRun", output: Path, as_json: bool) -> None:
    from fuzbai_app.learning.training.playing import FIXED_RIVALS

    kept = training.kept
    if as_json:
        curve = [
            {"minutes": minutes} | {r: None if math.isnan(s) else s for r, s in zip(FIXED_RIVALS, shares, strict=True)}
            for minutes, *shares in kept.curve.tolist()
        ]
        print(json.dumps({"output": str(output), "minutes": kept.minutes, "steps": training.steps, "curve": curve}))
        return
    print(f"\nWrote {output}, after {kept.minutes:.1f} minutes of training in all.")
    print("Judge it in Bullet: ", fuzbai_command("simulate", "--red", output, "--blue", "pro", "--games", 40, "--swap"))
    print("Train it further:   ", fuzbai_command("train", "--from", output, "-o", output, "--force"))
