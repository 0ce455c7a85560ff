"""Statistics laid out for people and for scripts: one game's, and each player's totals over several."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from fuzbai_app.analysis.advice.rods import rod_statistics
from fuzbai_app.analysis.advice.sides import pooled_players
from fuzbai_app.analysis.advice.wording import rods_json
from fuzbai_app.analysis.chances.judge import chances_of
from fuzbai_app.analysis.chances.results import Chances
from fuzbai_app.analysis.coaching import CoachingNumbers, Count
from fuzbai_app.analysis.findings import findings, goal_story
from fuzbai_app.analysis.match import Analysis, MatchStatistics
from fuzbai_app.analysis.shots import Goal, Outcome, Shot
from fuzbai_app.analysis.sight import NOT_SEEN
from fuzbai_app.analysis.uncertain import uncertain_moments
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.core.table.rod import ROD_LABELS
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.recording.players import ALL_ROLES, Participant, participants
from fuzbai_app.runtime.names import name_key

UNAVAILABLE = "unavailable"
ABANDONED = "Abandoned before its end, so it counts in no total."
DRILL = "A drill: its score is successes against misses, and it counts in no total."
INFERRED = "Nobody refereed: goals are inferred from the ball's track."
_COUNTS = {
    "shots": "Shots",
    "on_target": "On target",
    "saves": "Saves",
    "passes": "Passes",
    "turnovers": "Turnovers",
    "touches": "Touches",
    "fouls": "Fouls",
    "own_goals": "Own goals",
}


class GameSummary(NamedTuple):
    """Holds all that the totals need of a game."""

    players: list[tuple[Participant, MatchStatistics]]  # each with the statistics of their own rods
    stats: MatchStatistics
    coaching: list[Counter[Count]]  # each player's; none if touches can't be put down to rods


def result_of(analysis: Analysis) -> GameSummary:
    stats, players = analysis.statistics(), pooled_players(analysis.log.header, analysis.log.swaps)
    own = (stats if player.roles == ALL_ROLES else analysis.statistics(player=player) for player in players)
    coaching = list(map(CoachingNumbers(analysis).counts, players)) if analysis.attributed else []
    return GameSummary(list(zip(players, own, strict=True)), stats, coaching)


def coaching_totals(results: Iterable[GameSummary]) -> dict[str, Counter[Count]]:
    """Adds up each person's numbers, whichever end and position they had."""
    names: dict[str, str] = {}
    totals: dict[str, Counter[Count]] = defaultdict(Counter)
    for result in results:
        for (player, _), counts in zip(result.players, result.coaching if result.stats.in_totals else (), strict=False):
            totals[names.setdefault(name_key(player.name), player_title(player.name))].update(counts)
    return totals


def table_in_words(table: Table) -> str:
    """Gives the table's name, and its size unless the name includes it."""
    size = f"{table.length * 1000:.0f} × {table.width * 1000:.0f} mm"
    parts = [table.name]
    if size not in table.name:
        parts.append(size)
    if not table.has_rods:
        parts.append("rods unknown")
    elif not table.ramps:
        parts.append("no ramps")
    return ", ".join(parts)


def table_line(table: Table) -> str:
    return f"Table: {table_in_words(table)}."


def unknown_angles(log: MatchLog) -> str:
    """The note is empty if every rod that is drawn has its angle."""
    unknown = np.isnan(log.frames.rod_angle[np.isfinite(log.frames.rod_position)])
    if not (log.table.has_rods and unknown.any()):
        return ""
    if unknown.all():
        return "The rods' angles are unknown, so figures are drawn upright."
    return f"The rods' angles are unknown {max(0.01, unknown.mean()):.0%} of the time; figures are then drawn upright."


def team_header(names: Sequence[str]) -> tuple[str, str, str]:
    return "", f"{names[Team.RED]} (red)", f"{names[Team.BLUE]} (blue)"


