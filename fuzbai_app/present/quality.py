"""How finely the table is drawn, and how that follows the frame rate."""

import re
import statistics
from typing import Literal, NamedTuple

Edges = Literal["none", "figures", "all"]
_SOFTWARE = re.compile("llvmpipe|softpipe|software|swiftshader|basic render driver", re.IGNORECASE)


def in_software(renderer: str) -> bool:
    """By the name that OpenGL gives."""
    return bool(_SOFTWARE.search(renderer))


class Quality(NamedTuple):
    samples: int  # of multisampling; with 0, the renderer smooths edges in cheaper ways
    scale: float  # of the picture's side, at which it is drawn
    detail: int  # of the meshes, from 0 to 2
    close_detail: int  # the same, for a replay's camera
    edges: Edges  # which are filtered, where there is no multisampling
    lit_by_pixel: bool  # or else the figures are lit at their triangles' corners


HIGH = Quality(4, 1.0, 2, 2, "none", True)
MEDIUM = Quality(0, 1.0, 0, 1, "figures", True)
LOW = Quality(0, 1.0, 0, 0, "none", False)
LOWEST = Quality(0, 0.5, 0, 0, "none", False)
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
        self._descent: dict[int, float] = {}  # a picture's time at each step that has just been too slow
        self._is_stuck = False  # no step was quick enough
        self._patience, self._wait = _FIRST_PATIENCE, 0  # rounds before another quality is tried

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
        self._wait -= 1
        if seconds > _TOO_SLOW and (self._descent or not self._is_stuck or self._wait <= 0):
            self._descend(seconds)
            return
        self._descent.clear()
        self._is_stuck &= seconds > _TOO_SLOW
        if seconds < _QUICK and self._step and self._wait <= 0:
            self._step -= 1

    def _descend(self, seconds: float) -> None:
        if not self._descent:
            self._wait, self._patience = self._patience, 2 * self._patience  # so that it doesn't keep going to and fro
        self._descent[self._step] = seconds
        if self._step + 1 < len(self._steps):
            self._step += 1
            return
        # Nothing keeps up, so take the finest that is about as quick as any. Something else may be slowing the machine.
        quickest = min(self._descent.values())
        self._step = min(step for step, taken in self._descent.items() if taken * (1 - _LEAST_GAIN) <= quickest)
        self._is_stuck = True
        self._descent.clear()
