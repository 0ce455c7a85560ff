"""`fuzbai competition`."""

import json
import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import print_table, progress, warn
from fuzbai_app.cli.serve import AllowHost
from fuzbai_app.cli.watch import Watch, WatchHost, print_address, spectators_page
from fuzbai_app.competition import listings, organiser, store
from fuzbai_app.competition.model import Competition, CompetitionGame, Entrant, Format, GameState
from fuzbai_app.competition.standings import standings as ranked
from fuzbai_app.competition.store import Store
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.network.rest.guard import host_names
from fuzbai_app.network.rest.ports import LOOPBACK
from fuzbai_app.play.matches.setup import check_playable
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.pacing import Pacer
from fuzbai_app.runtime.shell import fuzbai_command
from fuzbai_app.runtime.stopping import stop_on_signal

app = typer.Typer(help="Run a competition without a window.", no_args_is_help=True, rich_markup_mode=None)
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The competition's folder.")]
Number = Annotated[int, typer.Argument(metavar="GAME", help="Its number, as `games` lists it.")]
Teams = Annotated[
    list[str], typer.Option("--team", metavar="NAME=AGENT", help="A built-in agent, a .py file, remote or remote:PORT.")
]


def _team(text: str) -> tuple[str, str, int | None]:
    name, equals, agent = text.rpartition("=")
    if not equals:
        raise FuzbaiError(f"A team is written NAME=AGENT, not {text!r}.")
    remote = re.fullmatch(r"\s*remote:(\d{1,9})\s*", agent, re.IGNORECASE)
    return (name, "remote", int(remote[1])) if remote else (name, agent, None)


def _list_teams(folder: Path) -> None:
    with Store(folder) as kept:
        teams = kept.read().teams.values()
    print_table(("Team", "Agent", "Port"), ((team.name, player_title(team.agent), team.port or "") for team in teams))


@app.command()
def new(
    folder: Folder,
    team: Teams,
    scoring: Annotated[int, typer.Option(help="2024 for points a game, 2026 for points a pair of games.")] = 2026,
    table_count: Annotated[int, typer.Option("--tables", help="Games at a time, 1 to 4.")] = 4,
    seconds: options.Seconds = 120.0,
    goals: options.Goals = 5,
    seed: options.Seed = 0,
    params: options.ParamsFile = None,
    table: options.TableName = None,
) -> None:
    """Create a competition in a new folder."""
    fitted, played_on = options.params_and_table(params, table)
    check_playable(played_on)
    format_ = Format(scoring, table_count, seconds, goals, seed, fitted.tied_to(played_on).to_toml())
    teams: list[Entrant] = []
    for text in team:
        teams.append(organiser.entrant(teams, *_team(text)))
    if len(teams) < 2:
        raise FuzbaiError("A competition needs at least two teams.")
    store.create(folder, format_, teams)
    _list_teams(folder)


@app.command()
def add(folder: Folder, team: Teams) -> None:
    """Register further teams: all of them or, if one is refused, none."""
    with Store(folder) as kept:
        organiser.register_all(kept, map(_team, team))
    _list_teams(folder)


@app.command()
def run(
    folder: Folder,
    host: options.Host = LOOPBACK,
    allow_host: AllowHost = None,
    watch: Watch = None,
    watch_host: WatchHost = LOOPBACK,
    real_time: Annotated[bool, typer.Option("--real-time", help="Play at a pace that a room can follow.")] = False,
) -> None:
    """Play or resume the qualification. The other commands work while it runs."""
    from fuzbai_app.competition.scheduler import UPDATE_EVERY, Scheduler
    from fuzbai_app.spectators.sources import competition_view, table_views

    with (
        stop_on_signal() as stop,
        Store(folder) as kept,
        kept.sole_runner(),
        spectators_page(watch_host, watch) as page,
        closing(Scheduler(kept, host, warn, stop.is_set)) as scheduler,
    ):
        scheduler.gateway.guard.allowed = host_names(allow_host or ())
        scheduler.going, scheduler.real_time, said = True, real_time, set[int]()
        print_address(page)
        with progress("Playing") as show:
            for _ in Pacer(UPDATE_EVERY).ticks(stop.is_set):
                scheduler.gateway.open(kept.read().teams.values())
                for game in scheduler.update():
                    _print_result(kept.read(), game)
                competition, status = kept.read(), scheduler.status
                if page:
                    page.show(table_views(competition, status), competition_view(kept.folder.name, competition, status))
                for absent in set(status.awaited) - said:
                    said.add(absent)
                    name, address = competition.teams[absent].name, status.traffic[absent].address
                    print(f"Waiting for {name} at {address}.", flush=True)
                done = [not game.to_play for game in competition.qualification]
                if all(done) and not (page and status.shown):
                    break
                show(sum(done) / len(done))
        competition = kept.read()
    print_table(*listings.standings_table(competition))
    _print_what_is_left(competition, folder)
    if any(game.state is GameState.FAILED for game in competition.qualification):
        raise typer.Exit(1)