def team_rows(stats: MatchStatistics) -> list[tuple[str, str, str]]:
    """Each row has a title, red's value and blue's."""

    def line(title: str, pair: Any, show: Callable[[Any], str] = str) -> tuple[str, str, str]:
        return (title, UNAVAILABLE, UNAVAILABLE) if pair is None else (title, show(pair[0]), show(pair[1]))

    possession = line("Possession", stats.possession, "{:.0%}".format)
    if stats.in_sight.unseen and stats.possession is None and stats.seconds_by_rod is not None:
        possession = "Possession", NOT_SEEN, NOT_SEEN
    no_shot = NOT_SEEN if stats.in_sight.unseen else "none"
    return [
        line("Goals", stats.score),
        possession,
        *(line(title, getattr(stats, name)) for name, title in _COUNTS.items()),
        line("Fastest shot", stats.shots and stats.fastest_shot, lambda v: no_shot if v is None else f"{v:.1f} m/s"),
    ]


def expected_goals_row(chances: Chances | None) -> tuple[str, str, str]:
    red, blue = (f"{goals:.1f}" for goals in chances.expected_goals()) if chances else (UNAVAILABLE, UNAVAILABLE)
    return "Expected goals", red, blue


def game_line(stats: MatchStatistics) -> str:
    dead, touches = (UNAVAILABLE if value is None else value for value in (stats.dead_balls, stats.all_touches))
    line = f"Playing time: {stats.duration:.0f} s. Touches: {touches}. Dead balls: {dead}."
    line = f"{line} {stats.in_sight.in_words}".strip()
    if stats.drill:
        return f"{DRILL} {line}"
    if stats.inferred:
        return f"{line} {INFERRED}"
    return f"{ABANDONED} {line}" if stats.abandoned else line


def totals_title(games: Sequence[MatchStatistics]) -> str:
    counted = [game for game in games if game.in_totals]
    drills = sum(game.drill for game in games)
    if not counted:
        return "No totals: drills and abandoned games have none" if drills else "No totals: every game was abandoned"
    title = f"Totals over {len(counted)} {'game' if len(counted) == 1 else 'games'}"
    tables = {replace(table, name="Table", note="") for table in {game.table for game in counted}}
    if len(tables) > 1:
        title += f" on {len(tables)} different tables"
    left_out = []
    if abandoned := len(games) - len(counted) - drills:
        left_out.append(f"{abandoned} abandoned")
    if drills:
        left_out.append(f"{drills} {'drill' if drills == 1 else 'drills'}")
    return f"{title}, leaving out {' and '.join(left_out)}" if left_out else title


def totals_of(results: Iterable[GameSummary]) -> list[list[str]]:
    """Returns a header and a row for each name, whichever colour it had.

    Drills and abandoned games are left out, and free play is neither won, drawn nor lost.
    A sum leaves out logs that can't tell.
    """
    sides: dict[str, list[tuple[str, Team, MatchStatistics]]] = defaultdict(list)
    for result in results:
        for player, stats in result.players if result.stats.in_totals else ():
            sides[name_key(player.name)].append((player.name, player.team, stats))
    rows = [["Player", "Games", "Won", "Drawn", "Lost", "Goals", "Against", "Possession", *_COUNTS.values()]]
    for games in sorted(sides.values(), key=len, reverse=True):
        scores = [(f.score[team], f.score[team.opponent]) for _, team, f in games if f.score]
        leads = [f.score[team] - f.score[team.opponent] for _, team, f in games if f.score and not f.free_play]
        shares = [
            (f.possession[t], f.seconds_by_rod.sum())
            for _, t, f in games
            if f.possession and f.seconds_by_rod is not None
        ]
        sums: list[list[int]] = [
            [lead > 0 for lead in leads],
            [lead == 0 for lead in leads],
            [lead < 0 for lead in leads],
            [own for own, _ in scores],
            [other for _, other in scores],
            *([getattr(f, name)[team] for _, team, f in games if getattr(f, name)] for name in _COUNTS),
        ]
        cells = [str(sum(values)) if values else UNAVAILABLE for values in sums]
        share = (
            f"{sum(s * held for s, held in shares) / sum(held for _, held in shares):.0%}" if shares else UNAVAILABLE
        )
        rows.append([games[0][0], str(len(games)), *cells[:5], share, *cells[5:]])
    return rows


