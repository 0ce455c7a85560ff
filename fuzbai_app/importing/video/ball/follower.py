"""Which candidate is the ball in the newest frame, judged from the past alone."""

import math
from collections import deque
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.ball.candidates import SAME_BALL, CandidateRows, disc_scores
from fuzbai_app.importing.video.ball.classifier import Classifier
from fuzbai_app.importing.video.ball.evidence import UNRIVALLED_EVIDENCE, EvidenceModel, ScoreScale, with_streaks
from fuzbai_app.importing.video.ball.paths import (
    IN_PLACE,
    ON_COURSE,
    SLOW,
    PathEnd,
    PathSearch,
    frame_weight,
    options_in,
)
from fuzbai_app.importing.video.ball.velocity import streak_velocities
from fuzbai_app.recording.log import Column

_EXAMPLES = 200  # recent frames from which the ball's looks are learned
_RELEARN_AFTER = 8, 50  # new examples: at first, and once there are many
_SET_BACK = 4.5  # log odds that a path may lose in one frame, as at a bounce, and still be trusted
_START, _HEAD_START = 0.5, 6.0  # s in which the first path is trusted sooner, and by how many log odds
_FAINTEST = 0.2  # share of the ball's usual score, below which it is not placed
_FADED = 0.7  # share of the usual score
_IN_PLACE_EVIDENCE = 2.5  # log odds
_RIVAL = 0.7  # share of the usual score, from which something else could be mistaken for the ball
_PLAIN_SIGHT = 0.5  # share of a clear ball's score, from which the rest of the floor need not be searched
_EXPECTED_FOR = 0.05  # s after a sighting
_GONE_AFTER = 0.3  # s
_GLIMPSE = 2.0  # log odds
_LONGEST_STEP = 0.1  # s across which a velocity is worked out
_STEADY = 0.25  # m/s by which two steps may differ, and be averaged
_RECENT_FRAMES = 6


class _Seen(NamedTuple):
    time: float
    place: complex  # NaN if the ball was not seen
    travel: complex


