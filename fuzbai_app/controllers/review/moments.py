"""Everything in a game that one can jump to, in one list."""

from dataclasses import dataclass

from fuzbai_app.analysis.findings import goal_story
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.controllers.calls import headline, is_news
from fuzbai_app.table.events import GOALS, Call
from fuzbai_app.table.teams import Team

KINDS = ("goal", "shot", "foul", "pass", "turnover", "call")


@dataclass(frozen=True)
class Moment:
    time: float
    kind: str
    team: Team | None
    text: str


def moments(analysis: Analysis) -> list[Moment]:
    names = analysis.log.header.names
    found = [
        Moment(g.time, "goal", g.team, f"{headline(g.event, names)}. {goal_story(analysis, g)}") for g in analysis.goals
    ]
    for shot in analysis.shots:
        by = "" if shot.stopped_by is None else f" by the {analysis.log.table.rods[shot.stopped_by].label}"
        text = f"Shot by the {analysis.log.table.rods[shot.rod].label}, {shot.touch.speed:.1f} m/s: {shot.outcome}{by}"
        found.append(Moment(shot.time, "shot", shot.team, text))
    for move in analysis.moves:
        start, end = (analysis.log.table.rods[touch.rod or 0] for touch in (move.start, move.end))
        kind = "pass" if move.is_pass else "turnover"
        found.append(Moment(move.time, kind, start.team, f"{kind.title()} from the {start.label} to the {end.label}"))
    for event in analysis.log.events or ():
        if is_news(event) and event.call not in GOALS:
            kind = "foul" if event.call is Call.FOUL else "call"
            found.append(Moment(event.time, kind, event.team, f"{headline(event, names)}. {event.reason}"))
    for change in analysis.log.changes:
        found.append(Moment(change.time, "call", None, f"{change.key} was set to {change.value:g}"))
    return sorted(found, key=lambda moment: moment.time)
