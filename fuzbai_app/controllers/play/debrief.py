"""What the end card says of a game: why it went so, three statistics, the best goal and one thing to practise."""

import math
from typing import NamedTuple

from fuzbai_app.analysis.findings import goal_story
from fuzbai_app.analysis.guide.explanation import explain
from fuzbai_app.analysis.guide.faults import GameReason
from fuzbai_app.analysis.match import Analysis, MatchStatistics
from fuzbai_app.analysis.shots import Goal
from fuzbai_app.controllers.play.cards import Debrief, Practise, Statistic
from fuzbai_app.core.table.teams import Team

# Of those that tell much the same, only one is shown.
_KINDS = (
    {"shots": "Shots", "on_target": "Shots on target"},
    {"passes": "Passes", "turnovers": "Balls lost"},
    {"saves": "Saves"},
)
_SPELL = 4.0  # s of possession that count as one event, to compare it with counts


class _Telling(NamedTuple):
    gap: float
    statistic: Statistic


def debrief(analysis: Analysis, team: Team) -> Debrief:
    """From this team's side."""
    stats, goal = analysis.statistics(), _best_goal(analysis, team)
    best = (goal_story(analysis, goal), goal.event) if goal else None
    explanation = explain(analysis, team)  # as the guided review has it
    why = explanation.sentence if explanation.has_reason else ""
    return Debrief(_statistics(stats, team), best, _to_practise(explanation.practise), why)


def _sides(pair: tuple[int, int] | None, team: Team) -> tuple[int, int]:
    return (pair[team], pair[team.opponent]) if pair else (0, 0)


def _gap(own: float, other: float) -> float:
    """In standard deviations of what chance alone would give."""
    return abs(own - other) / math.sqrt(own + other) if own + other else -1.0


def _statistics(stats: MatchStatistics, team: Team) -> list[Statistic]:
    """The three in which the sides differed most."""
    found = []
    for kind in _KINDS:
        counts = {title: _sides(getattr(stats, name), team) for name, title in kind.items()}
        found.append(max(_Telling(_gap(*n), Statistic(title, str(n[0]), str(n[1]))) for title, n in counts.items()))
    if stats.possession:
        own, spells = round(stats.possession[team], 2), stats.duration / _SPELL
        possession = Statistic("Possession", f"{own:.0%}", f"{1 - own:.0%}")
        found.append(_Telling(_gap(own * spells, (1 - own) * spells), possession))
    return [each.statistic for each in sorted(found, reverse=True)[:3]]


def _best_goal(analysis: Analysis, team: Team) -> Goal | None:
    """A struck one before a rebound and a clean one before a deflection; then the hardest, from furthest out."""
    line = analysis.log.table.goal_line(team)
    merits = {
        goal: (kick.struck, goal.deflected_by is None, kick.speed * (1 + abs(line - kick.x)))
        for goal in analysis.goals
        if goal.team is team and (kick := goal.kick) and not goal.own
    }
    return max(merits, key=lambda goal: merits[goal], default=None)


def _to_practise(fault: GameReason | None) -> Practise | None:
    return Practise(fault.exercise.drill, fault.exercise.tip) if fault and fault.exercise else None
