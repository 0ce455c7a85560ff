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
from fuzbai_app.runtime.stopping import Stopped

if TYPE_CHECKING:
    from fuzbai_app.learning.training.output import TrainingOutput
    from fuzbai_app.learning.training.trainer import Checkpoint, TrainingRun

AgentOutput = Annotated[Path, typer.Option("--output", "-o", help="The .npz file to write.")]
Cores = Annotated[int | None, typer.Option(help="Cores to use. By default all, up to 8.")]
_BAR = 30  # characters


def check_minutes(minutes: float) -> None:
    from fuzbai_app.learning.training.config import MAX_MINUTES

    if not 0 <= minutes <= MAX_MINUTES:
        raise FuzbaiError(f"--minutes must be from 0 to {MAX_MINUTES}, not {minutes:g}.")


def train(
    output: AgentOutput,
    minutes: Annotated[float, typer.Option(help="How long to train. 0 writes the agent as it starts.")] = 10.0,
    start: Annotated[str | None, typer.Option("--from", metavar="AGENT", help="champion or a .npz file.")] = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="AGENT", help="Train against this rival alone. May be repeated.")
    ] = None,
    params: options.ParamsFile = None,
    table: options.TableName = None,
    seed: Annotated[int, typer.Option(min=0, max=options.MAX_SEED, help="Of the first weights and the games.")] = 0,
    jobs: Cores = None,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Learn a whole team in the batch engine. Without --from it starts from nothing."""
    from fuzbai_app.core.config.params import fit_together
    from fuzbai_app.core.config.table_file import table_from_toml
    from fuzbai_app.learning.training.config import training_threads
    from fuzbai_app.play.seats.roster import learned_by_name

    check_minutes(minutes)
    jobs = training_threads(jobs)
    earlier = learned_by_name(start) if start else None
    around = earlier.params if earlier and not params else options.load_params(params)
    goes_on_there = earlier and earlier.table and not table and not (params and around.own_table)
    on = table_from_toml(earlier.table, str(start)) if earlier and goes_on_there else options.load_table(table, around)
    if not on.has_rods:
        raise FuzbaiError(f"Nobody can train on {on.name}: its rods are unknown.")
    inputs = [Path(name) for name in (*(against or []), params, table) if name]
    options.check_output(output, force, inputs, (".npz",))

    from fuzbai_app.learning.training.league import frozen_rivals
    from fuzbai_app.learning.training.output import TrainingOutput
    from fuzbai_app.learning.training.trainer import Plan, TrainingRun

    given = [
        ("--from", start),
        *(("--against", name) for name in against or []),
        ("--params", params),
        ("--table", table),
    ]
    named = [word for flag, value in given if value for word in (flag, Path(value).name)]
    words = ["fuzbai", "train", "-o", output.name, "--minutes", f"{minutes:g}", *named, "--seed", seed, "--jobs", jobs]
    rivals = frozen_rivals(against or [])
    plan = Plan(minutes, *fit_together(around, on), seed, jobs, earlier, shlex.join(map(str, words)), rivals)
    continues = start is not None and Path(start).expanduser().resolve() == output.resolve()
    files = TrainingOutput(output, continues)
    training = TrainingRun(plan, files)
    if minutes:
        _say(as_json, "Starting. The first run compiles the engine, which takes a minute or two.\n")
        _say(as_json, "Its share of the goals in its training games:")
        _say(as_json, "Minutes" + "".join(f"  {name:>5}" for name in training.league.yardsticks))
    try:
        with progress("Training") as show:
            training.run(lambda checkpoint: _say(as_json, _row(checkpoint)), show)
    except (Stopped, KeyboardInterrupt):
        _report(training, files, as_json)
        raise
    _report(training, files, as_json)


def _say(as_json: bool, text: str) -> None:
    print(text, file=sys.stderr if as_json else sys.stdout, flush=True)


def _row(checkpoint: "Checkpoint") -> str:
    """The bar is the share against the last rival, and its mark is an even game."""
    shares = checkpoint.goal_shares
    cells = ["  " + ("–" if math.isnan(s) else f"{s:.0%}").rjust(max(5, len(name))) for name, s in shares.items()]
    *_, last = shares.values()
    bar = ("#" * (0 if math.isnan(last) else round(last * _BAR))).ljust(_BAR)
    row = f"{checkpoint.minutes:7.1f}{''.join(cells)}  {bar[: _BAR // 2]}|{bar[_BAR // 2 :]}"
    row += "  kept" if checkpoint.kept else ""
    if not math.isnan(checkpoint.exploiter_share):
        row += f"  An exploiter scored {checkpoint.exploiter_share:.0%} against it, and is now one of its rivals."
    return row.rstrip()


def _report(training: "TrainingRun", files: "TrainingOutput", as_json: bool) -> None:
    from fuzbai_app.play.seats.learned.weights_file import CURVE_RIVALS

    def points(rows: list[dict[str, float]]) -> list[dict[str, float | None]]:
        return [{key: None if math.isnan(value) else value for key, value in row.items()} for row in rows]

    kept, written = training.kept, files.written
    if as_json:
        report = {
            "output": written and str(written),
            "replaced": files.replaced and str(files.replaced),
            "minutes": kept.minutes,
            "steps": training.steps,
            "curve": points([dict(zip(("minutes", *CURVE_RIVALS), row, strict=True)) for row in kept.curve.tolist()]),
            "goal_shares": points([checkpoint.goal_shares for checkpoint in training.checkpoints]),
        }
        print(json.dumps(report))
        return
    if written != files.path and files.path.exists():
        print(f"\nThe run did not finish, so {files.path} is unchanged.")
    if written:
        print(f"\nWrote {written}, after {kept.minutes:.1f} minutes of training in all.")
        if files.replaced:
            print(f"The agent that was there before is now {files.replaced}.")
        judge = fuzbai_command("simulate", "--red", written, "--blue", "pro", "--games", 40, "--swap")
        print("Judge it in Bullet: ", judge)
        print("Train it further:   ", fuzbai_command("train", "--from", written, "-o", written, "--force"))
