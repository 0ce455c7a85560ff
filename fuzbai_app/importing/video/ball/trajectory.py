"""Which candidate is the ball in each frame, chosen over the whole clip by its appearance and by what a ball can do."""

from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np
from scipy.special import expit

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.plausibility import TOP_SPEED
from fuzbai_app.importing.video.ball.streaks import CLEAR_STREAK, on_streak
from fuzbai_app.recording.log import Column

_USUAL_RATE = 30  # frames a second. Faster ones repeat much of their evidence
_MEMORY_FRAMES = 12  # frames across which a hidden ball is expected to keep its course
# Costs and evidence are log odds.
_REAPPEAR_COST = 9.0  # of finding the ball anew, anywhere
_TURN_COST = 1.6  # of a kick or a bounce
_HIDE_COST = 0.8  # of going out of sight
_MAX_EVIDENCE = 4.0  # the most that one frame's appearance counts for
_UNRIVALLED_EVIDENCE = 7.0  # unless nothing else in the clip comes near it
_CLICK_EVIDENCE = 1000.0
_CLUTTER_COST = 6.0  # of a place that has a candidate in every frame
_POSITION_NOISE = 0.006  # m
_SHORT_GAP = 0.7  # s
_ON_COURSE = 0.02  # m, about a ball's radius
_REJECT_BELOW = -4.0  # log odds
_FOLLOW_SCORE = 0.8  # share of the clicked ball's score that it keeps while it is followed from the click
_GAP_SCORE = 0.25  # share of the ball's usual score that a candidate needs to fill a short gap
_MIN_VISIBLE = 0.4  # share of the usual score, below which too little of the ball shows to place it
_RESTING_SHARE = 0.9  # share of a gap's frames in which a resting ball must show faintly
_STREAK_EVIDENCE = -2.0, 7.0  # of a streak with the least score, and with the most
_ASKEW = 0.12  # rad by which a streak's direction may be off
_LEAST_ADVANCE = 0.25  # share of a streak's length by which the ball moves from one frame to the next
_TRAINING_ROUNDS = 5
_MAX_EXAMPLES = 8000
_MIN_EXAMPLES = 8
_SAME_BALL = 0.045  # m between candidates that are not parts of one ball
_CELL = 0.03  # m; examples from one place count for less, since they show the same thing


@dataclass(frozen=True)
class CandidateHistory:
    """Holds each frame's candidates. A score of NaN marks an empty slot."""

    time: Floats
    places: Column  # (n, k, 2) in m
    scores: Column  # (n, k)
    features: Column  # (n, k, features)
    travel: Column  # (n, k), a streak's extent in m as a complex number, and 0 for a disc


def choose_path(seen: CandidateHistory, clicked: dict[int, int]) -> Column:
    """Returns each frame's slot, or -1."""
    is_streak = seen.travel != 0
    evidence, possible = _disc_evidence(replace(seen, scores=np.where(is_streak, np.nan, seen.scores)), clicked)
    evidence = np.where(is_streak, _streak_evidence(seen, evidence), evidence)
    path = _viterbi(seen, evidence, clicked)
    return _fill_rests(seen, _drop_mostly_hidden(seen, _fill_short_gaps(seen, path, possible & ~is_streak), clicked))


def _streak_evidence(seen: CandidateHistory, of_discs: Column) -> Column:
    """A part of a streak may pass for a disc. The whole streak then places the ball better."""
    evidence = np.interp(seen.scores, (0, 1), _STREAK_EVIDENCE)
    frames, slots = np.nonzero((seen.travel != 0) & (seen.scores > CLEAR_STREAK))
    places = seen.places[frames] @ np.array([1, 1j])
    parts = on_streak(places, places[np.arange(len(slots)), slots, None], seen.travel[frames, slots, None], _ON_COURSE)
    best_part = np.where(parts, np.nan_to_num(of_discs[frames]), 0).max(axis=1)
    evidence[frames, slots] = np.maximum(evidence[frames, slots], best_part + 1)
    return np.asarray(evidence)


def _disc_evidence(seen: CandidateHistory, clicked: dict[int, int]) -> tuple[Column, Column]:
    """Returns each disc's evidence, and whether it may be the ball at all.

    Each path trains a classifier of the ball, which then chooses a better path.
    """
    seen = replace(seen, places=np.where((seen.travel == 0)[..., None], seen.places, np.nan))
    clicked = {frame: slot for frame, slot in clicked.items() if not seen.travel[frame, slot]}
    first, unrivalled = _score_evidence(seen)
    likely = first > 0
    followed = _follow_clicks(seen, clicked)
    unrivalled[followed >= 0, followed[followed >= 0]] = True
    if (taught := _classify(seen, followed)) is not None:
        first = first + np.clip(0.5 * taught + 1, -1.5, 3)
    # A figure of the ball's colour stays on its rod, so the classifier first learns from other places.
    busy = _clutter_share(seen, likely & ~unrivalled) * ~unrivalled
    evidence = np.where(unrivalled, _UNRIVALLED_EVIDENCE, first - _CLUTTER_COST * busy)
    first = first - _CLUTTER_COST * busy / 2
    possible = np.isfinite(first)
    for _ in range(_TRAINING_ROUNDS):
        learned = _classify(seen, _viterbi(seen, evidence, clicked))
        if learned is None:
            break
        possible = learned > _REJECT_BELOW
        evidence = np.clip(0.7 * learned + 0.3 * first + 1.0, -_MAX_EVIDENCE, _MAX_EVIDENCE)
        evidence = np.where(unrivalled, _UNRIVALLED_EVIDENCE, evidence)
    return evidence, possible


