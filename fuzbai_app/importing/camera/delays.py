"""How many frames were tracked, and how long each took from being decoded to being served."""

import numpy as np

_BIN = 1e-4  # s
_LONGEST = 2.0  # s; a longer delay counts as this


class DelayCounts:
    """It is a histogram, so that it takes the same memory after a day."""

    def __init__(self) -> None:
        self._counts = np.zeros(round(_LONGEST / _BIN), np.int64)
        self._first = self._last = -1

    def add(self, frame_number: int, seconds: float) -> None:
        self._first, self._last = frame_number if self._first < 0 else self._first, frame_number
        self._counts[min(int(seconds / _BIN), len(self._counts) - 1)] += 1

    def summary(self) -> str:
        if not (tracked := int(self._counts.sum())):
            return "No frame was tracked."
        median, slow = (np.searchsorted(self._counts.cumsum(), np.array([0.5, 0.99]) * tracked) + 1) * _BIN * 1000
        return (
            f"Tracked {tracked:,} of {self._last - self._first + 1:,} frames. From decoded to served took "
            f"{median:.1f} ms at the median, and {slow:.1f} ms at the 99th percentile."
        )
