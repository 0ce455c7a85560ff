"""One game in plain words: how each goal came about, and the weaknesses that it is enough to show."""

from bisect import bisect_left
from dataclasses import dataclass

from fuzbai_app.analysis.advice.games import advice_for
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.shots import Goal
from fuzbai_app.analysis.sight import NOT_SEEN
from fuzbai_app.analysis.touches import Touch
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.rod import ROD_LABELS
from fuzbai_app.core.table.teams import Team


@dataclass(frozen=True)
class GameFinding:
    team: Team
    text: str
    moments: list[float]


def goal_story(analysis: Analysis, goal: Goal) -> str:
    kick = goal.kick
    if analysis.log.header.drill:
        return goal.event.reason
    if goal.event.call is Call.PENALTY_GOAL:
        return f"Given for {goal.event.reason[:1].lower()}{goal.event.reason[1:]}"
    if goal.rod is not None and (kick is None or kick.rod != goal.rod):
        return f"By the {ROD_LABELS[goal.rod]}, as the user said. The shot was {NOT_SEEN}"
    if kick is None:
        return "No touch was found before it" if goal.seen else f"The shot was {NOT_SEEN}"
    speed = f"at {kick.speed:.1f} m/s" if kick.measured else f"at a speed that was {NOT_SEEN}"
    if kick.rod is None:
        return f"Sent in {speed}"
    rod = analysis.log.table.rods[kick.rod]
    if goal.own:
        return f"Own goal {'by' if kick.struck else 'off'} the {rod.label}"
    story = f"{rod.role.label.title()} {'shot' if kick.struck else 'rebound'} {speed}"
    story += _origin(analysis, kick)
    return story if goal.deflected_by is None else f"{story}, in off the {ROD_LABELS[goal.deflected_by]}"


def _origin(analysis: Analysis, kick: Touch) -> str:
    """Says how the ball came to the rod that kicked it, if that was seen."""
    first = bisect_left(analysis.touches, kick.rally, key=lambda touch: touch.rally)
    rally = analysis.touches[first : bisect_left(analysis.touches, kick.time, key=lambda touch: touch.time)]
    for touch in reversed(rally):
        if touch.rod is not None and touch.rod != kick.rod:
            if not analysis.sight.shows(touch.time, kick.time):
                return ""
            rod = analysis.log.table.rods[touch.rod]
            return f", fed by the {rod.role.label}" if rod.team is kick.team else f", won from the {rod.label}"
    serves = analysis.calls(Call.SERVE, (analysis.log.start, kick.time))
    served = serves[-1].time if serves else analysis.log.start
    seen = analysis.sight.shows_serve(served) and analysis.sight.shows(served, kick.time)
    return ", straight from the serve" if seen else ""


def findings(analysis: Analysis) -> list[GameFinding]:
    """A person's findings come first. A drill has none, since each miss in it carries its own hint."""
    return [
        GameFinding(found.moments[0].team, f"{found.text} {found.advice}", [moment.time for moment in found.moments])
        for advice in advice_for([analysis])
        for found in advice.findings
    ]
