"""The moments of a game that are worth showing: its turning points and its goals."""

from typing import NamedTuple

from fuzbai_app.analysis.chances.results import Judgement, ShotReview
from fuzbai_app.analysis.findings import goal_story
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.shots import Goal
from fuzbai_app.present.calls import headline

_BEFORE, _AFTER = 1.5, 0.4  # s before a goal's kick, and after its call


class Highlight(NamedTuple):
    start: float
    kick: float
    end: float
    caption: str
    verdict: ShotReview | None


def goal_highlight(analysis: Analysis, judgement: Judgement | None, goal: Goal) -> Highlight:
    log, kick = analysis.log, goal.kick.time if goal.kick else goal.time
    verdict = next((v for v in (judgement.verdicts if judgement else ()) if v.shot.time == kick), None)
    caption = f"{headline(goal.event, log.header.titles)}. {goal_story(analysis, goal)}."
    return Highlight(max(log.start, kick - _BEFORE), kick, min(log.end, goal.time + _AFTER), caption, verdict)


def highlights(analysis: Analysis, judgement: Judgement | None, most: int) -> list[Highlight]:
    """In order of time. If there are too many, the turning points stay."""
    points = judgement.turning_points if judgement else ()
    found = [Highlight(point.retry_time, point.time, point.end, point.caption, point.verdict) for point in points]
    goals = [goal_highlight(analysis, judgement, goal) for goal in analysis.goals]
    found += [goal for goal in goals if not any(point.retry_time <= goal.kick <= point.end for point in points)]
    return sorted(found[:most], key=lambda highlight: highlight.kick)
