"""Telling a camera that repeats its last picture from a table on which nothing moves."""

import math

from fuzbai_app.importing.video.tracker import TableSeen

_STILL, _MOVES = 2.0, 6.0  # levels of change. Compression alone stays below the second
_ROLLING = 0.2  # m/s, from which no ball stops between two frames while all else stands still too
_STOPPED_FOR = 0.2  # s; some sources repeat single frames to fill their rate
_NOISELESS_FOR = 1.0  # s


class FreezeDetector:
    def __init__(self, has_noise: bool) -> None:
        """A camera's pictures always differ a little. A file's need not."""
        self.frozen = False
        self._has_noise, self._was_rolling = has_noise, False
        self._moved_at = self._differed_at = math.inf

    def watch(self, seen: TableSeen) -> bool:
        if not seen.change <= (_MOVES if self.frozen else _STILL):
            self._moved_at, self._was_rolling = seen.time, math.hypot(*seen.velocity) > _ROLLING
        if seen.change != 0:
            self._differed_at = seen.time
        stopped_dead = self._was_rolling and seen.time - self._moved_at > _STOPPED_FOR
        noiseless = self._has_noise and seen.table_found and seen.time - self._differed_at > _NOISELESS_FOR
        self.frozen = stopped_dead or noiseless
        return self.frozen
