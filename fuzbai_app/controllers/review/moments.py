"""Everything in a game that one can jump to, in one list."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from fuzbai_app.analysis.coaching import CoachingNumbers, Count
from fuzbai_app.analysis.findings import goal_story
from fuzbai_app.analysis.match import Analysis, Range
from fuzbai_app.analysis.shots import Outcome
from fuzbai_app.analysis.sight import NOT_SEEN
from fuzbai_app.analysis.uncertain import uncertain_moments
from fuzbai_app.controllers.review.playhead import LEAD_IN, Playhead
from fuzbai_app.core.table.events import GOALS, Call
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.calls import headline, is_news


class MomentKind(Enum):
    GOAL = auto()
    SHOT = auto()
    FOUL = auto()
    PASS = auto()
    TURNOVER = auto()
    CALL = auto()
    BOOKMARK = auto()
    UNCERTAIN = auto()
    COUNTED = auto()


FILTERS: tuple[tuple[str, Collection[MomentKind]], ...] = (
    ("Goals and fouls", (MomentKind.GOAL, MomentKind.FOUL)),
    ("Everything", tuple(MomentKind)),
    ("Goals", (MomentKind.GOAL,)),
    ("Shots", (MomentKind.SHOT,)),
    ("Passes", (MomentKind.PASS,)),
    ("Turnovers", (MomentKind.TURNOVER,)),
    ("Fouls and other calls", (MomentKind.FOUL, MomentKind.CALL)),
    ("Moments to check", (MomentKind.UNCERTAIN,)),
)


@dataclass(frozen=True)
class TimelineMoment:
    time: float
    kind: MomentKind
    team: Team | None
    text: str


def moments(analysis: Analysis) -> list[TimelineMoment]:
    names, rods = analysis.log.header.titles, analysis.log.table.rods
    found = [
        TimelineMoment(g.time, MomentKind.GOAL, g.team, f"{headline(g.event, names)}. {goal_story(analysis, g)}")
        for g in analysis.goals
    ]
    for shot in analysis.shots:
        by = "" if shot.stopped_by is None else f" by the {rods[shot.stopped_by].label}"
        speed = f"speed {NOT_SEEN}" if shot.speed is None else f"{shot.speed:.1f} m/s"
        outcome = f"its end was {NOT_SEEN}" if shot.outcome is Outcome.UNSEEN else shot.outcome
        text = f"Shot by the {rods[shot.rod].label}, {speed}: {outcome}{by}"
        found.append(TimelineMoment(shot.time, MomentKind.SHOT, shot.team, text))
    for move in analysis.moves:
        start, end = (rods[touch.rod or 0] for touch in (move.start, move.end))
        kind = MomentKind.PASS if move.is_pass else MomentKind.TURNOVER
        text = f"{kind.name.title()} from the {start.label} to the {end.label}"
        found.append(TimelineMoment(move.time, kind, start.team, text))
    for event in analysis.log.events or ():
        if is_news(event) and event.call not in GOALS:
            kind = MomentKind.FOUL if event.call is Call.FOUL else MomentKind.CALL
            found.append(TimelineMoment(event.time, kind, event.team, f"{headline(event, names)}. {event.reason}"))
    for change in analysis.log.changes:
        found.append(TimelineMoment(change.time, MomentKind.CALL, None, f"{change.key} was set to {change.value:g}"))
    found += [TimelineMoment(one.time, MomentKind.UNCERTAIN, None, one.reason) for one in uncertain_moments(analysis)]
    return sorted(found, key=lambda moment: moment.time)


def counted_moments(analysis: Analysis, span: Range, seat: int, count: Count) -> tuple[Team, list[TimelineMoment]]:
    """The team and the moments behind one of the coaches' numbers. `seat` counts the players from red's first."""
    rods, numbers = analysis.log.table.rods, CoachingNumbers(analysis, span)
    player = numbers.players[seat]
    found = [(one.time, rods[one.rod].label.capitalize()) for one in numbers.of(player) if one.count is count]
    return player.team, [TimelineMoment(time, MomentKind.COUNTED, player.team, rod) for time, rod in found]


def filtered(found: Sequence[TimelineMoment], kinds: Collection[MomentKind], team: Team | None) -> list[TimelineMoment]:
    """None stands for both teams."""
    return [moment for moment in found if moment.kind in kinds and team in (None, moment.team)]


def jump(playhead: Playhead, found: Sequence[TimelineMoment], direction: int) -> int | None:
    """Moves to just before the next moment, or the previous, and gives its index if there is one."""
    order = range(len(found)) if direction > 0 else reversed(range(len(found)))
    for index in order:
        landing = max(playhead.start, found[index].time - LEAD_IN)
        if (landing - playhead.time) * direction > 1e-6:
            playhead.lead_up_to(found[index].time)
            return index
    return None
