"""A video's goals and serves: those that its track shows, with what the user said in their place."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.calls import correction, infer_calls
from fuzbai_app.importing.plausibility import check_track
from fuzbai_app.importing.video.annotations import Annotations, Answer, AnswerKind, GoalCorrection
from fuzbai_app.recording.log import MatchLog, Video
from fuzbai_app.runtime.errors import FuzbaiError

_NEAR = 2.0  # s between a goal that is given by its frame and the call that it replaces
ANSWER_REACH = 0.25  # s beyond its frames, since tracking again may move a call
_ENDINGS = Call.GOAL, Call.OUT


def video_of(log: MatchLog) -> Video:
    if log.video is None:
        raise FuzbaiError("This log was not made from a video.")
    return log.video


def annotations_of(log: MatchLog) -> Annotations:
    return Annotations.from_json(video_of(log).marks, log.table)


def check_goals(goals: Sequence[GoalCorrection], frames: int) -> None:
    for _, frame in goals:
        if not 0 <= frame < frames:
            raise FuzbaiError(f"A goal is corrected in frame {frame}, but the frames run from 0 to {frames - 1}.")


def with_annotations(log: MatchLog, annotations: Annotations) -> MatchLog:
    """Infers the calls anew from the track, and applies these corrections in place of the log's earlier ones."""
    video, time, place = video_of(log), log.frames.time, log.frames.ball_position[:, :2].astype(float)
    check_goals(annotations.goals, len(video.time))
    velocity = log.frames.ball_velocity[:, :2].astype(float)
    events = list(infer_calls(time, place, check_track(time, place, log.table).jumps, log.table, velocity))
    seen = time[np.isfinite(place[:, 0])]
    for scorer, frame in annotations.goals:
        _correct_goal(events, float(video.time[frame]), scorer, seen)
    for answer in annotations.answers:
        first, last = video.time.take([answer.first, answer.last], mode="clip").tolist()
        _apply(events, answer, first, last, seen)
    events.sort(key=lambda event: event.time)
    return replace(log, events=tuple(events), video=replace(video, marks=annotations.to_json()))


def _resume(events: list[Event], stopped: float, earliest: float, seen: Floats) -> None:
    """Play goes on where the ball is next seen, unless a serve is called by then."""
    for back in seen[seen > earliest][:1].tolist():
        if not any(event.call is Call.SERVE and stopped < event.time <= back + ANSWER_REACH for event in events):
            events.append(Event(back, Call.SERVE))


def _correct_goal(events: list[Event], time: float, scorer: Team | None, seen: Floats) -> None:
    near = [event for event in events if event.call in _ENDINGS and abs(event.time - time) <= _NEAR]
    if near:
        called = min(near, key=lambda event: (event.call is not Call.GOAL, abs(event.time - time)))
        events.remove(called)
        time = called.time
        events.append(correction(time, scorer))
    elif scorer is not None:
        events.append(correction(time, scorer))
        _resume(events, time, time, seen)


def _apply(events: list[Event], answer: Answer, first: float, last: float, seen: Floats) -> None:
    """The answer replaces every ending of a rally that was called between these times."""
    if answer.kind is AnswerKind.UNSURE:
        return
    called = [
        event
        for event in events
        if event.call in _ENDINGS and first - ANSWER_REACH <= event.time <= last + ANSWER_REACH
    ]
    events[:] = [event for event in events if event not in called]
    time = next((event.time for event in called if event.call is Call.GOAL), called[0].time if called else first)
    if answer.kind is AnswerKind.IN_PLAY:
        resumed = [event for event in events if event.call is Call.SERVE and event.time > time]
        if called and resumed:
            events.remove(min(resumed, key=lambda event: event.time))
        return
    if answer.team is not None:
        events.append(correction(time, answer.team, answer.rod))
    else:
        # Just before the last sighting, so that the time after it counts as out of play, and not as play unseen.
        time = min(time, first) - 1e-3
        events.append(correction(time, None))
    if not called:
        _resume(events, time, max(first, last - 1e-6), seen)
