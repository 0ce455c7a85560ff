"""Which candidate is the ball in each frame, chosen over the whole clip by its appearance and by what a ball can do."""

from collections.abc import Callable
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.ball.candidates import SAME_BALL, CandidateRows, disc_scores
from fuzbai_app.importing.video.ball.classifier import Classifier
from fuzbai_app.importing.video.ball.evidence import UNRIVALLED_EVIDENCE, EvidenceModel, ScoreScale, with_streaks
from fuzbai_app.importing.video.ball.features import LIKE_AROUND
from fuzbai_app.importing.video.ball.paths import (
    IN_PLACE,
    MEMORY_FRAMES,
    ON_COURSE,
    SLOW,
    PathSearch,
    frame_weight,
    options_in,
)
from fuzbai_app.recording.log import Column

_CLICK_EVIDENCE = 1000.0  # log odds
_SHORT_GAP = 0.7  # s
_FOLLOW_SCORE = 0.8  # share of the clicked ball's score that it keeps while it is followed from the click
_FAINTEST = 0.15  # share of the ball's usual score that a disc on its course needs
_MIN_VISIBLE = 0.4  # share of the usual score, below which too little of the ball shows to place it
_UNLIKE = -2.0  # log odds
_MERGED = 0.11  # share of the ball's colour around a faint disc, from which it is a part of something larger
_GAP_EVIDENCE = (-4.0, 4.0), (1.0, 4.0)  # what the least and the most evidence become on the ball's course
_BOUNCE_EVIDENCE = 1.0  # that a fair disc off the course gains, since the ball is known to be on the table
_DETOUR = 0.15  # share of a gap's length by which the ball may leave the line across it
_IN_LINE = 0.008  # m
_FLICKER = 4  # frames, within which a resting ball shows again
_WITNESSES = 500  # frames in which a place is checked for clutter
_CLUTTERED = 0.2  # share of them
_FIGURES_PLACE = 0.5  # share of them, from which a disc that is unlike the ball is a figure
_TRAINING_ROUNDS = 7
_SETTLED = 0.003  # share of the frames in which a round of training changes the path, below which it is the last
_CLUTTER_FRAMES = 4000  # from which the clutter is learned, at most
_CHUNK = 2000  # frames that are worked on at a time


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
    of_discs, busy = _disc_evidence(seen, clicked)
    evidence = with_streaks(seen.found, of_discs)
    is_figure = (busy > _FIGURES_PLACE) & (of_discs < _UNLIKE)
    sure = _best_path(seen, evidence, clicked)
    path = _best_path(seen, np.where(is_figure, evidence, _favour_short_gaps(seen, sure, evidence)), clicked)
    return _drop_mostly_hidden(seen, np.where(path >= 0, path, _extend_rests(seen, sure, is_figure)), clicked)


