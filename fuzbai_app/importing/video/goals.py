"""The calls of a log from video, with the user's word on its goals."""

from collections.abc import Sequence

import numpy as np

from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.calls import infer_calls
from fuzbai_app.importing.plausibility import check_track
from fuzbai_app.recording.log import MatchLog

NEAR = 2.0  # s between a correction and the call that it replaces


def corrected(log: MatchLog, corrections: Sequence[tuple[float, Team | None]]) -> tuple[Event, ...]:
    """Called anew from the track. Each correction is a time, and who scored then or None."""
    time, place = log.frames.time, log.frames.ball_position[:, :2].astype(float)
    events = list(infer_calls(time, place, check_track(time, place, log.table).jumps, log.table))
    seen = time[np.isfinite(place[:, 0])]
    for at, scorer in corrections:
        near = [event for event in events if event.call in (Call.GOAL, Call.OUT) and abs(event.time - at) <= NEAR]
        if near:
            called = min(near, key=lambda event: (event.call is not Call.GOAL, abs(event.time - at)))
            events.remove(called)
            at = called.time
        if scorer is not None:
            events.append(Event(at, Call.GOAL, f"Marked by the user: a goal for {scorer.label}", scorer))
            if not near:
                events += [Event(float(back), Call.SERVE) for back in seen[seen > at][:1]]
        elif near:
            events.append(Event(at, Call.OUT, "Marked by the user: no goal"))
    return tuple(sorted(events, key=lambda event: event.time))
