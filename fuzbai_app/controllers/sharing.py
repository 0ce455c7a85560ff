"""Saving a goal, a moment or a game's highlights as a video, with one press and no dialog."""

import multiprocessing
import os
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.core.table.events import Event
from fuzbai_app.present.review.highlights import Highlight, best_of, of_goal, of_moment
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.folders import clips_folder
from fuzbai_app.runtime.jobs import Progress, Work
from fuzbai_app.runtime.stopping import uninterrupted

_NICENESS = 10  # a game that is being played goes first
_NAME_LENGTH = 20  # characters of each player's, in a file's name
_Choose = Callable[[Analysis], list[Highlight]]


class ClipJob(NamedTuple):
    title: str  # for a progress bar
    work: Work
    path: Path


def goal_clip(log: MatchLog, goal: Event, upright: bool = False) -> ClipJob:
    return _job("Saving the goal", "goal", log, partial(of_goal, call=goal), upright)


def highlights_clip(log: MatchLog, upright: bool = False) -> ClipJob:
    return _job("Saving the highlights", "highlights", log, best_of, upright)


def moment_clip(log: MatchLog, start: float, kick: float, end: float, caption: str, upright: bool = False) -> ClipJob:
    choose = partial(of_moment, start=start, kick=kick, end=end, caption=caption)
    return _job("Saving the clip", "moment", log, choose, upright)


def _job(title: str, kind: str, log: MatchLog, choose: _Choose, upright: bool) -> ClipJob:
    red, blue = (re.sub(r"\W+", "-", name)[:_NAME_LENGTH].strip("-") or "player" for name in log.header.titles)
    stem = f"{datetime.now():%Y-%m-%d-%H%M%S}-{red}-v-{blue}-{kind}"
    paths = (clips_folder() / f"{stem}{f'-{n}' if n > 1 else ''}.mp4" for n in count(1))
    path = next(path for path in paths if not os.path.lexists(path))
    lean = replace(log, cameras=None, commands=None)  # it crosses a pipe
    return ClipJob(title, partial(_save, lean, choose, path, upright), path)


def _save(log: MatchLog, choose: _Choose, path: Path, upright: bool, progress: Progress) -> None:
    if hasattr(os, "nice") and multiprocessing.parent_process():
        os.nice(_NICENESS)
    if not (chosen := choose(Analysis(log))):
        raise FuzbaiError("There is nothing to show: no goal or shot was seen.")
    with uninterrupted():
        from fuzbai_app.present.clips.reel import write_highlights

        write_highlights(log, chosen, path, upright, progress)
