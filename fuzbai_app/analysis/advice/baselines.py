"""What is usual at each level. `benchmarks/advice.py baselines` measured it on simulated agents."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from fuzbai_app.analysis.advice.measures import CELLS
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.folders import RESOURCES

FORMAT_VERSION = 1
PATH = RESOURCES / "advice" / "baselines.json"
LOWEST, MIDDLE, HIGHEST = 500.0, 1400.0, 2400.0  # rating points
GAME = 120.0  # s of play, to which rates are scaled
NAMES = tuple(f"{role.label}.{measure.key}" for role, measure in CELLS)


def terms(own: ArrayLike, opponent: ArrayLike) -> Floats:
    """Returns the terms of the regression. Ratings are clipped to the levels that were measured."""
    first, second = np.broadcast_arrays(*((np.clip(one, LOWEST, HIGHEST) - MIDDLE) / 1000 for one in (own, opponent)))
    return np.stack([np.ones_like(first), first, second, first**2], axis=-1)


@dataclass(frozen=True)
class Baselines:
    fits: Floats  # a row of weights for each cell, on the scale of `stabilised`
    spread: Floats  # each cell's standard deviation between players of one level
    goal_fit: Floats  # for the logarithm of a side's goals in a game
    slope: float  # by which each point of rating raises the log odds that a goal is one's own

    def levels(self, own: ArrayLike, opponent: ArrayLike) -> Floats:
        return terms(own, opponent) @ self.fits.T

    def goals(self, own: ArrayLike, opponent: ArrayLike) -> Floats:
        return np.asarray(np.exp(terms(own, opponent) @ self.goal_fit))


@cache
def baselines() -> Baselines:
    stored = json.loads(PATH.read_text(encoding="utf-8"))
    if stored["version"] != FORMAT_VERSION:
        raise FuzbaiError(f"{PATH} is of version {stored['version']}, and not {FORMAT_VERSION}. Install FuzbAI again.")
    rows = np.array([stored["cells"][name] for name in NAMES])
    return Baselines(rows[:, :-1], rows[:, -1], np.array(stored["goals"]), stored["slope"])
