"""Which candidate is the ball in each frame, chosen over the whole clip by its appearance and by what a ball can do."""

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.ball.candidates import CandidateRows
from fuzbai_app.importing.video.ball.evidence import (
    CLUTTER_COST,
    SAME_BALL,
    UNRIVALLED_EVIDENCE,
    Classifier,
    Clutter,
    ScoreScale,
    blended,
    disc_scores,
    with_streaks,
)
from fuzbai_app.importing.video.ball.paths import MEMORY_FRAMES, ON_COURSE, PathSearch, frame_weight, options_in
from fuzbai_app.recording.log import Column

_CLICK_EVIDENCE = 1000.0  # log odds
_REJECT_BELOW = -4.0  # log odds
_SHORT_GAP = 0.7  # s
_FOLLOW_SCORE = 0.8  # share of the clicked ball's score that it keeps while it is followed from the click
_GAP_SCORE = 0.25  # share of the ball's usual score that a candidate needs to fill a short gap
_MIN_VISIBLE = 0.4  # share of the usual score, below which too little of the ball shows to place it
_RESTING_SHARE = 0.9  # share of a gap's frames in which a resting ball must show faintly
_TRAINING_ROUNDS = 5
_SETTLED = 0.003  # share of the frames in which a round of training changes the path, below which it is the last
_CHUNK = 2000  # frames that are turned into Python's numbers at a time


class CandidateHistory(NamedTuple):
    time: Floats
    found: CandidateRows  # a row for each frame
    whole: Column  # the frames in which the whole floor was searched, and which so show the clutter

    @property
    def places(self) -> Column:
        return self.found["place"]

    @property
    def scores(self) -> Column:
        return self.found["score"]


def choose_path(seen: CandidateHistory, clicked: dict[int, int]) -> Column:
    """Returns each frame's slot, or -1."""
    evidence, possible = _disc_evidence(seen, clicked)
    path = _best_path(seen, with_streaks(seen.found, evidence), clicked)
    return _fill_rests(seen, _drop_mostly_hidden(seen, _fill_short_gaps(seen, path, possible), clicked))


def _disc_evidence(seen: CandidateHistory, clicked: dict[int, int]) -> tuple[Column, Column]:
    """Returns each disc's evidence, and whether it may be the ball at all.

    Each path trains a classifier of the ball, which then chooses a better path.
    """
    found, scores = seen.found, disc_scores(seen.found)
    clicked = {frame: slot for frame, slot in clicked.items() if not found["travel"][frame, slot]}
    scale = ScoreScale.of(found, seen.whole)
    first, unrivalled = scale.evidence(scores), scores > scale.unrivalled
    likely = first > 0
    path = _follow_clicks(seen, scores, clicked)
    unrivalled[path >= 0, path[path >= 0]] = True
    if taught := Classifier.fit(found, path):
        first = first + np.clip(0.5 * taught.odds(found) + 1, -1.5, 3)
    # A figure of the ball's colour stays on its rod, so the classifier first learns from other places.
    busy = Clutter(seen.places[seen.whole], (likely & ~unrivalled)[seen.whole]).share(seen.places) * ~unrivalled
    evidence = np.where(unrivalled, UNRIVALLED_EVIDENCE, first - CLUTTER_COST * busy)
    first = first - CLUTTER_COST * busy / 2
    possible = np.isfinite(first)
    for turn in range(_TRAINING_ROUNDS):
        before, path = path, _best_path(seen, evidence, clicked)
        if (turn and (path != before).mean() < _SETTLED) or not (classifier := Classifier.fit(found, path)):
            break
        learned = classifier.odds(found)
        possible = learned > _REJECT_BELOW
        evidence = np.where(unrivalled, UNRIVALLED_EVIDENCE, blended(first, learned))
    return evidence, possible