def _fill_rests(seen: CandidateHistory, path: Column) -> Column:
    """If the ball fades and returns in one place, as on a ramp of its colour, the faint candidate there was it."""
    path = path.copy()
    for before, after in pairwise(np.flatnonzero(path >= 0)):
        start, end = seen.places[before, path[before]], seen.places[after, path[after]]
        if seen.time[after] - seen.time[before] > _SHORT_GAP and np.linalg.norm(end - start) < _SAME_BALL:
            gap = slice(before + 1, after)
            near = np.linalg.norm(seen.places[gap] - (start + end) / 2, axis=-1) < _ON_COURSE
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


def _follow_clicks(seen: CandidateHistory, clicked: dict[int, int]) -> Column:
    """Returns the path to both sides of each click, for as long as the ball stays clear and on its course."""
    path = np.full(len(seen.time), -1)
    for (start, slot), way in product(clicked.items(), (1, -1)):
        last, place, velocity = start, seen.places[start, slot], np.zeros(2)
        frame = start + way
        while 0 <= frame < len(path) and path[frame] < 0 and abs(frame - last) <= _MEMORY_FRAMES:
            seconds = seen.time[frame] - seen.time[last]
            away = np.linalg.norm(seen.places[frame] - place - velocity * seconds, axis=-1)
            fits = (away < _SAME_BALL) & (seen.scores[frame] > _FOLLOW_SCORE * seen.scores[start, slot])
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
        near = away < _ON_COURSE + 0.25 * np.minimum(share, 1 - share) * np.linalg.norm(end - start)
        at_rest = np.linalg.norm(end - start) < _ON_COURSE  # beside a figure, it may look like no other moment
        away = np.where(near & (possible[gap] | at_rest) & (seen.scores[gap] > faintest), away, np.inf)
        path[gap] = np.where(np.isfinite(away).any(axis=1), away.argmin(axis=1), -1)
    return path


def _score_evidence(seen: CandidateHistory) -> tuple[Column, Column]:
    """Returns each candidate's evidence, and whether it far outscores the clutter: each frame's second best."""
    scores = np.nan_to_num(seen.scores)
    elsewhere = np.linalg.norm(seen.places - seen.places[:, :1], axis=-1) > _SAME_BALL
    clutter, worst = np.percentile(np.where(elsewhere, scores, 0).max(axis=1), [75, 98])
    clear = max(0.25, float(np.percentile(scores[:, 0], 85)))
    even = np.clip(clutter, 0.2 * clear, 0.6 * clear)
    evidence = np.clip(3 * np.log(np.maximum(seen.scores, 1e-3) / even), -_MAX_EVIDENCE, _MAX_EVIDENCE)
    return evidence, scores > max(1.6 * worst, 0.5 * clear)


