"""Telling the ball from the discs that were seen with it, by their features."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.ball.candidates import SAME_BALL, CandidateRows, disc_scores
from fuzbai_app.recording.log import Column

_MAX_EXAMPLES = 8000
_MIN_EXAMPLES = 8
_CELL = 0.03  # m; examples from one place count for less, since they show the same thing
_CELLS_ACROSS = 400  # more than any table has


class Classifier(NamedTuple):
    """This is a logistic regression."""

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
        cells = places[used] // _CELL @ (2, 2 * _CELLS_ACROSS) + is_ball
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
