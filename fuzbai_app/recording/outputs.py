"""Keeping an output from replacing a file that it is made from."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

from fuzbai_app.recording.inspection import opened
from fuzbai_app.recording.reader import read_header, read_video
from fuzbai_app.runtime.claims import claimed
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.jobs import Progress, Work


def check_not_an_input(output: Path, inputs: Iterable[Path]) -> None:
    """Files are compared and not their names, so a link or another letter case makes no difference."""
    if not os.path.exists(output):
        return
    for given in inputs:
        if _is_same_file(output, given):
            raise FuzbaiError(f"{output} is also an input. Name another file.")
        if any(_is_same_file(output, source) for source in _imported_files(given)):
            raise FuzbaiError(f"{given} was imported from {output}, so that is never overwritten. Name another file.")


def _is_same_file(output: Path, other: Path) -> bool:
    return os.path.exists(other) and output.samefile(other)


def _imported_files(log: Path) -> Iterator[Path]:
    """Returns a log's video, and its track if that lies beside it. Any other file yields nothing."""
    with suppress(FuzbaiError), opened(log) as file:
        header, video = read_header(file), read_video(file)
        for place in {log, log.resolve()}:
            if header.source == "import":
                yield place.parent / PureWindowsPath(header.origin).name  # which splits at either kind of slash
            if video and (found := video.find(place)):
                yield found


def write_output(output: Path, inputs: Iterable[Path], work: Work, progress: Progress) -> Any:
    """Runs a job that writes `output`, unless that is an input, or a command or another window is writing it."""
    check_not_an_input(output, inputs)
    with claimed(output):
        return work(progress)
