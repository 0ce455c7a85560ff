"""How finely the table is drawn, and how that follows the frame rate."""

import re
import statistics
from typing import NamedTuple

_SOFTWARE = re.compile("llvmpipe|softpipe|software|swiftshader|basic render driver", re.IGNORECASE)


def in_software(renderer: str) -> bool:
    """By the name that OpenGL gives."""
    return bool(_SOFTWARE.search(renderer))


class Quality(NamedTuple):
    samples: int  # of multisampling; with 0, the renderer smooths edges in cheaper ways
    scale: float  # of the picture's side, at which it is drawn
    detail: int  # of the meshes, from 0 to 2
    close_detail: int  # the same, for a replay's camera
    smooth: bool  # whether all edges are smoothed while the camera moves, and not only the figures'


HIGH = Quality(4, 1.0, 2, 2, True)
MEDIUM = Quality(0, 1.0, 0, 1, False)
LOW = Quality(0, 0.7, 0, 0, False)
LOWEST = Quality(0, 0.5, 0, 0, False)
QUALITIES = {"high": HIGH, "medium": MEDIUM, "low": LOW}
QUALITY_CHOICES = {"auto": "Automatic", "high": "High", "medium": "Medium", "low": "Low"}
_STEPS = HIGH, MEDIUM, LOW, LOWEST

_TOO_SLOW = 1 / 32  # s for a picture
_QUICK = 1 / 52  # s; a screen of 60 Hz makes even the quickest picture take nearly this long
_LEAST_GAIN = 0.15  # of a picture's time, without which a coarser picture isn't worth it
_ROUND, _LEAST_PICTURES = 0.6, 8  # s of drawing, and pictures, between two decisions
_FIRST_PATIENCE = 4  # rounds


class Governor:
    """Chooses the finest quality that keeps 30 pictures a second, from how long the last ones took."""

    def __init__(self, best: Quality) -> None:
        self._steps, self._step = _STEPS[_STEPS.index(best) :], 0
        self._seconds: list[float] = []
        self._before_drop: float | None = None  # a picture's time, if the last decision was a step down
        self._patience = _FIRST_PATIENCE
        self._no_rise_for = self._no_drop_for = 0  # rounds

    @property
    def quality(self) -> Quality:
        return self._steps[self._step]

    def note(self, seconds: float) -> None:
        """How long a picture took at `quality`. The median decides, so one hitch changes nothing."""
        self._seconds.append(seconds)
        if len(self._seconds) >= _LEAST_PICTURES and sum(self._seconds) >= _ROUND:
            self._decide(statistics.median(self._seconds))
            self._seconds.clear()

    def _decide(self, seconds: float) -> None:
        before, self._before_drop = self._before_drop, None
        self._no_rise_for -= 1
        self._no_drop_for -= 1
        if before is not None and seconds > max(_TOO_SLOW, before * (1 - _LEAST_GAIN)):
            self._step -= 1  # something else is slowing the machine
            self._no_drop_for = self._patience
        elif seconds > _TOO_SLOW and self._step + 1 < len(self._steps) and self._no_drop_for <= 0:
            self._step, self._before_drop = self._step + 1, seconds
            self._no_rise_for = self._patience
            self._patience *= 2  # so that it doesn't keep going to and fro
        elif seconds < _QUICK and self._step and self._no_rise_for <= 0:
            self._step -= 1
