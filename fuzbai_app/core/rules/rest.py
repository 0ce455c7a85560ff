"""A ball that has stopped."""

from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.core.table.rod import Rod

SPEED = 0.05  # m/s
SECONDS = 3.0


class RestRule:
    def __init__(self, in_reach_too: bool) -> None:
        self._in_reach_too = in_reach_too
        self._still = 0.0

    def watch(self, time: float, seconds: float, speed: float, rod: Rod | None) -> Event | None:
        if speed >= SPEED:
            self._still = 0.0
        elif speed < SPEED:  # an unseen ball is neither
            self._still += seconds
            if self._still >= SECONDS - 1e-6:
                if rod is None:
                    return Event(time, Call.DEAD_BALL, "The ball stopped out of everyone's reach")
                if self._in_reach_too:
                    return Event(time, Call.AT_REST, f"The ball lay still at the {rod.label}", rod=rod.index)
        return None
