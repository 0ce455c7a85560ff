"""The moments of a game that the frames leave open, for the user to check."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.analysis.shots import Outcome
from fuzbai_app.analysis.sight import Gap
from fuzbai_app.core.rules.goal_inference import Sighting, in_goal, is_serve
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.video.annotations import AnswerKind
from fuzbai_app.importing.video.calls import ANSWER_REACH, annotations_of
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.errors import FuzbaiError

_LONG_GAP = 0.5  # s, in which a shot fits
_FETCHED = 1.5  # s, in which a ball can be taken out of a goal and put back anywhere
_SAVED_WITHIN = 0.15  # m from where a shot vanished, within which it shows again if the goalkeeper hid it
_GLIMPSE = 0.3  # s; gaps with only so much between them are one


class Unsettled(IntEnum):
    """What a moment leaves open. The lower, the more it matters."""

    GOAL = 0
    SCORER = 1
    BALL = 2
    SHOT = 3  # how it ended, which only a gap's answer can settle


@dataclass(frozen=True, slots=True, order=True)
class UncertainMoment:
    time: float
    reason: str
    doubt: Unsettled
    end: float
    team: Team | None = field(default=None, compare=False)  # for whom a goal was called


def uncertain_moments(analysis: Analysis) -> list[UncertainMoment]:
    """Those that the user has answered are left out."""
    found = [*_goals(analysis), *_gaps(analysis)]
    found += _near_goals(analysis, found)
    for shot in analysis.shots:
        if shot.outcome is Outcome.UNSEEN:
            reason = f"The end of this shot by {shot.team.label} was not seen."
            found.append(UncertainMoment(shot.time, reason, Unsettled.SHOT, shot.time + ANSWER_REACH))
    answered = list(_answered(analysis.log))
    return sorted(
        moment
        for moment in found
        if not any(
            start - ANSWER_REACH <= moment.end
            and moment.time <= end + ANSWER_REACH
            and (of_scorer or moment.doubt is not Unsettled.SCORER)
            for start, end, of_scorer in answered
        )
    )


def _goals(analysis: Analysis) -> Iterator[UncertainMoment]:
    serves = [event.time for event in analysis.calls(Call.SERVE)] if analysis.log.video else []
    for goal in analysis.goals:
        back = next((time for time in serves if time > goal.time), None)
        if back is not None and not _is_at_halfway(analysis.log, back):
            reason = f"A goal was called for {goal.team.label}, but no serve was seen after it."
            yield UncertainMoment(goal.time, reason, Unsettled.GOAL, goal.time, goal.team)
        if not goal.seen:
            reason = f"The shot of this goal for {goal.team.label} was not seen."
            yield UncertainMoment(goal.time, reason, Unsettled.SCORER, goal.time, goal.team)


def _near_goals(analysis: Analysis, asked: list[UncertainMoment]) -> list[UncertainMoment]:
    """In a video, the ball was seen in a goal or vanished on its way in, and yet play seemed to go on."""
    log, sight, frames = analysis.log, analysis.sight, analysis.log.frames
    if log.video is None:
        return []
    inside = in_goal(log.table, *frames.ball_position[:, :2].T)
    times = frames.time[1:][inside[1:] & ~inside[:-1]].tolist()
    for gap in (gap for gap in sight.gaps if not gap.rolled_on and gap.start > log.start):
        left, back = frames.index_at(gap.start), frames.index_at(gap.end)
        is_back_there = math.dist(*frames.ball_position[[left, back], :2]) < _SAVED_WITHIN
        if not is_back_there and any(sight.goes_in(left, team) for team in Team):
            times.append(gap.start)
    settled = [(goal.time, goal.time) for goal in analysis.goals]
    settled += [(one.time, one.end) for one in asked if one.doubt is Unsettled.GOAL]
    found = []
    for time in sorted(times):
        if not any(start - _FETCHED < time < end + _FETCHED for start, end in settled):
            reason = "The ball seemed to go into a goal, but no goal was called."
            found.append(UncertainMoment(time, reason, Unsettled.GOAL, time + ANSWER_REACH))
            settled.append((time, time))
    return found


def _is_at_halfway(log: MatchLog, time: float) -> bool:
    """The ball's speed says nothing, since a hand may be carrying it."""
    x, y, _ = log.frames.ball_position[log.frames.index_at(time)].tolist()
    return is_serve(log.table, Sighting(x, y, math.nan, math.nan))


def _gaps(analysis: Analysis) -> Iterator[UncertainMoment]:
    """One that ends in a goal's call is that goal's doubt."""
    log, called = analysis.log, {goal.time for goal in analysis.goals}
    gaps: list[Gap] = []
    for gap in (gap for gap in analysis.sight.gaps if not gap.rolled_on and gap.end not in called):
        if gaps and gap.start - gaps[-1].end < _GLIMPSE and min(gap.seconds, gaps[-1].seconds) >= _GLIMPSE:
            gap = Gap(gaps.pop().start, gap.end)
        gaps.append(gap)
    for gap in gaps:
        if gap.end == log.end and gap.seconds >= _LONG_GAP / 2:
            reason = "The ball was not seen again, so this may be a goal."
            yield UncertainMoment(gap.start, reason, Unsettled.GOAL, gap.end)
        elif gap.seconds >= _LONG_GAP and not (log.game_number and gap.start == log.start):  # a cut, before the serve
            out = analysis.calls(Call.OUT, (gap.start, gap.end))
            doubt = Unsettled.GOAL if gap.start > log.start and (out or gap.seconds >= _FETCHED) else Unsettled.BALL
            yield UncertainMoment(gap.start, f"The ball was not seen for {gap.seconds:.1f} s.", doubt, gap.end)


def _answered(log: MatchLog) -> Iterator[tuple[float, float, bool]]:
    """Yields the times that each answer covers, and whether it also settles who scored."""
    with suppress(FuzbaiError):  # the log has no video, or annotations that can't be read
        for answer in annotations_of(log).answers:
            assert log.video is not None
            start, end = log.video.time.take([answer.first, answer.last], mode="clip").tolist()
            yield start, end, answer.rod is not None or answer.kind is AnswerKind.UNSURE
