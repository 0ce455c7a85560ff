"""`fuzbai report`, `fuzbai export` and `fuzbai reel`."""

import math
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fuzbai_app.cli import options
from fuzbai_app.cli.output import print_table, progress, warn
from fuzbai_app.cli.terminal import one_line
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.runtime.stopping import Stopped, interruptible, raise_if_stopped, uninterrupted

if TYPE_CHECKING:
    from fuzbai_app.analysis.advice.games import RecentGames
    from fuzbai_app.analysis.match import Analysis


def report(
    logs: options.Logs,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A .html, .pdf, .png or .json file.")] = None,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Statistics and pictures of games."""
    from fuzbai_app.controllers.export import REPORT_SUFFIXES, report_logs

    logs = _with_folders_listed(logs)
    if output:
        options.check_output(output, force, logs, REPORT_SUFFIXES)
    logs = _each_game_once(logs)
    if output:
        with progress("Reporting") as show:
            report_logs(logs, output, show)
    if as_json:
        _print_json(logs)
    elif output:
        print(f"Wrote {output}")
    else:
        _print_text(logs)
    raise_if_stopped()


def _with_folders_listed(given: list[Path]) -> list[Path]:
    from fuzbai_app.recording.library import log_paths

    # A folder without logs stays, to be refused by name.
    return [log for path in given for log in (os.path.isdir(path) and sorted(log_paths(path))) or [path]]


def _each_game_once(given: list[Path]) -> list[Path]:
    from fuzbai_app.recording.copies import without_copies

    logs, note = without_copies(given)
    if note:
        warn(note)
    return logs


def _until_stopped(logs: list[Path], visible: bool = True) -> Iterator["Analysis"]:
    """A stop only ends the list, so that the logs before it are still reported."""
    from fuzbai_app.analysis.chances.judge import cached_chances, chances_of
    from fuzbai_app.controllers.export import each_analysis

    with suppress(Stopped), progress("Reading", visible) as show:
        for analysis in each_analysis(logs, show):
            if cached_chances(analysis) is None:  # the engine may have to compile first
                with interruptible(), progress("Playing the shots again", not visible):
                    chances_of(analysis)
            yield analysis


def _print_json(logs: list[Path]) -> None:
    from fuzbai_app.controllers.export import write_json

    # Through a file, so that a bad log leaves no half of a list on standard output.
    with tempfile.SpooledTemporaryFile(2**22, "w+", encoding="utf-8") as spool:
        with suppress(Stopped), uninterrupted():
            write_json(_until_stopped(logs), spool)
        spool.seek(0)
        shutil.copyfileobj(spool, sys.stdout)


def _print_text(logs: list[Path]) -> None:
    from fuzbai_app.analysis.advice.games import RecentGames
    from fuzbai_app.analysis.advice.wording import advice_lines
    from fuzbai_app.analysis.coaching import coaching_table
    from fuzbai_app.analysis.summary import coaching_totals, result_of, totals_of

    pool = RecentGames()
    with uninterrupted():
        results = list(map(result_of, _printed(_until_stopped(logs, visible=not sys.stdout.isatty()), pool)))
        header, *rows = totals_of(results)
        for advice in pool.advice():
            print(f"Advice for {one_line(player_title(advice.player))}", *advice_lines(advice), sep="\n  ", end="\n\n")
        if len(results) > 1 and (counts := coaching_totals(results)):
            players, *numbers = coaching_table(counts)
            print_table(players, numbers)
            print()
        if len(results) > 1 and rows:
            print_table(header, [[player_title(name), *cells] for name, *cells in rows])


def _printed(analyses: Iterable["Analysis"], pool: "RecentGames") -> Iterator["Analysis"]:
    from fuzbai_app.analysis import summary
    from fuzbai_app.analysis.advice.rods import rod_statistics
    from fuzbai_app.analysis.advice.wording import rod_rows
    from fuzbai_app.analysis.chances.judge import chances_of
    from fuzbai_app.analysis.coaching import CoachingNumbers
    from fuzbai_app.analysis.uncertain import uncertain_moments
    from fuzbai_app.core.table.teams import Team

    for analysis in analyses:
        stats, names = analysis.statistics(), [one_line(name) for name in analysis.log.header.titles]
        game = f", game {analysis.log.game_number}" if analysis.log.game_number else ""
        print(one_line(analysis.log.path) + game, one_line(summary.table_line(stats.table)), sep="\n")
        print(f"{summary.game_line(stats)}\n")
        chances, (goals, *rows) = chances_of(analysis), summary.team_rows(stats)
        print_table(summary.team_header(names), [goals, summary.expected_goals_row(chances), *rows])
        if chances and chances.assumed:
            print(chances.assumed)
        for moment in uncertain_moments(analysis):
            print(f"To check at {analysis.log.clock.text(moment.time)}: {moment.reason}")
        print()
        if analysis.attributed:
            players, *numbers = CoachingNumbers(analysis).table()
            print_table(players, numbers)
            print()
        for team in Team:
            if rods := rod_statistics(analysis, team, chances):
                (_, *roles), *by_rod = rod_rows(rods)
                print_table([f"{names[team]} ({team.label})", *roles], by_rod)
                print()
        pool.add(analysis)
        yield analysis


def export(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A match log.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .csv or .mp4 file.")],
    start: Annotated[
        float, typer.Option(help="Seconds into the log at which to begin.", show_default=False)
    ] = -math.inf,
    end: Annotated[float, typer.Option(help="Seconds into the log at which to stop.", show_default=False)] = math.inf,
    speed: Annotated[float, typer.Option(help="A video's speed, from 0.1 to 8.")] = 1.0,
    force: options.Force = False,
) -> None:
    """Write a log as the lab's CSV, or as video."""
    from fuzbai_app.controllers.export import EXPORT_SUFFIXES, export_log

    options.check_output(output, force, [log], EXPORT_SUFFIXES)
    with progress("Exporting") as show:
        export_log(log, output, (start, end), speed, show)
    print(f"Wrote {output}")


def reel(
    logs: options.Logs,
    output: Annotated[Path, typer.Option("--output", "-o", help="An .mp4 file.")],
    moments: Annotated[int, typer.Option(min=1, max=1000, help="The most moments to show.")] = 20,
    upright: Annotated[bool, typer.Option("--upright", help="For a phone that is held upright.")] = False,
    force: options.Force = False,
) -> None:
    """A video of the goals and turning points, with captions and sound."""
    from fuzbai_app.controllers.export import reel_of_logs

    logs = _with_folders_listed(logs)
    options.check_output(output, force, logs, (".mp4",))
    logs = _each_game_once(logs)
    with progress("Filming") as show:
        reel_of_logs(logs, output, moments, show, upright)
    print(f"Wrote {output}")
