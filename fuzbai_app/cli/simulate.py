"""`fuzbai simulate`."""

import json
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import print_table
from fuzbai_app.cli.terminal import one_line
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats.roster import checked
from fuzbai_app.runtime.errors import FuzbaiError

if TYPE_CHECKING:
    from fuzbai_app.play.matches.batch import GameResult

Agent = Annotated[
    str, typer.Option(metavar="AGENT", help="A name such as club, pro or champion, or a .py or .npz file.")
]


def simulate(
    red: Agent,
    blue: Agent,
    games: Annotated[int, typer.Option(help="How many games to play.")] = 1,
    seed: options.Seed = 0,
    seconds: options.Seconds = 120.0,
    goals: options.Goals = 5,
    rules: options.RulesName = RuleSet.QUALIFICATION,
    params: options.ParamsFile = None,
    table: options.TableName = None,
    record: options.Record = None,
    swap: Annotated[bool, typer.Option("--swap", help="Change colours after each game.")] = False,
    jobs: options.Jobs = 1,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    debug: Annotated[bool, typer.Option("--debug", help="Run agent files in this process, for breakpoint().")] = False,
    as_json: options.Json = False,
) -> None:
    """Play games between agents without a window, at full speed."""
    from fuzbai_app.cli.batches import play_and_report
    from fuzbai_app.play.matches.batch import series

    seats = Seat(checked(red)), Seat(checked(blue))
    limits = Rules(rules, seconds, goals)
    fitted, played_on = options.params_and_table(params, table)
    first = Setup(seats, limits, fitted, seed, record, table=played_on)
    setups = series(first, games, swap)

    if debug and (jobs != 1 or scheduler):
        raise FuzbaiError("--debug plays in this one process, so it can't go with --jobs or --scheduler.")
    play_and_report(setups, "games", partial(_print_results, swap=swap, as_json=as_json), jobs, scheduler, debug)


def _row(game: "GameResult") -> tuple[object, ...]:
    score, fouls = "{} : {}".format(*game.score), "{} : {}".format(*game.fouls)
    red, blue = player_title(game.red), player_title(game.blue)
    return game.seed, red, blue, score, f"{game.duration:.0f} s", fouls, game.dead_balls


def _print_results(done: dict[int, "GameResult"], wall: float, swap: bool, as_json: bool) -> None:
    from fuzbai_app.play.matches.win_rate import rate_text, summary_of_first

    results = list(done.values())
    summary = summary_of_first(results, swap, list(done))
    simulated = sum(r.simulated_seconds for r in results)
    if as_json:
        games = {"games": [asdict(result) for result in results], "summary": asdict(summary)}
        print(json.dumps(games | {"simulated_seconds": simulated, "wall_seconds": wall}))
        return
    print_table(("Seed", "Red", "Blue", "Score", "Played", "Fouls", "Dead balls"), map(_row, results))
    print(f"\n{one_line(player_title(summary.player))}: {summary.won} won, {summary.drawn} drawn, {summary.lost} lost.")
    print(f"Win rate {rate_text(summary.won, len(results))}.")
    print(f"Goals {summary.goals_for} for and {summary.goals_against} against; {summary.fouls} fouls of its own.")
    print(f"{simulated:.0f} s simulated in {wall:.1f} s, {simulated / wall:.1f} times real time.")
