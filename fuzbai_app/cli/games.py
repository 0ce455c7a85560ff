"""`fuzbai games`."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import print_table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.wording import clock_text

if TYPE_CHECKING:
    from fuzbai_app.recording.cuts import Cuts
    from fuzbai_app.recording.log import MatchLog


def _option(metavar: str, text: str, **limits: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, **limits)


def games(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="An imported log. Changes are saved in it.")],
    find: Annotated[bool, typer.Option("--find", help="Find the games again, in place of today's cuts.")] = False,
    goals: Annotated[int | None, _option("N", "Find them again, knowing that so many goals win.", min=1)] = None,
    cut: Annotated[list[str] | None, _option("TIME", "Begin a new game here, such as 4:10. May be repeated.")] = None,
    join: Annotated[int | None, _option("N", "Make one game of this one and the next.")] = None,
    drop: Annotated[int | None, _option("N", "This was no game, but a warm-up or the like.")] = None,
    game: Annotated[int, _option("N", "The game that --start, --end, --red and --blue change.")] = 1,
    start: Annotated[str | None, _option("TIME", "Where that game begins.")] = None,
    end: Annotated[str | None, _option("TIME", "Where it ends.")] = None,
    red: Annotated[str | None, _option("NAME[+NAME]", "Who begins it as red, with the defender first.")] = None,
    blue: Annotated[str | None, _option("NAME[+NAME]", "Who begins it as blue.")] = None,
    swap: Annotated[list[str] | None, _option("red|blue@TIME", "Partners swap positions. Again to undo.")] = None,
    as_json: options.Json = False,
) -> None:
    """List the games of a recording, move its cuts and name its players."""
    from fuzbai_app.importing.splitting import find_games
    from fuzbai_app.recording.cuts import Cuts
    from fuzbai_app.recording.library import save_games
    from fuzbai_app.recording.reader import load_log

    recording = load_log(log)
    cuts = before = Cuts.of(recording)
    if find or goals:
        cuts = cuts.found_again(find_games(recording, goals))
    for time in cut or ():
        cuts = cuts.cut(_seconds(time))
    if join is not None:
        cuts = cuts.joined(join)
    if drop is not None:
        cuts = cuts.dropped(drop)
    if start or end:
        cuts = cuts.moved(game, *(_seconds(time) if time else None for time in (start, end)))
    if red is not None or blue is not None:
        now = cuts.game(game)
        cuts = cuts.named(game, now.red if red is None else red, now.blue if blue is None else blue)
    for text in swap or ():
        cuts = cuts.swapped(*_swap(text))
    if cuts != before:
        if recording.header.source == "simulator":
            raise FuzbaiError(f"{log} is one simulated game. Only a recording of a real table is cut into games.")
        save_games(log, cuts.games, cuts.swaps)
    _print(recording, cuts, as_json)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"(\d{1,4}:){0,2}\d{1,6}(\.\d*)?", text.strip()):
        raise FuzbaiError(f"A time is in seconds, or minutes and seconds, like 250 or 4:10, not {text[:40]!r}.")
    return float(sum(float(part) * 60**place for place, part in enumerate(reversed(text.split(":")))))


def _swap(text: str) -> tuple[Team, float]:
    side, _, time = text.lower().partition("@")
    if side not in (team.label for team in Team):
        raise FuzbaiError(f"A swap is red or blue and a time, like red@4:10, not {text[:40]!r}.")
    return Team[side.upper()], _seconds(time)


def _print(log: "MatchLog", cuts: "Cuts", as_json: bool) -> None:
    listed = [
        {
            "game": number,
            **game._asdict(),
            "score": log.score_between(game.start, game.end),
            "swaps": [{"time": one.time, "team": one.team.label} for one in cuts.swaps_in(game)],
        }
        for number, game in enumerate(cuts.games, 1)
    ]
    if as_json:
        print(json.dumps(listed))
        return
    rows = (
        (
            one["game"],
            *(clock_text(one[key]) for key in ("start", "end")),
            one["red"],
            "{} : {}".format(*one["score"]) if one["score"] else "–",
            one["blue"],
            ", ".join(f"{swap['team']} at {clock_text(swap['time'])}" for swap in one["swaps"]),
        )
        for one in listed
    )
    print_table(("Game", "From", "To", "Red", "Score", "Blue", "Swaps of positions"), rows)
