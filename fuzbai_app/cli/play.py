"""`fuzbai play` and `fuzbai review`, the commands that open the window."""

from pathlib import Path
from typing import Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.serve import AllowHost
from fuzbai_app.cli.watch import Watch, WatchHost
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.network.rest.guard import host_names
from fuzbai_app.network.rest.ports import LOOPBACK, Ports
from fuzbai_app.play.matches.setup import check_playable
from fuzbai_app.play.seats.roster import HUMAN, REMOTE, checked
from fuzbai_app.runtime.errors import FuzbaiError

Side = Annotated[str | None, typer.Option(metavar="AGENT", help=f"human, remote, {options.AGENTS}.")]


def play(
    context: typer.Context,
    red: Side = None,
    blue: Side = None,
    seed: Annotated[int | None, typer.Option(min=0, max=options.MAX_SEED, help="The first game's seed.")] = None,
    seconds: Annotated[float | None, typer.Option(help="Playing time of a game.", show_default="as last")] = None,
    goals: Annotated[int | None, typer.Option(help="Goals to win; 0 for no limit.", show_default="as last")] = None,
    rules: options.RulesName = RuleSet.TOURNAMENT,
    params: options.ParamsFile = None,
    table: options.TableName = None,
    record: options.Record = None,
    start: options.Start = False,
    red_port: options.Port = Ports.red,
    blue_port: options.Port = Ports.blue,
    manage_port: options.Port = Ports.manage,
    host: options.Host = LOOPBACK,
    allow_host: AllowHost = None,
    watch: Watch = None,
    watch_host: WatchHost = LOOPBACK,
) -> None:
    """Open the window: on its home screen, or with any option, set up for a game."""
    from fuzbai_app.controllers.launch import Launch
    from fuzbai_app.controllers.tables import offered_name

    players = tuple(None if name is None else checked(name, HUMAN, REMOTE) for name in (red, blue))
    fitted, played_on = options.params_and_table(params, table)
    check_playable(played_on)
    if table is None and fitted.own_table:
        table = offered_name(played_on)
    launch = Launch(
        players,
        Rules(rules, Rules.seconds if seconds is None else seconds, Rules.goals if goals is None else goals),
        fitted,
        seed,
        start,
        record,
        ports=Ports(red_port, blue_port, manage_port, host, allowed_hosts=host_names(allow_host or ())),
        table=table,
        keeps_length=seconds is None and goals is None,
        home=not any(_is_given(context, name) for name in context.params),
        watch=None if watch is None else (watch_host, watch),
    )

    from fuzbai_app.ui.shell.app import open_window

    open_window(launch)


def _is_given(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name == "COMMANDLINE"


def review(logs: Annotated[list[Path] | None, typer.Argument(metavar="LOG...", help="Match logs.")] = None) -> None:
    """Open the window on logs: one to replay, several to compare, or none for the library."""
    from fuzbai_app.controllers.launch import Launch
    from fuzbai_app.recording.library import describe
    from fuzbai_app.ui.shell.app import open_window

    for path in logs or ():
        if fault := describe(path).fault:
            raise FuzbaiError(fault)
    open_window(Launch(review=tuple(logs or ()), keeps_length=True))
