"""The numbers in plain words: how each goal came about, and what each side could practise."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from fuzbai_app.analysis.match import WHOLE, Analysis, Range, within
from fuzbai_app.analysis.shots import Goal, Outcome
from fuzbai_app.runtime.wording import counted
from fuzbai_app.table.events import Call
from fuzbai_app.table.rod import ROD_LABELS, ROD_ROLES
from fuzbai_app.table.table import Table
from fuzbai_app.table.teams import Team

_Key = TypeVar("_Key")


@dataclass(frozen=True)
class Finding:
    team: Team
    text: str
    moments: list[float]


def goal_story(analysis: Analysis, goal: Goal) -> str:
    kick = goal.kick
    if analysis.log.header.drill:
        return goal.event.reason
    if goal.event.call is Call.PENALTY_GOAL:
        return f"Given for {goal.event.reason[:1].lower()}{goal.event.reason[1:]}"
    if kick is None:
        return "No touch was found before it"
    if kick.rod is None:
        return f"Sent in at {kick.speed:.1f} m/s"
    rod = analysis.log.table.rods[kick.rod]
    if goal.own:
        return f"Own goal {'by' if kick.struck else 'off'} the {rod.label}"
    story = f"{rod.role.label.title()} {'shot' if kick.struck else 'rebound'} at {kick.speed:.1f} m/s"
    first = bisect_left(analysis.touches, kick.rally, key=lambda touch: touch.rally)
    rally = analysis.touches[first : bisect_left(analysis.touches, kick.time, key=lambda touch: touch.time)]
    source = next(
        (analysis.log.table.rods[touch.rod] for touch in reversed(rally) if touch.rod not in (kick.rod, None)), None
    )
    if source is None:
        story += ", straight from the serve"
    else:
        story += f", fed by the {source.role.label}" if source.team is goal.team else f", won from the {source.label}"
    return story if goal.deflected_by is None else f"{story}, in off the {ROD_LABELS[goal.deflected_by]}"


def _commonest(pairs: Iterable[tuple[_Key, float]]) -> tuple[_Key, list[float]] | None:
    """The key that comes most often, with its moments, if it comes more than once."""
    groups = defaultdict(list)
    for key, time in pairs:
        groups[key].append(time)
    best = max(groups.items(), key=lambda group: len(group[1]), default=None)
    return best if best and len(best[1]) > 1 else None


def _part_of_goal(table: Table, defender: Team, y: float) -> str:
    """As the defending goalkeeper faces the field."""
    off = (y - table.middle) * defender.forward
    return (
        "through the middle"
        if abs(off) < table.goal_width / 6
        else f"on the goalkeeper's {'right' if off > 0 else 'left'}"
    )


def _for_team(analysis: Analysis, team: Team, span: Range) -> Iterator[tuple[str, list[float]]]:
    against = [goal for goal in within(analysis.goals, span) if goal.team is not team]
    if own := [goal.time for goal in against if goal.own]:
        yield f"Put {len(own)} of the {len(against)} conceded into its own goal. Practise the ball behind a rod.", own
    if found := _commonest((g.kick.rod, g.time) for g in against if g.kick and g.kick.rod is not None and not g.own):
        yield (
            f"Conceded {len(found[1])} of {len(against)} to the {ROD_LABELS[found[0]]}. Practise blocking that rod.",
            found[1],
        )
    if part := _commonest(
        (_part_of_goal(analysis.log.table, team, g.crossing), g.time) for g in against if g.crossing is not None
    ):
        yield f"Conceded {len(part[1])} of {len(against)} {part[0]}.", part[1]
    lost = [move for move in within(analysis.moves, span) if not move.is_pass and move.start.team is team]
    if found := _commonest((move.start.rod or 0, move.time) for move in lost):
        role = ROD_ROLES[found[0]].label
        yield (
            f"The {role} lost the ball most: {len(found[1])} of {len(lost)} turnovers. Practise passing from it.",
            found[1],
        )
    shots = [shot for shot in within(analysis.shots, span) if shot.team is team]
    for outcome, advice in ((Outcome.BLOCKED, "Move the ball sideways first."), (Outcome.WIDE, "Practise aiming.")):
        failed = [shot.time for shot in shots if shot.outcome is outcome]
        if len(failed) >= max(3, len(shots) / 2):
            yield f"{len(failed)} of {len(shots)} shots were {outcome}. {advice}", failed
    if fouls := [event.time for event in analysis.calls(Call.FOUL, span) if event.team is team]:
        yield f"Gave away {counted(len(fouls), 'foul')}.", fouls


def findings(analysis: Analysis, span: Range = WHOLE) -> list[Finding]:
    """The losing side's come first. A drill has none: each miss in it carries its own hint."""
    if analysis.log.header.drill:
        return []
    red, blue = analysis.log.score or (0, 0)
    teams = (Team.BLUE, Team.RED) if blue < red else (Team.RED, Team.BLUE)
    return [Finding(team, *finding) for team in teams for finding in _for_team(analysis, team, span)]
