"""How strongly a candidate's looks say that it is the ball, in log odds, judged against the clutter on this table."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.ball.candidates import CandidateRows
from fuzbai_app.importing.video.ball.streaks import CLEAR_STREAK, on_streak
from fuzbai_app.recording.log import Column

MAX_EVIDENCE = 4.0  # the most that one frame's appearance counts for
UNRIVALLED_EVIDENCE = 7.0  # unless nothing else on the table comes near it
_CLUTTER_COST = 6.0  # of a place that has a candidate in every frame
_LEAST_CLEAR = 0.45  # score, which a clear ball has even if it is seldom seen
_FAINT = 0.25  # share of a clear ball's score
_FAINT_EVIDENCE = 1.5  # the most that a fainter disc gives. It can continue a path, but hardly begin one
_QUIET = 0.03, 0.15  # shares of the frames with clutter in a place: up to which it has none, and from which it has
SAME_BALL = 0.045  # m between candidates that are not parts of one ball
_STREAK_EVIDENCE = -2.0, 7.0  # of a streak with the least score, and with the most
_ON_STREAK = 0.02  # m from its middle line
_MAX_EXAMPLES = 8000
_MIN_EXAMPLES = 8
_CELL = 0.03  # m; examples from one place count for less, since they show the same thing
_SCORES = np.geomspace(0.1, 1.0, 12)  # at which the clutter is counted
_RIVALLING = 0.7  # share of a score, from which clutter could be mistaken for it
_STRIP, _STRIPS = 0.01, 400  # m along the table, and how many of them there are from a little before its start
_NEIGHBOURS = np.add.outer([-_STRIPS, 0, _STRIPS], [-1, 0, 1]).ravel()  # of a spot, whose sides are a strip wide
_OFTEN, _MIN_WITNESSES = 0.1, 15  # a share of the frames, and a number of them
_FIXED_EVIDENCE = -0.5  # the most that such a spot gives, so that no path stays there


def disc_scores(found: CandidateRows) -> Column:
    return np.where(found["travel"] == 0, found["score"], np.nan)


class ScoreScale(NamedTuple):
    """What a disc's score means here. The clutter is each frame's second best."""

    clear: float  # the score of a ball in plain sight
    even: float  # that is as likely the ball's as not
    unrivalled: float  # that clutter never nears

    @classmethod
    def of(cls, found: CandidateRows, whole: Column) -> "ScoreScale":
        """`whole` marks the frames in which the whole floor was searched."""
        scores, places = np.nan_to_num(disc_scores(found)), found["place"][whole]
        elsewhere = np.linalg.norm(places - places[:, :1], axis=-1) > SAME_BALL
        second = np.where(elsewhere, scores[whole], 0).max(axis=1)
        clutter, worst = np.percentile(second, [75, 98]).tolist() if len(second) else (0.0, 0.0)
        clear = max(_LEAST_CLEAR, float(np.percentile(scores[:, 0], 85)))
        return cls(clear, min(max(clutter, 0.2 * clear), 0.6 * clear), max(1.6 * worst, 0.5 * clear))

    @property
    def faint(self) -> float:
        """This score is as likely the ball's as not, in a place that has no clutter."""
        return min(self.even, _FAINT * self.clear)


class Clutter:
    """How often each stretch of the table's length has clutter, and with what scores. Figures keep to their rods."""

    def __init__(self, found: CandidateRows, is_clutter: Column) -> None:
        frames, clutter = np.nonzero(is_clutter)[0], found[is_clutter]
        strongest = np.zeros((len(found), _STRIPS), np.float32)
        for side in (-1, 0, 1):
            np.maximum.at(strongest, (frames, _strips(clutter["place"]) + side), clutter["score"])
        counts = [(strongest > _RIVALLING * score).sum(axis=0) for score in _SCORES]
        self._shares = np.array(counts, np.float32) / max(1, len(found))

    def share(self, found: CandidateRows) -> Column:
        """Returns the share of the frames that have clutter at each candidate's x, with nearly its score or more."""
        return np.asarray(self._shares[np.searchsorted(_SCORES[1:], found["score"]), _strips(found["place"])])


def _strips(places: Column) -> Column:
    return np.asarray(np.fmin(np.fmax(places[..., 0] / _STRIP + 20, 1), _STRIPS - 2), np.int16)


class FixedClutter:
    """The spots in which something like the ball keeps showing while the ball is seen elsewhere."""

    def __init__(self, found: CandidateRows, is_clutter: Column) -> None:
        """Takes only the frames in which the ball was seen."""
        frames, clutter = np.nonzero(is_clutter)[0], found[is_clutter]
        spots = (_spots(clutter["place"])[:, None] + _NEIGHBOURS).ravel()
        frames, scores = (np.repeat(each, len(_NEIGHBOURS)) for each in (frames, clutter["score"]))
        once = np.unique(frames * _STRIPS**2 + spots, return_index=True)[1]
        order = once[np.lexsort((-scores[once], spots[once]))]
        spots, scores, often = spots[order], scores[order], max(_MIN_WITNESSES, round(_OFTEN * len(found)))
        is_nth = np.arange(len(spots)) - np.searchsorted(spots, spots) == often - 1
        self._scores = np.zeros(_STRIPS**2, np.float32)  # that each spot's clutter often reaches
        self._scores[spots[is_nth]] = scores[is_nth]

    def explains(self, found: CandidateRows) -> Column:
        return np.asarray(_RIVALLING * found["score"] < self._scores[_spots(found["place"])])


def _spots(places: Column) -> Column:
    return np.asarray(_strips(places).astype(np.intp) * _STRIPS + _strips(places[..., ::-1]))


