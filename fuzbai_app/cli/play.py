"""`fuzbai play`."""

from typing import Annotated

import typer

from fuzbai_app.agents.roster import HUMAN, checked
from fuzbai_app.cli import options
from fuzbai_app.referee.rules import Rules, RuleSet

Side = Annotated[str | None, typer.Option(metavar="AGENT", help="human, rookie, club, pro or idle.")]


def play(
    red: Side = None,
    blue: Side = None,
    seed: Annotated[int | None, typer.Option(min=0, max=options.MAX_SEED, help="The first game's seed.")] = None,
    seconds: options.Seconds = 120.0,
    goals: options.Goals = 5,
    rules: options.RulesName = RuleSet.TOURNAMENT,
    params: options.ParamsFile = None,
    record: options.Record = None,
    start: Annotated[bool, typer.Option("--start", help="Kick off at once.")] = False,
) -> None:
    """Open the window, set up for a game."""
    from fuzbai_app.ui.launch import Launch

    players = tuple(None if name is None else checked(name, HUMAN) for name in (red, blue))
    launch = Launch(players, Rules(rules, seconds, goals), options.load_params(params), seed, start, record)

    from fuzbai_app.ui.app import open_window

    open_window(launch)
