"""The likeliest paths through the candidates so far, by what a ball can do. This is the Viterbi algorithm (1967).

Points and vectors are complex numbers, and costs are log odds. Few paths stay in the running, so plain Python is faster
here than NumPy.
"""

import math
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from fuzbai_app.importing.plausibility import TOP_SPEED
from fuzbai_app.importing.video.ball.candidates import CandidateRows
from fuzbai_app.importing.video.ball.evidence import MAX_EVIDENCE
from fuzbai_app.recording.log import Column

MEMORY_FRAMES = 12  # frames across which a hidden ball is expected to keep its course
ON_COURSE = 0.02  # m, about a ball's radius
SLOW, IN_PLACE = 0.3, 0.01  # m/s below which a ball nearly rests, and m by which it then moves in a frame at most
_USUAL_RATE = 30  # frames a second. Faster ones repeat much of their evidence
_REAPPEAR_COST = 9.0  # of finding the ball anew, anywhere
_TURN_COST = 1.6  # of a kick or a bounce
_HIDE_COST = 0.8  # of going out of sight
_POSITION_NOISE = 0.006  # m
_ASKEW = 0.12  # rad by which a streak's direction may be off
_LEAST_ADVANCE = 0.25  # share of a streak's length by which the ball moves from one frame to the next


class PathOption(NamedTuple):
    """A candidate that may be the ball."""

    slot: int
    place: complex
    travel: complex
    evidence: float


class PathEnd(NamedTuple):
    """The best path that ends in a candidate."""

    total: float
    frame: int
    time: float
    option: PathOption
    velocity: complex
    is_new: bool  # the ball was found anew here
    before: "PathEnd | None"


def frame_weight(interval: float) -> float:
    """Returns how much the evidence of one frame counts, if frames are this many seconds apart."""
    return min(1.0, math.sqrt(_USUAL_RATE * interval))


def options_in(found: CandidateRows, evidence: Column, weight: float) -> list[list[PathOption]]:
    """Returns each frame's options. `evidence` has been given that weight."""
    at = np.nonzero(evidence > -0.999 * MAX_EVIDENCE * weight)
    options: list[list[PathOption]] = [[] for _ in range(len(found))]
    columns = *at, found["place"][at], found["travel"][at], evidence[at]
    for frame, slot, (x, y), travel, value in zip(*(column.tolist() for column in columns), strict=True):
        options[frame].append(PathOption(slot, complex(x, y), travel, value))
    return options


class PathSearch:
    """Unless it is to `remember` whole paths, its memory stays flat."""

    def __init__(self, remember: bool) -> None:
        self._remember, self._frame, self._total = remember, -1, 0.0
        self._recent: list[PathEnd] = []  # the best first
        self.best: PathEnd | None = None

    def advance(self, time: float, options: Sequence[PathOption]) -> list[PathEnd]:
        """Extends the paths by a frame. Returns the best path to each option."""
        self._frame += 1
        if not options:
            return []
        oldest, least = self._frame - MEMORY_FRAMES, self._total - _REAPPEAR_COST
        self._recent = [end for end in self._recent if end.frame >= oldest and end.total > least]
        ends = [self._best_to(option, time) for option in options]
        self._recent = sorted(self._recent + ends, key=attrgetter("total"), reverse=True)
        if self._recent[0].total > self._total:
            self.best, self._total = self._recent[0], self._recent[0].total
        return ends

    def _best_to(self, option: PathOption, time: float) -> PathEnd:
        total, before, velocity, is_new, past = self._total - _REAPPEAR_COST, self.best, 0j, True, self._recent
        if option.travel and self.best and self.best.frame < self._frame - MEMORY_FRAMES:
            past = [self.best, *past]  # a shot starts where the ball was last seen, however long a foot hid it
        for end in past:
            if end.total <= total:
                break
            moved, seconds, hidden = option.place - end.option.place, time - end.time, end.frame < self._frame - 1
            cost = _step_cost(moved, seconds, end.velocity)
            if (left := 0j if hidden else end.option.travel) or option.travel:
                cost = _streak_cost(cost, moved, left, option.travel)
            if (reached := end.total - cost - _HIDE_COST * hidden) > total:
                total, before, velocity, is_new = reached, end, moved / max(seconds, 1e-6), False
        before = before if self._remember else None
        return PathEnd(total + option.evidence, self._frame, time, option, velocity, is_new, before)


def _step_cost(moved: complex, seconds: float, velocity: complex) -> float:
    """The ball keeps its course, or is turned: the faster, the rarer."""
    expected, distance = velocity * seconds, abs(moved)
    if distance > TOP_SPEED * seconds + ON_COURSE:
        return math.inf
    slack = _POSITION_NOISE + 0.2 * abs(expected) + seconds**2
    coasting = 0.5 * (abs(moved - expected) / slack) ** 2 + math.log(slack / _POSITION_NOISE)
    return min(coasting, _TURN_COST + 1.6 * math.log1p(distance / (2 * _POSITION_NOISE)))


def _streak_cost(cost: float, moved: complex, left: complex, reached: complex) -> float:
    """Corrects the cost of a step from or to a streak: the ball moves along it, and can't have stayed in place."""
    distance = abs(moved)
    if cost == math.inf or distance < _LEAST_ADVANCE * max(abs(left), abs(reached)):
        return math.inf
    aside = max(abs((moved * one.conjugate()).imag) / abs(one) for one in (left, reached) if one)
    slack = 2 * _POSITION_NOISE + _ASKEW * distance
    along = 0.5 * (aside / slack) ** 2 + math.log(slack / _POSITION_NOISE) + (0 if left else _TURN_COST)
    return min(along, cost + 2)