class Classifier(NamedTuple):
    """A logistic regression that tells the ball from the discs that were seen with it."""

    mean: Floats
    spread: Floats
    weights: Floats

    @classmethod
    def fit(cls, found: CandidateRows, path: Column) -> "Classifier | None":
        """`path` has the ball's slot in each frame, or -1. Returns None if there are too few examples."""
        frames = np.flatnonzero(path >= 0)
        frames = frames[:: 1 + int(np.isfinite(found["score"][frames]).sum()) // _MAX_EXAMPLES]
        found, is_ball = found[frames], np.arange(found.shape[1]) == path[frames, None]
        places = found["place"]
        apart = np.linalg.norm(places - places[is_ball][:, None], axis=-1) > SAME_BALL
        used = (is_ball | apart) & np.isfinite(disc_scores(found))
        features, is_ball = found["features"][used].astype(float), is_ball[used]
        if min(is_ball.sum(), (~is_ball).sum()) < _MIN_EXAMPLES:
            return None
        cells = places[used] // _CELL @ (2, 2 * _STRIPS) + is_ball
        _, cell, crowd = np.unique(cells, return_inverse=True, return_counts=True)
        counts = 1 / np.sqrt(crowd[cell])
        mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
        terms = _terms((features - mean) / spread)
        weights, ridge = np.zeros(terms.shape[1]), np.eye(terms.shape[1]) * max(1.0, counts.sum() / 500)
        for _ in range(8):
            chance = expit(terms @ weights)
            curvature = (terms.T * (counts * chance * (1 - chance))) @ terms + ridge
            weights += np.linalg.solve(curvature, terms.T @ (counts * (is_ball - chance)) - ridge @ weights)
        return cls(mean, spread, weights)

    def odds(self, found: CandidateRows) -> Column:
        """Returns the log odds of each disc, and NaN for the other slots."""
        discs = np.isfinite(disc_scores(found))
        odds = np.full(found.shape, np.nan, np.float32)
        odds[discs] = _terms((found["features"][discs] - self.mean) / self.spread) @ self.weights
        return odds


def _terms(features: Floats) -> Floats:
    features = np.minimum(np.maximum(features, -4), 4)
    return np.concatenate([np.full((len(features), 1), 3.0), features, 0.4 * features**2], axis=1)


class LooksModel(NamedTuple):
    """All that has been learned of how the ball looks among this table's clutter."""

    scale: ScoreScale
    clutter: Clutter
    fixed: FixedClutter
    classifier: Classifier | None

    @classmethod
    def of(cls, found: CandidateRows, path: Column, scale: ScoreScale, classifier: Classifier | None) -> "LooksModel":
        """Learns the clutter from frames that were searched all over. `path` has the ball's slot in each, or -1."""
        scores, seen = disc_scores(found), path >= 0
        # Where the ball is not known, a disc that is far better than the rest may be it, however long it stays.
        ball = found["place"][np.arange(len(found)), np.maximum(path, 0), None]
        elsewhere = np.linalg.norm(found["place"] - ball, axis=-1) > SAME_BALL
        is_rivalled = ~seen & (elsewhere & (scores > _RIVALLING * scores[:, :1])).any(axis=1)
        is_clutter = (elsewhere | is_rivalled[:, None]) & (scores > scale.faint) & (scores <= scale.unrivalled)
        return cls(scale, Clutter(found, is_clutter), FixedClutter(found[seen], is_clutter[seen]), classifier)

    def evidence(self, found: CandidateRows) -> Column:
        """Returns each disc's. A figure of the ball's colour stays on its rod, so a disc elsewhere counts for more."""
        scores, scale = disc_scores(found), self.scale
        if not (scores <= scale.unrivalled).any():  # as in most of a camera's frames
            return np.where(np.isnan(scores), np.nan, UNRIVALLED_EVIDENCE)
        busy = self.clutter.share(found)
        even = np.interp(busy, _QUIET, (scale.faint, scale.even))
        by_score = _limited(3 * np.log(np.maximum(scores, 1e-3) / even))
        if self.classifier:
            evidence = _limited(0.7 * self.classifier.odds(found) + 0.3 * (by_score - _CLUTTER_COST * busy / 2) + 1)
        else:
            evidence = by_score - _CLUTTER_COST * busy
        evidence = np.where(scores < _FAINT * scale.clear, np.minimum(evidence, _FAINT_EVIDENCE), evidence)
        evidence = np.where(self.fixed.explains(found), np.minimum(evidence, _FIXED_EVIDENCE), evidence)
        return np.where(scores > scale.unrivalled, UNRIVALLED_EVIDENCE, evidence)


def _limited(evidence: Column) -> Column:
    return np.asarray(np.minimum(np.maximum(evidence, -MAX_EVIDENCE), MAX_EVIDENCE))


def with_streaks(found: CandidateRows, of_discs: Column) -> Column:
    """Adds the streaks' evidence. A part of a streak may pass for a disc, but the whole places the ball better."""
    travel, scores = found["travel"], found["score"]
    if not travel.any():
        return of_discs
    evidence = np.where(travel != 0, np.interp(scores, (0, 1), _STREAK_EVIDENCE), of_discs)
    frames, slots = np.nonzero((travel != 0) & (scores > CLEAR_STREAK))
    places = found["place"][frames] @ np.array([1, 1j])
    parts = on_streak(places, places[np.arange(len(slots)), slots, None], travel[frames, slots, None], _ON_STREAK)
    best_part = np.where(parts, np.nan_to_num(of_discs[frames]), 0).max(axis=1)
    evidence[frames, slots] = np.maximum(evidence[frames, slots], best_part + 1)
    return evidence