def _print_result(competition: Competition, game: CompetitionGame) -> None:
    red, blue = competition.names(game)
    result = f"{red} {listings.score_text(game) or 'against'} {blue}  {listings.state_text(game)}"
    print(result.strip(), *listings.cause_lines(game)[1:], sep="\n", flush=True)


def _print_what_is_left(competition: Competition, folder: Path) -> None:
    for row in ranked(competition):
        if row.forfeits:
            undo = fuzbai_command("competition", "undo-forfeits", arguments=(folder, row.team.name))
            warn(
                f"{row.team.name} forfeited {row.forfeits} of its games, because its agent failed. "
                f"To play them again: {undo}"
            )
    for number, game in listings.numbered_games(competition).items():
        if game.state is GameState.FAILED:
            again = fuzbai_command("competition", "replay", arguments=(folder, number))
            warn(f"Game {number} failed. To play it again: {again}")
    if left := sum(game.to_play for game in competition.qualification):
        warn(f"Stopped with {left} of {len(competition.qualification)} games to play. Run it again to go on.")


@app.command()
def standings(folder: Folder, as_json: options.Json = False) -> None:
    """Print the table, and the knock-out once the qualification is over."""
    with Store(folder) as kept:
        competition = kept.read()
    if as_json:
        keys = "games", "points", "goals_for", "goals_against", "forfeits"
        counts = {"results_count": "pairs" if competition.format.by_pairs else "games"}
        rows = [{"team": r.team.name} | {k: getattr(r, k) for k in keys} | vars(r.results) for r in ranked(competition)]
        print(json.dumps([row | counts for row in rows]))
        return
    print_table(*listings.standings_table(competition))
    if competition.qualified:
        print()
        print_table(*listings.ties_table(competition))


@app.command()
def games(folder: Folder) -> None:
    """List the games with their numbers."""
    with Store(folder) as kept:
        print_table(*listings.games_table(kept.read()))


def _on_game(folder: Path, number: int, act: Callable[[Store, CompetitionGame], None]) -> None:
    with Store(folder) as kept:
        if (game := listings.numbered_games(kept.read()).get(number)) is None:
            listing = fuzbai_command("competition", "games", arguments=[folder])
            raise FuzbaiError(f"There is no game {number}. To list the games: {listing}")
        act(kept, game)
        game = kept.read().game(*game.key)
        red, blue = listings.sides(kept.read(), game)
        print(f"{red} against {blue}: {listings.score_text(game) or listings.state_text(game)}")


@app.command()
def score(folder: Folder, number: Number, result: Annotated[str, typer.Argument(metavar="RED:BLUE")]) -> None:
    """Enter or correct a game's score."""
    if not (found := re.fullmatch(r"\s*(\d{1,9})\s*[-:]\s*(\d{1,9})\s*", result)):
        raise FuzbaiError(f"A score is written like 5:3, not {result!r}.")
    _on_game(folder, number, lambda kept, game: organiser.set_score(kept, game, (int(found[1]), int(found[2]))))


@app.command()
def void(folder: Folder, number: Number) -> None:
    """Leave a game out of the count."""
    _on_game(folder, number, organiser.void)


@app.command()
def replay(folder: Folder, number: Number) -> None:
    """Put a game back among those to play. This also undoes a forfeit."""
    _on_game(folder, number, organiser.replay)


@app.command()
def undo_forfeits(folder: Folder, name: Annotated[str, typer.Argument(metavar="TEAM")]) -> None:
    """Put every game that a team forfeited back among those to play."""
    with Store(folder) as kept:
        print(f"Games to play again: {organiser.undo_forfeits(kept, name)}")


@app.command()
def start(folder: Folder, number: Number) -> None:
    """Have a game played next, without waiting for a missing team."""
    _on_game(folder, number, organiser.start_now)


@app.command()
def withdraw(
    folder: Folder,
    name: Annotated[str, typer.Argument(metavar="TEAM")],
    undo: Annotated[bool, typer.Option("--undo", help="Take it back in.")] = False,
) -> None:
    """Withdraw a team."""
    with Store(folder) as kept:
        organiser.withdraw(kept, name, undo)
        print_table(*listings.standings_table(kept.read()))


@app.command()
def export(
    folder: Folder,
    output: Annotated[Path, typer.Option("--output", "-o", help="Standings as .csv, or a report as .html or .pdf.")],
    force: options.Force = False,
) -> None:
    """Write the standings or the report."""
    from fuzbai_app.controllers.export import export_competition

    with Store(folder) as kept:
        options.check_output(output, force, kept.files(), (".csv", ".html", ".pdf"))
    with progress("Exporting") as show:
        export_competition(folder, output, show)
    print(f"Wrote {output}")
