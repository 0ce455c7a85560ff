"""Another device's timestamps, as times on a clock of ours."""

import math

_TOLERANCE = 1.0  # s by which the two clocks may drift apart
_LEAST_STEP = 1e-4  # s


class ForeignClock:
    """The steps between frames are the device's own, since frames arrive unevenly. Times always increase."""

    def __init__(self) -> None:
        self._offset = self._stamp = math.nan
        self._time = -math.inf

    def time_of(self, stamp: float, arrival: float) -> float:
        """The arrival is taken where a stamp is NaN, or where the device's clock stood still, jumped or restarted."""
        if not (stamp > self._stamp and abs(stamp + self._offset - arrival) < _TOLERANCE):
            self._offset = arrival - stamp
        time = arrival if math.isnan(stamp) else stamp + self._offset
        self._stamp, self._time = stamp, max(time, self._time + _LEAST_STEP)
        return self._time