def _shot_json(shot: Shot, chance: float | None) -> dict[str, Any]:
    ended = shot.outcome is not Outcome.UNSEEN
    return {
        "time": shot.time,
        "team": shot.team.label,
        "rod": shot.rod,
        "speed": shot.speed,
        "outcome": shot.outcome if ended else None,
        "crossing": shot.crossing if ended else None,
        "chance": chance,
    }


def _goal_json(analysis: Analysis, goal: Goal, chances: Mapping[float, float]) -> dict[str, Any]:
    kick, players = goal.kick, participants(analysis.log.header, analysis.log.swaps)
    return {
        "time": goal.time,
        "team": goal.team.label,
        "story": goal_story(analysis, goal),
        "seen": goal.seen,
        "rod": goal.rod,
        "player": next((one.name for one in players if one.holds(goal.rod, kick.time if kick else goal.time)), None),
        "speed": kick.speed if kick and kick.measured else None,
        "chance": chances.get(kick.time) if kick and not goal.own else None,
        "deflected_by": goal.deflected_by,
    }


def _player_json(player: Participant, coaching: CoachingNumbers | None) -> dict[str, Any]:
    own = coaching.of(player) if coaching else []
    times = {count.value: [moment.time for moment in own if moment.count is count] for count in Count}
    return {
        "name": player.name,
        "team": player.team.label,
        "rods": [role.label for role in player.roles],
        "swaps": player.swaps,
        "coaching": coaching and {key: {"count": len(found), "moments": found} for key, found in times.items()},
    }


def as_json(analysis: Analysis) -> dict[str, Any]:
    """It runs the batch engine for a log whose chances aren't cached."""
    stats, log, chances = analysis.statistics(), analysis.log, chances_of(analysis)

    def teams(pair: Any) -> dict[str, Any] | None:
        return None if pair is None else {"red": pair[0], "blue": pair[1]}

    by_rod, coaching = stats.seconds_by_rod, CoachingNumbers(analysis)
    rods = [rods_json(rod_statistics(analysis, team, chances)) for team in Team]
    chance_at = {shot.time: shot.chance for shot in chances.shots} if chances else {}
    shots = [_shot_json(shot, chance_at.get(shot.time)) for shot in analysis.shots]
    goals = [_goal_json(analysis, goal, chance_at) for goal in analysis.goals]
    return {
        "log": log.path,
        "source": log.header.source,
        "table": log.table.name,
        "red": log.header.red,
        "blue": log.header.blue,
        "players": [_player_json(player, coaching if analysis.attributed else None) for player in coaching.players],
        "game": log.game_number or None,
        "start": log.start,
        "end": log.end,
        "started_at": log.header.started_at,
        "score": stats.score,
        "score_inferred": stats.inferred,
        "abandoned": stats.abandoned,
        "drill": log.header.drill or None,
        "duration": stats.duration,
        "frames": stats.frames,
        "share_seen": round(stats.in_sight.share, 4),
        "seconds_not_seen": stats.in_sight.unseen,
        "possession": teams(stats.possession),
        "possession_seconds_by_rod": None
        if by_rod is None
        else dict(zip(ROD_LABELS, by_rod.round(3).tolist(), strict=True)),
        **{name: teams(getattr(stats, name)) for name in _COUNTS},
        "expected_goals": teams(chances and [round(goals, 4) for goals in chances.expected_goals()]),
        "expected_goals_assume": (chances and chances.assumed) or None,
        "rods": teams(rods) if analysis.attributed else None,
        "coaching": teams([coaching.as_json(team) for team in Team]) if analysis.attributed else None,
        "all_touches": stats.all_touches,
        "dead_balls": stats.dead_balls,
        "goal_list": None if stats.score is None else goals,
        "shot_list": shots if analysis.attributed else None,
        "uncertain": [{"time": moment.time, "reason": moment.reason} for moment in uncertain_moments(analysis)],
        "findings": [{"team": f.team.label, "text": f.text, "moments": f.moments} for f in findings(analysis)],
        "bookmarks": [mark._asdict() for mark in log.bookmarks],
    }