def _best_path(seen: CandidateHistory, evidence: Column, clicked: dict[int, int]) -> Column:
    weight = frame_weight(float(np.median(np.diff(seen.time)))) if len(seen.time) > 1 else 1.0
    evidence, search = weight * evidence, PathSearch(remember=True)
    for frame, slot in clicked.items():
        evidence[frame, slot] = _CLICK_EVIDENCE
    for start in range(0, len(seen.time), _CHUNK):
        rows = slice(start, start + _CHUNK)
        for time, options in zip(
            seen.time[rows].tolist(), options_in(seen.found[rows], evidence[rows], weight), strict=True
        ):
            search.advance(time, options)
    path, end = np.full(len(seen.time), -1), search.best
    while end:
        path[end.frame], end = end.option.slot, end.before
    return path


def _fill_rests(seen: CandidateHistory, path: Column) -> Column:
    """If the ball fades and returns in one place, as on a ramp of its colour, the faint candidate there was it."""
    path = path.copy()
    for before, after in pairwise(np.flatnonzero(path >= 0)):
        start, end = seen.places[before, path[before]], seen.places[after, path[after]]
        if seen.time[after] - seen.time[before] > _SHORT_GAP and np.linalg.norm(end - start) < SAME_BALL:
            gap = slice(before + 1, after)
            near = np.linalg.norm(seen.places[gap] - (start + end) / 2, axis=-1) < ON_COURSE
            if near.size and near.any(axis=1).mean() > _RESTING_SHARE:
                path[gap] = np.where(near.any(axis=1), near.argmax(axis=1), -1)
    return path


def _drop_mostly_hidden(seen: CandidateHistory, path: Column, clicked: dict[int, int]) -> Column:
    """If little of the ball is visible, the path follows it but gives no position for that frame."""
    frames = np.setdiff1d(np.flatnonzero(path >= 0), list(clicked)).astype(int)
    shown, path = seen.scores[frames, path[frames]], path.copy()
    if len(frames):
        path[frames[shown < _MIN_VISIBLE * np.median(shown)]] = -1
    return path


def _follow_clicks(seen: CandidateHistory, scores: Column, clicked: dict[int, int]) -> Column:
    """Returns the path to both sides of each click, for as long as the ball stays clear and on its course."""
    path = np.full(len(seen.time), -1)
    for (start, slot), way in product(clicked.items(), (1, -1)):
        last, place, velocity = start, seen.places[start, slot], np.zeros(2)
        frame = start + way
        while 0 <= frame < len(path) and path[frame] < 0 and abs(frame - last) <= MEMORY_FRAMES:
            seconds = seen.time[frame] - seen.time[last]
            away = np.linalg.norm(seen.places[frame] - place - velocity * seconds, axis=-1)
            fits = (away < SAME_BALL) & (scores[frame] > _FOLLOW_SCORE * scores[start, slot])
            if fits.any():
                path[frame] = fits.argmax()
                velocity = (seen.places[frame, path[frame]] - place) / seconds
                last, place = frame, seen.places[frame, path[frame]]
            frame += way
    return path


def _fill_short_gaps(seen: CandidateHistory, path: Column, possible: Column) -> Column:
    """In a short gap, a faint candidate on the line between the gap's ends is taken for the half hidden ball."""
    known, path = np.flatnonzero(path >= 0), path.copy()
    if not len(known):
        return path
    faintest = _GAP_SCORE * np.median(np.nan_to_num(seen.scores[known, path[known]]))
    for before, after in pairwise(known):
        if after == before + 1 or seen.time[after] - seen.time[before] > _SHORT_GAP:
            continue
        gap, start, end = slice(before + 1, after), seen.places[before, path[before]], seen.places[after, path[after]]
        share = ((seen.time[gap] - seen.time[before]) / (seen.time[after] - seen.time[before]))[:, None]
        away = np.linalg.norm(seen.places[gap] - (start + share * (end - start))[:, None], axis=-1)
        near = away < ON_COURSE + 0.25 * np.minimum(share, 1 - share) * np.linalg.norm(end - start)
        at_rest = np.linalg.norm(end - start) < ON_COURSE  # beside a figure, it may look like no other moment
        away = np.where(near & (possible[gap] | at_rest) & (seen.scores[gap] > faintest), away, np.inf)
        path[gap] = np.where(np.isfinite(away).any(axis=1), away.argmin(axis=1), -1)
    return path
