"""The small shake of the picture after a hard hit."""

import math

_LEAST_LOUDNESS = 0.7  # of `sounds.impact`; about 3 m/s
_REACH = 0.007  # of the picture's shorter side
_SECONDS = 0.22
_HERTZ = 13.0, 17.0  # across and down


class Shake:
    def __init__(self) -> None:
        self._since, self._strength = -math.inf, 0.0

    def hit(self, loudness: float, now: float) -> None:
        if loudness >= _LEAST_LOUDNESS:
            self._since, self._strength = now, loudness

    def offset(self, now: float, size: tuple[int, int]) -> tuple[int, int]:
        """In pixels."""
        age = now - self._since
        if not 0 <= age < _SECONDS:
            return 0, 0
        reach = _REACH * min(size) * self._strength * (1 - age / _SECONDS) ** 2
        across, down = (math.cos(math.tau * hertz * age) for hertz in _HERTZ)
        return round(reach * across), round(reach * down / 2)
