"""The frames of the game being played, for its replays and its statistics. They are kept even if it is not logged."""

from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from itertools import islice

import numpy as np

from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import TICK, Floats, Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.recording.log import Frames, Header, MatchLog

_PARTS = at.FRAME_BALL_POSITION, at.FRAME_BALL_VELOCITY, at.FRAME_ROD_POSITION, at.FRAME_ROD_ANGLE


class Film:
    def __init__(self, seconds: float) -> None:
        """Only the last `seconds` are kept."""
        self._times: deque[float] = deque(maxlen=round(seconds / TICK))
        self._rows: deque[Floats] = deque(maxlen=self._times.maxlen)

    def add(self, frame: Frame) -> None:
        if not self._times or frame.time > self._times[-1]:
            self._times.append(frame.time)
            self._rows.append(frame.packed())

    def frames(self, start: float = -np.inf, end: float = np.inf) -> Frames:
        first, last = bisect_left(self._times, start), bisect_left(self._times, end)
        rows = np.array(list(islice(self._rows, first, last))).reshape(-1, at.FRAME_SIZE)
        return Frames(np.array(list(islice(self._times, first, last))), *(rows[:, part] for part in _PARTS))

    def as_log(self, table: Table, events: Sequence[Event], start: float = -np.inf, end: float = np.inf) -> MatchLog:
        frames = self.frames(start, end)
        first = frames.time[0] - TICK if len(frames) else np.inf
        return MatchLog(Header(), frames, table, events=tuple(event for event in events if first <= event.time <= end))