def _disc_evidence(seen: CandidateHistory, clicked: dict[int, int]) -> tuple[Column, Column]:
    """Each path teaches the ball's looks, which then choose a better path. Also returns how cluttered each place is."""
    found, scale, rows = seen.found, ScoreScale.of(seen.found, seen.whole), np.flatnonzero(seen.whole)
    rows = rows[:: 1 + len(rows) // _CLUTTER_FRAMES]
    whole = found[rows]
    clicked = {frame: slot for frame, slot in clicked.items() if not found["travel"][frame, slot]}
    model = EvidenceModel.of(whole, np.full(len(whole), -1), scale, None)
    path = _follow_clicks(seen, _in_chunks(model.clutter.share, found) < _CLUTTERED, clicked)
    model, followed = EvidenceModel.of(whole, path[rows], scale, None), (path >= 0, path[path >= 0])
    for turn in range(_TRAINING_ROUNDS):
        evidence = _in_chunks(model.evidence, found)
        evidence[followed] = UNRIVALLED_EVIDENCE
        before, path = path, _best_path(seen, evidence, clicked)
        if (turn and (path != before).mean() < _SETTLED) or not (classifier := Classifier.fit(found, path)):
            break
        model = EvidenceModel.of(whole, path[rows], scale, classifier)
    return evidence, _in_chunks(model.clutter.share, found)


def _in_chunks(judge: Callable[[CandidateRows], Column], found: CandidateRows) -> Column:
    """An hour's frames at once would need several times their own memory."""
    return np.concatenate([judge(found[start : start + _CHUNK]) for start in range(0, len(found), _CHUNK)], dtype="f4")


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


def _extend_rests(seen: CandidateHistory, path: Column, is_figure: Column) -> Column:
    """A slow ball fades in shade, beside a figure or on a ramp of its colour. The disc that stays there is still it."""
    path, known, scores = path.copy(), np.flatnonzero(path >= 0), np.where(is_figure, np.nan, disc_scores(seen.found))
    if len(known) < 2:
        return path
    places = np.where(
        scores > _FAINTEST * _usual_score(seen, path), seen.places @ np.array([1, 1j], np.complex64), np.inf
    )
    ball = np.where(path >= 0, places[np.arange(len(path)), path], np.inf)
    witnesses = known[seen.whole[known]]
    witnesses = witnesses[:: 1 + len(witnesses) // _WITNESSES]
    for way in (1, -1):
        unseen_for = np.abs(np.diff(seen.time[known[::way]], append=np.inf))[::way]
        for start in known[(unseen_for > _SHORT_GAP) & np.isfinite(ball[known])].tolist():
            behind = min(max(start - way, 0), len(path) - 1)
            if not abs(ball[start] - ball[behind]) < SLOW * abs(seen.time[start] - seen.time[behind]):
                continue
            # A disc that is also there while the ball is elsewhere is clutter.
            away = witnesses[np.abs(ball[witnesses] - ball[start]) > SAME_BALL]
            if (np.abs(places[away] - ball[start]) < IN_PLACE).any(axis=1).sum() <= _CLUTTERED * len(away):
                _follow_in_place(places, path, start, way)
    return path


def _follow_in_place(places: Column, path: Column, start: int, way: int) -> None:
    """Fills the path on from a frame, for as long as a disc stays in place. `places` are complex numbers."""
    last, frame = start, start + way
    while 0 <= frame < len(path) and path[frame] < 0 and abs(frame - last) <= _FLICKER:
        moved = np.abs(places[frame] - places[last, path[last]])
        if moved.min() < IN_PLACE:
            path[frame], last = moved.argmin(), frame
        frame += way


def _usual_score(seen: CandidateHistory, path: Column) -> float:
    return float(np.median(np.nan_to_num(seen.scores[path >= 0, path[path >= 0]])))


def _drop_mostly_hidden(seen: CandidateHistory, path: Column, clicked: dict[int, int]) -> Column:
    """A ball of which little is visible gets a position only if that is in line with those before and after it."""
    frames, path = np.flatnonzero(path >= 0), path.copy()
    if len(frames) < 3:
        return path
    shown, time = seen.scores[frames, path[frames]], seen.time[frames]
    places = seen.places[frames, path[frames]] @ (1, 1j)
    between = places[:-2] + (places[2:] - places[:-2]) * (time[1:-1] - time[:-2]) / (time[2:] - time[:-2])
    in_line = np.pad(np.abs(places[1:-1] - between) < _IN_LINE, 1)
    too_faint = shown < np.where(in_line, _FAINTEST, _MIN_VISIBLE) * _usual_score(seen, path)
    path[np.setdiff1d(frames[too_faint], list(clicked)).astype(int)] = -1
    return path


def _follow_clicks(seen: CandidateHistory, uncluttered: Column, clicked: dict[int, int]) -> Column:
    """Returns the path to both sides of each click, for as long as the ball stays clear and on its course."""
    path, scores = np.full(len(seen.time), -1), disc_scores(seen.found)
    for (start, slot), way in product(clicked.items(), (1, -1)):
        last, place, velocity = start, seen.places[start, slot], np.zeros(2)
        frame = start + way
        while 0 <= frame < len(path) and path[frame] < 0 and abs(frame - last) <= MEMORY_FRAMES:
            seconds = seen.time[frame] - seen.time[last]
            away = np.linalg.norm(seen.places[frame] - place - velocity * seconds, axis=-1)
            fits = (away < SAME_BALL) & uncluttered[frame] & (scores[frame] > _FOLLOW_SCORE * scores[start, slot])
            if fits.any():
                path[frame] = fits.argmax()
                velocity = (seen.places[frame, path[frame]] - place) / seconds
                last, place = frame, seen.places[frame, path[frame]]
            frame += way
    return path


def _favour_short_gaps(seen: CandidateHistory, path: Column, evidence: Column) -> Column:
    """In a short gap, a faint disc near the line between the gap's ends is likely the half hidden ball."""
    known, scores, evidence = np.flatnonzero(path >= 0), disc_scores(seen.found), evidence.copy()
    if not len(known):
        return evidence
    usual = _usual_score(seen, path)
    for before, after in pairwise(known.tolist()):
        if after == before + 1 or seen.time[after] - seen.time[before] > _SHORT_GAP:
            continue
        gap = slice(before + 1, after)
        start, end = (complex(*seen.places[frame, path[frame]]) for frame in (before, after))
        places, way = seen.places[gap] @ (1, 1j) - start, end - start
        along = np.clip((places * way.conjugate()).real / (abs(way) ** 2 + 1e-9), 0, 1)
        near = (np.abs(places - along * way) < ON_COURSE + _DETOUR * abs(way)) & (scores[gap] > _FAINTEST * usual)
        # One that is unlike the ball must be just where a steady ball would be by then.
        share = (seen.time[gap, None] - seen.time[before]) / (seen.time[after] - seen.time[before])
        near &= (evidence[gap] > _UNLIKE) | (np.abs(places - share * way) < IN_PLACE)
        near &= seen.found["features"][gap, :, LIKE_AROUND].mean(axis=-1) < _MERGED
        elsewhere = evidence[gap] + _BOUNCE_EVIDENCE * (evidence[gap] > -_BOUNCE_EVIDENCE)
        evidence[gap] = np.where(near, np.interp(evidence[gap], *_GAP_EVIDENCE), elsewhere)
    return evidence
