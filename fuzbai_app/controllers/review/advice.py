"""Advice, rods' statistics and a player's progress in words, and the drills that come of them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path

from fuzbai_app.analysis.advice import wording
from fuzbai_app.analysis.advice.progress import names_in, progress_of
from fuzbai_app.analysis.advice.results import Advice, LogMoment, PracticeKind, Progress, RodFinding
from fuzbai_app.analysis.advice.rods import rod_statistics
from fuzbai_app.analysis.chances.results import Chances
from fuzbai_app.analysis.coaching import ROWS, Count
from fuzbai_app.analysis.match import Analysis, Range
from fuzbai_app.core.rules.clock import PlayingClock
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Role, Team
from fuzbai_app.play.drills.own_drills import Conceded, OwnDrill, Wasted, balls_had, balls_let_through
from fuzbai_app.play.seats.roster import BUILT_IN
from fuzbai_app.recording.library import read_clock
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime import jobs
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.names import name_key
from fuzbai_app.runtime.pages import template
from fuzbai_app.runtime.wording import counted, shortened

_LINKED = 6  # of a finding's moments: the latest
_LISTED_LOGS = 20  # the latest, whose moments are listed under one of the coaches' numbers
_DRILL_LOGS = 6  # the latest, from which a drill takes its situations


def listed(advice: Advice) -> tuple[RodFinding, ...]:
    """In the order in which links number them."""
    return *advice.findings, *advice.strengths


def _clock(log: Path | None) -> PlayingClock:
    with suppress(FuzbaiError):  # the link says what is wrong with its log when it is followed
        if log:
            return read_clock(log)
    return PlayingClock()


def advice_html(players: Sequence[Advice], progress: Progress | None = None) -> str:
    return template("review_advice.html").render(
        players=players,
        progress=progress,
        listed=listed,
        linked=_LINKED,
        clock=cache(_clock),
        counted=counted,
        shortened=shortened,
        player_title=player_title,
    )


def rods_html(analysis: Analysis, span: Range, chances: Chances | None) -> str:
    """A person's rods come first."""
    header = analysis.log.header
    teams = sorted(Team, key=lambda team: team not in header.human_teams)
    sides = [(team, rod_statistics(analysis, team, chances, span)) for team in teams]
    tables = [(team, wording.rod_rows(rods)) for team, rods in sides if rods]
    names, seen = [shortened(name) for name in header.titles], analysis.in_sight(span).in_words
    return template("review_rods.html").render(names=names, tables=tables, seen=seen)


def all_rods_html(progress: Progress) -> str:
    tables = [(None, wording.rod_rows(progress.rods))] if progress.rods else []
    return template("review_rods.html").render(tables=tables, seen=progress.in_sight.in_words)


def counts_html(progress: Progress, chosen: Count | None = None) -> str:
    """The coaches' numbers over all the games. Under the chosen one stand its moments in the latest logs."""
    moments = list(enumerate(progress.coaching[chosen])) if chosen else []
    by_log = [(log, list(group)) for log, group in groupby(moments, lambda numbered: numbered[1].log)]
    dates = {game.log: game.started_at[:16].replace("T", " ") for game in progress.games}
    games = []
    for log, found in reversed(by_log[-_LISTED_LOGS:]):
        clock = _clock(log)
        games.append((dates[log], [(number, clock.text(moment.time)) for number, moment in found]))
    return template("review_counts.html").render(
        rows=ROWS,
        counts=progress.coaching,
        opened=next((row for row in ROWS if chosen in row.counts), None),
        games=games,
        seen=progress.in_sight.in_words,
    )


def drill_in(log: MatchLog, team: Team, role: Role, practice: PracticeKind, times: Sequence[float]) -> OwnDrill:
    """It has no balls if none was seen to reach the rod at those times."""
    kind, balls_of = (Conceded, balls_let_through) if practice is PracticeKind.CONCEDED else (Wasted, balls_had)
    return kind(role=role, balls=tuple(balls_of(log, team, role, times)))


def drill_from(moments: Sequence[LogMoment], role: Role, practice: PracticeKind) -> tuple[OwnDrill, Table]:
    """On the table of the latest moment, and from the games on that table."""
    games = [(key, [m.time for m in group]) for key, group in groupby(moments, lambda m: (m.log, m.team))]
    table, drills = None, []
    for (path, team), times in reversed(games[-_DRILL_LOGS:]):
        if path:
            log = load_log(path)
            table = table or log.table
            if log.table.has_rods and log.table.same_as(table):
                drills.append(drill_in(log, team, role, practice, times))
    balls = tuple(ball for drill in drills for ball in drill.balls)
    if table is None or not balls:
        raise FuzbaiError(f"The ball wasn't seen to reach the {role.label} at those moments, so there is no drill.")
    return replace(drills[0], balls=balls), table


def player_page(name: str | None, paths: Sequence[Path], progress: jobs.Progress) -> tuple[list[str], Progress]:
    """Everybody's name, and this one's progress. With no name, that of whoever played most, built-in agents last."""
    names = names_in(paths)
    if not names:
        raise FuzbaiError("No game was played to its end yet, so nobody has a page.")
    first = min(names, key=lambda one: one in BUILT_IN)
    if name and name_key(name) not in map(name_key, names):  # advice names each side of a player who met itself
        name = name.removesuffix(" (red)").removesuffix(" (blue)")
    return names, progress_of(name or first, paths, progress)
