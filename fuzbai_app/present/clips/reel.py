"""Goals and turning points as one video, with captions."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from pathlib import Path

import numpy as np

from fuzbai_app.analysis.chances.judge import judgement_of
from fuzbai_app.analysis.match import Analysis
from fuzbai_app.present.clips.clip import ClipFrame, write_video
from fuzbai_app.present.review.highlights import Highlight, highlights
from fuzbai_app.present.review.lanes import advice_in_words, with_advice
from fuzbai_app.present.review.replay import scene_at
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.jobs import Progress
from fuzbai_app.runtime.stopping import interruptible

_RATE = 25
_PAUSE = 3.0  # s for which the kick stands still, with the twin's view of it
_SLOW, _SLOW_FOR = 0.25, 0.3  # the speed after the kick, and for how many of the game's seconds


def write_reel(paths: Sequence[Path], path: Path, most: int, progress: Progress) -> None:
    """Each game gets an equal share of `most` moments."""
    write_video(_stills(paths, most, progress), path, _RATE)


def _stills(paths: Sequence[Path], most: int, progress: Progress) -> Iterator[ClipFrame]:
    shown = 0
    for done, source in enumerate(paths):
        with interruptible():
            analysis = Analysis(load_log(source))
            share = -((shown - most) // (len(paths) - done))
            chosen = highlights(analysis, judgement_of(analysis), share) if share else []
        shown += len(chosen)
        game = f"Game {done + 1} of {len(paths)}, " if len(paths) > 1 else ""
        for number, highlight in enumerate(chosen):
            foot = f"{game}{analysis.log.header.date}. Moment {number + 1} of {len(chosen)}."
            for still in _moment(analysis.log, highlight, foot):
                yield still
                progress((done + number / len(chosen)) / len(paths))
    if not shown:
        raise FuzbaiError("There is nothing for a reel: no goal and no turning point was found.")


def _moment(log: MatchLog, highlight: Highlight, foot: str) -> Iterator[ClipFrame]:
    start, kick, end, caption, verdict = highlight

    def played(first: float, last: float, speed: float) -> Iterator[ClipFrame]:
        for time in np.arange(first, last, speed / _RATE).tolist():
            yield ClipFrame(log, time, scene_at(log, time), "" if speed == 1 else f"{speed:g}×", foot, caption)

    yield from played(start, kick, 1.0)
    if verdict and (words := advice_in_words(verdict.options, verdict.cover)):
        scene = with_advice(scene_at(log, kick), verdict.options, verdict.cover)
        yield from repeat(ClipFrame(log, kick, scene, "paused", foot, words), round(_PAUSE * _RATE))
    slowed = min(end, kick + _SLOW_FOR)
    yield from played(kick, slowed, _SLOW)
    yield from played(slowed, end, 1.0)
