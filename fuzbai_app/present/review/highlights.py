"""The moments of a game that are worth showing: its turning points and its goals."""

from typing import NamedTuple

from fuzbai_app.analysis.chances.results import Judgement, ShotReview
from fuzbai_app.analysis.findings import goal_story
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.shots import Goal, Outcome
from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.present.calls import headline

_BEFORE, _AFTER = 1.5, 0.4  # s before a goal's kick, and after its call
_FEWEST_SHARED, _MOST_SHARED = 3, 10  # moments in a game's highlights
_SHOT_SECONDS = 0.7  # for which a shot that was no goal is followed


class Highlight(NamedTuple):
    start: float
    kick: float
    end: float
    caption: str
    verdict: ShotReview | None = None
    speed: float | None = None  # m/s of the ball after the kick, if that was measured


def _speed_at(analysis: Analysis, kick: float) -> float | None:
    return next((touch.speed for touch in analysis.touches if touch.time == kick and touch.measured), None)


def _highlight(
    analysis: Analysis, start: float, kick: float, end: float, caption: str, verdict: ShotReview | None = None
) -> Highlight:
    log = analysis.log
    return Highlight(max(log.start, start), kick, min(log.end, end), caption, verdict, _speed_at(analysis, kick))


def goal_highlight(analysis: Analysis, judgement: Judgement | None, goal: Goal) -> Highlight:
    log, kick = analysis.log, goal.kick.time if goal.kick else goal.time
    verdict = next((v for v in (judgement.verdicts if judgement else ()) if v.shot.time == kick), None)
    caption = f"{headline(goal.event, log.header.titles)}. {goal_story(analysis, goal)}."
    return _highlight(analysis, kick - _BEFORE, kick, goal.time + _AFTER, caption, verdict)


def highlights(analysis: Analysis, judgement: Judgement | None, most: int) -> list[Highlight]:
    """In order of time. If there are too many, the turning points stay."""
    points = judgement.turning_points if judgement else ()
    found = [_highlight(analysis, p.retry_time, p.time, p.end, p.caption, p.verdict) for p in points]
    goals = [goal_highlight(analysis, judgement, goal) for goal in analysis.goals]
    found += [goal for goal in goals if not any(point.retry_time <= goal.kick <= point.end for point in points)]
    return sorted(found[:most], key=lambda highlight: highlight.kick)


def of_goal(analysis: Analysis, call: Event) -> list[Highlight]:
    """This goal with a short caption, or nothing if no ball went in."""
    goals = [goal for goal in analysis.goals if goal.event == call and call.call is Call.GOAL]
    caption = headline(call, analysis.log.header.titles)
    return [goal_highlight(analysis, None, goal)._replace(caption=caption) for goal in goals]


def of_moment(analysis: Analysis, start: float, kick: float, end: float, caption: str) -> list[Highlight]:
    return [_highlight(analysis, start, kick, end, caption)]


def best_of(analysis: Analysis) -> list[Highlight]:
    """A game's goals, in order. If they are many the fastest stay, and if they are few the fastest shots join them."""
    goals = [highlight for goal in analysis.goals for highlight in of_goal(analysis, goal.event)]
    names = analysis.log.header.titles
    shots = [
        _highlight(analysis, shot.time - _BEFORE, shot.time, shot.time + _SHOT_SECONDS, f"A shot by {names[shot.team]}")
        for shot in analysis.measured_shots
        if shot.outcome is not Outcome.GOAL and not any(goal.start <= shot.time <= goal.end for goal in goals)
    ]
    goals, shots = (sorted(found, key=lambda highlight: -(highlight.speed or 0.0)) for found in (goals, shots))
    chosen = goals[:_MOST_SHARED] + shots[: max(0, _FEWEST_SHARED - len(goals))]
    return sorted(chosen, key=lambda highlight: highlight.kick)