def _clutter_share(seen: CandidateHistory, likely: Column) -> Floats:
    """Returns, for each candidate, the share of frames that have a likely one at about its x."""
    strips = np.clip(np.nan_to_num(seen.places[..., 0]) // (_CELL / 3) + 20, 1, None).astype(np.int16)
    taken = np.zeros((len(strips), strips.max() + 2), bool)
    frames = np.nonzero(likely)[0]
    for side in (-1, 0, 1):
        taken[frames, strips[likely] + side] = True
    return np.asarray(taken.mean(axis=0, dtype=np.float32)[strips])


def _viterbi(seen: CandidateHistory, evidence: Column, clicked: dict[int, int]) -> Column:
    """This is the Viterbi algorithm (1967). Each candidate keeps the velocity of the best path that ends in it."""
    count, slots = evidence.shape
    steps = np.diff(seen.time)
    weight = min(1.0, np.sqrt(_USUAL_RATE * float(np.median(steps)))) if len(steps) else 1.0
    evidence = np.where(np.isfinite(evidence), weight * evidence, -np.inf)
    for frame, slot in clicked.items():
        evidence[frame, slot] = _CLICK_EVIDENCE
    places = np.nan_to_num(seen.places[..., 0] + 1j * seen.places[..., 1]).ravel()
    time, velocity = np.repeat(seen.time, slots), np.zeros(count * slots, np.complex64)
    total, before = np.full(count * slots, -np.inf), np.full(count * slots, -1, np.int32)
    best, best_end, travel = 0.0, -1, seen.travel.ravel()
    for frame in range(count):
        now = frame * slots + np.flatnonzero(evidence[frame] > -_MAX_EVIDENCE * weight)
        if not len(now):
            continue
        total[now], before[now] = best - _REAPPEAR_COST, best_end
        start = max(0, frame - _MEMORY_FRAMES) * slots
        past = start + np.flatnonzero(total[start : frame * slots] > best - _REAPPEAR_COST)
        if travel[now].any() and 0 <= best_end < start:
            past = np.r_[past, best_end]  # a shot starts where the ball was last seen, however long a foot hid it
        if len(past):
            seconds, moved = seen.time[frame] - time[past], places[now, None] - places[past]
            costs, hidden = _step_cost(moved, seconds, velocity[past]), past // slots < frame - 1
            if travel[now].any() or travel[past].any():
                costs = _with_streaks(costs, moved, travel[past] * ~hidden, travel[now, None])
                costs[np.ix_(travel[now] == 0, past < start)] = np.inf
            totals = total[past] - costs - _HIDE_COST * hidden
            choice = totals.argmax(axis=1)
            rows = np.flatnonzero(totals.max(axis=1) > total[now])
            linked, choice = now[rows], choice[rows]
            total[linked], before[linked] = totals[rows, choice], past[choice]
            velocity[linked] = moved[rows, choice] / seconds[choice]
        total[now] += evidence[frame, now % slots]
        if total[end := now[total[now].argmax()]] > best:
            best, best_end = float(total[end]), int(end)
    path = np.full(count, -1)
    while best_end >= 0:
        path[best_end // slots], best_end = best_end % slots, int(before[best_end])
    return path


def _step_cost(moved: Column, seconds: Floats, velocity: Column) -> Floats:
    """The ball keeps its course, or is turned: the faster, the rarer. Vectors are complex numbers."""
    expected, distance = velocity * seconds, np.abs(moved)
    slack = _POSITION_NOISE + 0.2 * np.abs(expected) + seconds**2
    coasting = 0.5 * (np.abs(moved - expected) / slack) ** 2 + np.log(slack / _POSITION_NOISE)
    turned = _TURN_COST + 1.6 * np.log1p(distance / (2 * _POSITION_NOISE))
    return np.where(distance > TOP_SPEED * seconds + _ON_COURSE, np.inf, np.minimum(coasting, turned))


def _with_streaks(costs: Floats, moved: Column, left: Column, reached: Column) -> Floats:
    """Corrects the costs of steps from or to a streak: the ball moves along it, and can't have stayed in place."""
    distance, longest = np.abs(moved), np.maximum(np.abs(left), np.abs(reached))
    aside = np.maximum(*(np.abs((moved * np.conj(one)).imag) / (np.abs(one) + 1e-9) for one in (left, reached)))
    slack = 2 * _POSITION_NOISE + _ASKEW * distance
    along = 0.5 * (aside / slack) ** 2 + np.log(slack / _POSITION_NOISE) + _TURN_COST * (left == 0)
    corrected = np.where(np.isinf(costs) | (distance < _LEAST_ADVANCE * longest), np.inf, np.minimum(along, costs + 2))
    return np.where(longest > 0, corrected, costs)


def _classify(seen: CandidateHistory, path: Column) -> Column | None:
    """Returns the log odds that each candidate is the ball, by logistic regression on the path and its neighbours."""
    frames = np.flatnonzero(path >= 0)
    frames = frames[:: 1 + len(frames) * seen.scores.shape[1] // _MAX_EXAMPLES]
    places, is_ball = seen.places[frames], np.arange(seen.scores.shape[1]) == path[frames, None]
    apart = np.linalg.norm(places - places[is_ball][:, None], axis=-1) > _SAME_BALL
    used = is_ball | apart
    features, is_ball = seen.features[frames][used].astype(float), is_ball[used]
    if min(is_ball.sum(), (~is_ball).sum()) < _MIN_EXAMPLES:
        return None
    cells = np.column_stack([places[used] // _CELL, is_ball])
    _, cell, crowd = np.unique(cells, axis=0, return_inverse=True, return_counts=True)
    weights = 1 / np.sqrt(crowd[cell.ravel()])
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
    terms = _terms((features - mean) / spread)
    fit, ridge = np.zeros(terms.shape[1]), np.eye(terms.shape[1]) * max(1.0, weights.sum() / 500)
    for _ in range(8):
        chance = expit(terms @ fit)
        curvature = (terms.T * (weights * chance * (1 - chance))) @ terms + ridge
        fit += np.linalg.solve(curvature, terms.T @ (weights * (is_ball - chance)) - ridge @ fit)
    rows = seen.features.reshape(-1, len(mean))
    parts = np.array_split(rows, 1 + len(rows) // _MAX_EXAMPLES)
    return np.concatenate([_terms((part - mean) / spread) @ fit for part in parts]).reshape(seen.scores.shape)


def _terms(features: Floats) -> Floats:
    features = np.clip(features, -4, 4)
    return np.column_stack([np.full(len(features), 3.0), features, 0.4 * features**2])
