"""Goals and turning points as one video, with captions."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from pathlib import Path

import numpy as np

from fuzbai_app.present.clips.clip import ClipFrame, write_video
from fuzbai_app.present.review.highlights import Highlight
from fuzbai_app.present.review.lanes import advice_in_words, with_advice
from fuzbai_app.present.review.replay import scene_at
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.jobs import Progress

_RATE = 25
_PAUSE = 3.0  # s for which the kick stands still, with the twin's view of it
_SLOW, _SLOW_FOR = 0.25, 0.3  # the speed after the kick, and for how many of the game's seconds


def write_reel(games: Iterable[tuple[MatchLog, list[Highlight]]], count: int, path: Path, progress: Progress) -> None:
    """`count` is the number of games."""

    def stills() -> Iterator[ClipFrame]:
        for done, (log, chosen) in enumerate(games):
            game = f"Game {done + 1} of {count}, " if count > 1 else ""
            for number, highlight in enumerate(chosen):
                for still in _moment(log, highlight, f"{game}{log.header.date}. Moment {number + 1} of {len(chosen)}."):
                    yield still
                    progress((done + number / len(chosen)) / count)

    write_video(stills(), path, _RATE)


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
