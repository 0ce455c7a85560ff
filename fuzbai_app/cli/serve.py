"""`fuzbai serve` and `fuzbai starter`."""

import time
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import call_line, warn
from fuzbai_app.cli.watch import Watch, WatchHost, print_address, spectators_page
from fuzbai_app.core.rules.rule_sets import Rules, RuleSet
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.teams import Team
from fuzbai_app.network.rest.guard import host_names
from fuzbai_app.network.rest.ports import LOOPBACK, Ports
from fuzbai_app.play.hosting.messages import Called, NewGame, Recording, Report
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.play.seats.roster import REMOTE, checked
from fuzbai_app.runtime.errors import Problem
from fuzbai_app.runtime.files import replacing
from fuzbai_app.runtime.folders import RESOURCES
from fuzbai_app.runtime.shell import fuzbai_command
from fuzbai_app.runtime.stopping import stop_on_signal

_STARTER = RESOURCES / "agents" / "starter.py"
Side = Annotated[str, typer.Option(metavar="AGENT", help=f"remote, {options.AGENTS}.")]
AllowHost = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A host name under which a proxy reaches the table. Repeatable."),
]


def serve(
    red: Side = REMOTE,
    blue: Side = REMOTE,
    red_port: options.Port = Ports.red,
    blue_port: options.Port = Ports.blue,
    manage_port: options.Port = Ports.manage,
    host: options.Host = LOOPBACK,
    manage_host: Annotated[str, typer.Option(help="The address of the management port.")] = LOOPBACK,
    allow_host: AllowHost = None,
    seed: options.Seed = 0,
    seconds: options.Seconds = 120.0,
    goals: options.Goals = 5,
    rules: options.RulesName = RuleSet.QUALIFICATION,
    params: options.ParamsFile = None,
    table: options.TableName = None,
    record: options.Record = None,
    start: options.Start = False,
    watch: Watch = None,
    watch_host: WatchHost = LOOPBACK,
) -> None:
    """Run a real-time table without a window, for agents that speak the REST API. Ctrl+C ends it."""
    from fuzbai_app.play.hosting.hosted_game import HostedGame
    from fuzbai_app.play.hosting.open_table import OpenTable
    from fuzbai_app.spectators.sources import simulated_view

    seats = Seat(checked(red, REMOTE)), Seat(checked(blue, REMOTE))
    fitted, played_on = options.params_and_table(params, table)
    setup = Setup(seats, Rules(rules, seconds, goals), fitted, seed, record, table=played_on)
    ports = Ports(red_port, blue_port, manage_port, host, manage_host, host_names(allow_host or ()))
    with stop_on_signal() as stop, spectators_page(watch_host, watch) as page:
        opened = OpenTable(ports, warn)
        for team in Team:
            print(f"{team.label.title()} ({seats[team].title}): {opened.mailboxes[team].address}")
        hint = "" if start else " (POST /start begins a game)"
        print(f"Management: {opened.manage_address}{hint}", flush=True)
        print_address(page)
        with closing(HostedGame(NewGame(0, setup, start, opened.ports), _print_report, opened)) as game:
            for dropped in game.pacer.ticks(stop.is_set):
                game.tick(dropped)
                if page:
                    match, now = game.match, time.perf_counter()
                    board, calls = match.referee.scoreboard(), match.referee.events
                    page.show([simulated_view(match.setup, now, match.frame, board, calls)])


def _print_report(report: Report) -> None:
    if isinstance(report, Problem):
        warn(report.text)
    elif isinstance(report, Recording):
        print(f"Recording {report.log}", flush=True)
    elif isinstance(report, Called) and report.event.call is not Call.SERVE:
        print(call_line(report.event), flush=True)


def starter(
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")] = Path("my_agent.py"),
    force: options.Force = False,
) -> None:
    """Write a short agent to start from."""
    options.check_output(output, force, [_STARTER], (".py",))
    with replacing(output) as scratch:
        scratch.write_bytes(_STARTER.read_bytes())
    print(f"Wrote {output}. Try:", fuzbai_command("simulate", "--red", output, "--blue", "rookie"))
