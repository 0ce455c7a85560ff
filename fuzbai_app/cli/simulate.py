"""`fuzbai simulate`."""

import json
import time
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from fuzbai_app.agents.roster import checked
from fuzbai_app.cli import options
from fuzbai_app.cli.output import print_table, progress, warn
from fuzbai_app.match.setup import Seat, Setup
from fuzbai_app.referee.rules import Rules, RuleSet

if TYPE_CHECKING:
    from fuzbai_app.match.batch import Result

Agent = Annotated[str, typer.Option(metavar="AGENT", help="rookie, club, pro, idle or a .py file.")]


def simulate(
    red: Agent,
    blue: Agent,
    games: Annotated[int, typer.Option(help="How many games to play.")] = 1,
    seed: options.Seed = 0,
    seconds: options.Seconds = 120.0,
    goals: options.Goals = 5,
    rules: options.RulesName = RuleSet.QUALIFICATION,
    params: options.ParamsFile = None,
    record: options.Record = None,
    swap: Annotated[bool, typer.Option("--swap", help="Change colours after each game.")] = False,
    jobs: Annotated[int, typer.Option(help="Processes to play in. Results don't depend on it.")] = 1,
    as_json: options.Json = False,
) -> None:
    """Play games between agents without a window, at full speed."""
    from fuzbai_app.match.batch import play_games, series

    seats = Seat(checked(red)), Seat(checked(blue))
    setups = series(Setup(seats, Rules(rules, seconds, goals), options.load_params(params), seed, record), games, swap)
    began, results = time.perf_counter(), []
    warned: set[str] = set()
    try:
        with progress("Playing") as show:
            for result in play_games(setups, jobs):
                results.append(result)
                for text in result.warnings:
                    if text not in warned:
                        warned.add(text)
                        warn(text)
                show(len(results) / games)
    finally:
        if results:  # an agent's failure doesn't cost the games before it
            _print_results(results, time.perf_counter() - began, as_json)


def _print_results(results: list["Result"], wall: float, as_json: bool) -> None:
    simulated = sum(r.simulated_seconds for r in results)
    if as_json:
        print(json.dumps({"games": [asdict(r) for r in results], "simulated_seconds": simulated, "wall_seconds": wall}))
        return
    print_table(
        ("Seed", "Red", "Blue", "Score", "Played", "Fouls", "Dead balls"),
        (
            (
                r.seed,
                r.red,
                r.blue,
                "{} : {}".format(*r.score),
                f"{r.duration:.0f} s",
                "{} : {}".format(*r.fouls),
                r.dead_balls,
            )
            for r in results
        ),
    )
    print(f"\n{simulated:.0f} s simulated in {wall:.1f} s, {simulated / wall:.0f} times real time.")