class BallFollower:
    """It starts from the candidates of a few samples, and those of a short run of frames with the ball's slots.

    `marked` is where the ball was clicked, in m.
    """

    def __init__(self, samples: CandidateRows, run: CandidateRows, path: Column, marked: Floats) -> None:
        self._marked = complex(*marked)
        self._samples, self._taught = samples, list(zip(run, path.tolist(), strict=True))
        self._examples: deque[tuple[CandidateRows, int]] = deque(maxlen=_EXAMPLES)
        self._unlearned, self._example_place = 0, complex(math.inf)
        self._learn()
        self.restart()

    def restart(self) -> None:
        """Forgets where the ball was, and keeps what it looks like."""
        self._search, self._interval = PathSearch(remember=False), math.nan
        self._recent: deque[_Seen] = deque(maxlen=_RECENT_FRAMES)
        self._last: PathEnd | None = None  # in which the ball was seen
        self._has_rivals, self._started_at = True, math.inf
        self._glimpsed_at = -math.inf  # when something last looked much like the ball

    @property
    def last_place(self) -> Floats | None:
        return None if self._last is None else _pair(self._last.option.place)

    def expected(self, time: float) -> Floats | None:
        """Returns where the ball should be, if it was just seen and nothing else on the floor looks much like it."""
        last = self._last
        if self._has_rivals or last is None or last is not self._search.best or time - last.time > _EXPECTED_FOR:
            return None
        if last.option.travel:
            return None
        return _pair(last.option.place + last.velocity * (time - last.time))

    def has_left(self, time: float, length: float) -> bool:
        """Returns whether the ball went out at an end of the table a while ago. No foot can then be hiding it."""
        if self._last is None or time - max(self._last.time, self._glimpsed_at) < _GONE_AFTER:
            return False
        ahead = self._last.option.place + self._last.velocity * _EXPECTED_FOR
        return not 0 < ahead.real < length

    def in_plain_sight(self, found: CandidateRows, expected: Floats | None) -> bool:
        """Returns whether the best disc is a clear ball where one was expected."""
        if expected is None:
            return False
        least = max(_PLAIN_SIGHT * self._scale.clear, self._scale.even)
        return bool(found["score"][0] > least and math.dist(found["place"][0], expected) < ON_COURSE)

    def follow(self, time: float, found: CandidateRows, whole: bool) -> tuple[int | None, Floats]:
        """Returns the ball's slot and its velocity. `whole` says that the whole floor was searched."""
        if self._recent:
            step = time - self._recent[-1].time
            self._interval = step if math.isnan(self._interval) else self._interval + 0.1 * (step - self._interval)
        weight = 1.0 if math.isnan(self._interval) else frame_weight(self._interval)
        evidence, best = with_streaks(found[None], self._model.evidence(found[None])), self._search.best
        self._started_at = min(self._started_at, time)
        np.maximum(evidence, _IN_PLACE_EVIDENCE, out=evidence, where=self._in_its_place(time, found))
        ends = self._search.advance(time, options_in(found[None], weight * evidence, weight)[0])
        end = max(ends, key=attrgetter("total"), default=None)
        if end and end.option.evidence > weight * _GLIMPSE:
            self._glimpsed_at = time
        if whole:
            self._has_rivals = end is None or self._is_rivalled(found, end.option.slot)
        if end is None or not self._is_trusted(end, best, float(evidence[0, end.option.slot]), found):
            self._recent.append(_Seen(time, complex(math.nan, math.nan), 0j))
            return None, np.full(2, np.nan)
        self._recent.append(_Seen(time, end.option.place, end.option.travel))
        velocity, self._last = self._velocity(end), end
        if whole and end is self._search.best and not end.option.travel:
            self._add_example(found, end)
        return end.option.slot, velocity

    def _is_rivalled(self, found: CandidateRows, slot: int) -> bool:
        elsewhere = np.linalg.norm(found["place"] - found["place"][slot], axis=-1) > SAME_BALL
        return bool((elsewhere & (disc_scores(found) > _RIVAL * self._usual_score)).any())

    def _is_trusted(self, end: PathEnd, best: PathEnd | None, evidence: float, found: CandidateRows) -> bool:
        """`best` is the best path before this frame."""
        if found["score"][end.option.slot] < _FAINTEST * self._usual_score:
            return False
        gain = end.total - (best.total if best else 0.0) + _HEAD_START * self._is_starting(end.time)
        if gain > 0 or evidence >= UNRIVALLED_EVIDENCE:
            return True
        return not end.is_new and evidence > 0 and gain > -_SET_BACK and not self._disowns_a_shot(end)

    def _disowns_a_shot(self, end: PathEnd) -> bool:
        """Just after a shot, the foot that made it may pass for a ball that never left."""
        last = self._last
        if last is None or not last.option.travel:
            return False
        return abs(end.option.place - end.velocity * (end.time - last.time) - last.option.place) > ON_COURSE

    def _is_starting(self, time: float) -> bool:
        return self._search.best is None and time - self._started_at < _START

    def _in_its_place(self, time: float, found: CandidateRows) -> Column | bool:
        """Marks the discs that are likely the ball because of where they are.

        At first that is where it was marked. Later, a slow ball fades beside a figure or on a ramp of its colour.
        """
        last = self._last
        if self._is_starting(time):
            near = np.abs(found["place"] @ (1, 1j) - self._marked) < SAME_BALL
            return np.asarray(near & (disc_scores(found) > self._scale.even))
        if last is None or last.is_new or time - last.time > _LONGEST_STEP or abs(last.velocity) > SLOW:
            return False
        in_place = np.abs(found["place"] @ (1, 1j) - last.option.place) < IN_PLACE
        return np.asarray(in_place & (disc_scores(found) < _FADED * self._usual_score))

    def _velocity(self, end: PathEnd) -> Floats:
        """Is called while `_last` is still the sighting before this one."""
        if end.option.travel:
            recent = list(self._recent)
            if self._last and self._last.time < recent[0].time:  # it tells which way the streak runs
                recent[0] = _Seen(recent[0].time, self._last.option.place, 0j)
            time, place, travel = map(np.array, zip(*recent, strict=True))
            velocity = streak_velocities(time, np.column_stack([place.real, place.imag]), travel)[-1]
            if np.isfinite(velocity).all():
                return np.asarray(velocity)
        earlier = [one for one in self._recent if 0 < end.time - one.time <= _LONGEST_STEP and one.place == one.place]
        if end.is_new or not earlier:
            return np.full(2, np.nan)
        steps = [(end.option.place - one.place) / (end.time - one.time) for one in earlier[-2:]]
        return _pair(steps[0] if abs(steps[0] - steps[-1]) < _STEADY else steps[-1])

    def _add_example(self, found: CandidateRows, end: PathEnd) -> None:
        """Only a ball that moves adds examples, so that a table on which nobody plays unlearns nothing."""
        if abs(end.option.place - self._example_place) < ON_COURSE:
            return
        self._examples.append((found, end.option.slot))
        self._unlearned, self._example_place = self._unlearned + 1, end.option.place
        if self._unlearned >= min(max(len(self._examples) // 2, _RELEARN_AFTER[0]), _RELEARN_AFTER[1]):
            self._learn()

    def _learn(self) -> None:
        rows, slots = zip(*self._taught, *self._examples, strict=True)
        found, path = np.array(rows), np.array(slots)
        classifier, self._unlearned = Classifier.fit(found, path), 0
        shown = found["score"][path >= 0, path[path >= 0]]
        found, path = np.vstack([found, self._samples]), np.concatenate([path, np.full(len(self._samples), -1)])
        self._scale = ScoreScale.of(found, np.ones(len(found), bool))
        self._usual_score = min(float(np.median(shown)), self._scale.clear) if len(shown) else self._scale.clear
        self._model = EvidenceModel.of(found, path, self._scale, classifier)


def _pair(vector: complex) -> Floats:
    return np.array([vector.real, vector.imag])
