"""Rods' statistics, advice and a player's page, laid out for people and for scripts."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from fuzbai_app.analysis.advice.results import (
    Advice,
    Change,
    LogMoment,
    Point,
    Progress,
    RodFinding,
    RodStatistics,
    Series,
)
from fuzbai_app.analysis.coaching import coaching_table
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.core.table.teams import Role
from fuzbai_app.runtime.wording import counted

# The factor from SI, and the decimals.
_UNITS = {"mm": (1000, 0), "ms": (1000, 0), "m/s": (1, 2), "s": (1, 1)}
_ROWS = (
    ("shots_faced", "Shots faced", ""),
    ("blocked", "Blocked", ""),
    ("let_through", "Let through", ""),
    ("reaction", "Reaction time", "ms"),
    ("won", "Balls won", ""),
    ("lost", "Balls lost", ""),
    ("passes_tried", "Passes tried", ""),
    ("passes_completed", "Passes completed", ""),
    ("shots", "Shots", ""),
    ("goals", "Goals", ""),
    ("own_goals", "Own goals", ""),
    ("chances_made", "Chances made", "goals"),
    ("chances_given", "Chances given away", "goals"),
)
_VAGUE_RATING = 1500  # points; an interval wider than that spans all the levels
_FEWEST_REACTIONS = 5  # one slide that happened to start with the kick would rule the mean of fewer


def shown(value: float | None, unit: str) -> str:
    """The value is in SI, or a share from 0 to 1, whatever unit it is shown in."""
    if value is None:
        return "–"
    if unit == "°":
        return f"{math.degrees(value):.0f}°"
    if unit in _UNITS:
        factor, decimals = _UNITS[unit]
        return f"{value * factor:.{decimals}f} {unit}"
    return format(value, {"%": ".0%", "goals": ".1f"}.get(unit, ".0f"))


def _cell(rod: RodStatistics, name: str, unit: str) -> str:
    too_few = name == "reaction" and rod.reactions < _FEWEST_REACTIONS
    return shown(None if too_few else getattr(rod, name), unit)


def rod_rows(rods: Sequence[RodStatistics]) -> list[list[str]]:
    """Returns a header, and a row for each statistic."""
    rows = ([title, *(_cell(rod, name, unit) for rod in rods)] for name, title, unit in _ROWS)
    return [["", *(rod.role.label.title() for rod in rods)], *rows]


def coaching_rows(progress: Progress) -> list[list[str]]:
    """Returns a header, and a row for each of the coaches' numbers."""
    return coaching_table({"Over all the games": {count: len(found) for count, found in progress.coaching.items()}})


def advice_lines(advice: Advice) -> list[str]:
    weaknesses = (f"Weakness: {finding.text} {finding.advice}" for finding in advice.findings)
    return [*weaknesses, *(f"Strength: {finding.text}" for finding in advice.strengths), advice.basis]


def headline(progress: Progress) -> str:
    parts = [f"{player_title(progress.player)}: {counted(len(progress.games), 'game')}"]
    if leads := [game.score[0] - game.score[1] for game in progress.games if game.score]:
        won, lost = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
        parts[0] += f", {won} won, {len(leads) - won - lost} drawn and {lost} lost"
    if progress.rating.points:
        now = progress.rating.points[-1]
        value, low, high = (round(points, -1) for points in (now.value, now.low, now.high))
        if high - low > _VAGUE_RATING:
            parts.append("The goals don't tell a rating yet")
        else:
            parts.append(f"Rating from goals: about {value:.0f} ({low:.0f} to {high:.0f})")
    elif progress.games:
        parts.append("No rating, which needs a game against a built-in agent")
    if progress.left_out:
        parts.append(f"Drills and abandoned games left out: {progress.left_out}")
    if progress.copies:
        parts.append(f"Copies of other logs left out: {progress.copies}")
    return f"{'. '.join(parts)}. {progress.in_sight.in_words}".strip()


def _point_text(point: Point, unit: str) -> str:
    low, high = (shown(value, unit).split()[0] for value in (point.low, point.high))
    games = f"game {point.first}" if point.first == point.last else f"games {point.first}–{point.last}"
    return f"{shown(point.value, unit)} ({low} to {high}), {games}"


def series_rows(progress: Progress) -> list[list[str]]:
    """Returns a header, and each statistic in the first stretch of games and in the last, with its interval."""
    rows = [["Against the average opponent", "At first", "Lately", "Usual"]]
    for series in (progress.expected_for, progress.expected_against, *progress.rod_series):
        if series.points:
            *earlier, last = (_point_text(point, series.unit) for point in series.points)
            title = f"{series.role.label.title()}: {series.title.lower()}" if series.role else series.title
            rows.append([title, earlier[0] if earlier else "–", last, shown(series.points[-1].usual, series.unit)])
    return rows


def _label(role: Role | None) -> str | None:
    return role.label if role else None


def rods_json(rods: Sequence[RodStatistics]) -> dict[str, Any] | None:
    return {rod.role.label: {name: getattr(rod, name) for name, _, _ in _ROWS} for rod in rods} or None


def _finding_json(finding: RodFinding) -> dict[str, Any]:
    return {
        "rod": finding.role.label,
        "text": f"{finding.text} {finding.advice}".strip(),
        "measure": finding.measure,
        "count": finding.count,
        "out_of": finding.out_of,
        "evidence": round(finding.evidence, 2),
        "moments": _moments_json(finding.moments),
    }


def _moments_json(moments: Sequence[LogMoment]) -> list[dict[str, Any]]:
    return [{"log": one.log, "time": one.time, "team": one.team.label} for one in moments]


def _change_json(change: Change) -> dict[str, Any]:
    return {"rod": _label(change.role), "text": change.text, "evidence": round(change.evidence, 2)}


def _points(series: Series) -> list[dict[str, Any]]:
    return [asdict(point) for point in series.points]


def as_json(progress: Progress) -> dict[str, Any]:
    return {
        "player": progress.player,
        "games": len(progress.games),
        "left_out": progress.left_out,
        "copies": progress.copies,
        "share_seen": round(progress.in_sight.share, 4),
        "findings": [_finding_json(finding) for finding in progress.advice.findings],
        "strengths": [_finding_json(finding) for finding in progress.advice.strengths],
        "basis": progress.advice.basis,
        "practise_next": progress.practise_next,
        "improved": [_change_json(change) for change in progress.improved],
        "worsened": [_change_json(change) for change in progress.worsened],
        "rating": _points(progress.rating),
        "expected_goals": {"for": _points(progress.expected_for), "against": _points(progress.expected_against)},
        "rods": rods_json(progress.rods),
        "coaching": {
            count.value: {"count": len(found), "moments": _moments_json(found)}
            for count, found in progress.coaching.items()
        }
        or None,
        "rods_over_time": [
            {"rod": _label(series.role), "measure": series.key, "points": _points(series)}
            for series in progress.rod_series
        ],
        "game_list": [vars(game) | {"log": game.log, "team": game.team.label} for game in progress.games],
        "unreadable": progress.unreadable,
    }
