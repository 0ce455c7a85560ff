"""How strongly a candidate's looks say that it is the ball, in log odds, judged against the clutter on this table."""

from typing import NamedTuple

import numpy as np

from fuzbai_app.importing.video.ball.candidates import SAME_BALL, CandidateRows, disc_scores
from fuzbai_app.importing.video.ball.classifier import Classifier
from fuzbai_app.importing.video.ball.clutter import RIVALLING, Clutter, FixedClutter
from fuzbai_app.importing.video.ball.streaks import CLEAR_STREAK, on_streak
from fuzbai_app.recording.log import Column

MAX_EVIDENCE = 4.0  # the most that one frame's appearance counts for
UNRIVALLED_EVIDENCE = 7.0  # unless nothing else on the table comes near it
_CLUTTER_COST = 6.0  # of a place that has a candidate in every frame
_LEAST_CLEAR = 0.45  # score, which a clear ball has even if it is seldom seen
_FAINT = 0.25  # share of a clear ball's score
_FAINT_EVIDENCE = 1.5  # the most that a fainter disc gives. It can continue a path, but hardly begin one
_QUIET = 0.03, 0.15  # shares of the frames with clutter in a place: up to which it has none, and from which it has
_STREAK_EVIDENCE = -2.0, 7.0  # of a streak with the least score, and with the most
_ON_STREAK = 0.02  # m from its middle line
_FIXED_EVIDENCE = -0.5  # the most that a spot with fixed clutter gives, so that no path stays there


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


class EvidenceModel(NamedTuple):
    """All that has been learned of how the ball looks among this table's clutter."""

    scale: ScoreScale
    clutter: Clutter
    fixed: FixedClutter
    classifier: Classifier | None

    @classmethod
    def of(
        cls, found: CandidateRows, path: Column, scale: ScoreScale, classifier: Classifier | None
    ) -> "EvidenceModel":
        """Learns the clutter from frames that were searched all over. `path` has the ball's slot in each, or -1."""
        scores, seen = disc_scores(found), path >= 0
        # Where the ball is not known, a disc that is far better than the rest may be it, however long it stays.
        ball = found["place"][np.arange(len(found)), np.maximum(path, 0), None]
        elsewhere = np.linalg.norm(found["place"] - ball, axis=-1) > SAME_BALL
        is_rivalled = ~seen & (elsewhere & (scores > RIVALLING * scores[:, :1])).any(axis=1)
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
