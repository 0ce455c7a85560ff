"""Finding logs that hold the same game, so that pooling them counts it once."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from fuzbai_app.recording.inspection import datasets, opened
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.wording import counted


def fingerprint(path: Path) -> str:
    """Returns a hash of how the ball and the rods moved. Names, dates and bookmarks are no part of it."""
    with opened(path) as file:
        for group in ("frames", "cameras"):
            found = datasets(file, group)
            motion = [found[name][...] for name in ("ball_position", "rod_position") if name in found]
            if any(np.isfinite(values).any() for values in motion):
                return hashlib.sha256(b"".join(values.tobytes() for values in motion)).hexdigest()
    return os.path.realpath(path)  # nothing moved, so there is nothing to compare


def without_copies(paths: Sequence[Path]) -> tuple[list[Path], str]:
    """Returns each game's first log, and a note if there were others. An unreadable one stays, to be refused."""
    if len(paths) < 2:
        return list(paths), ""
    first: dict[str, Path] = {}
    copies = []
    for path in paths:
        try:
            key = fingerprint(path)
        except FuzbaiError:
            key = str(path)
        if key in first:
            copies.append(f"{path.name} is the same game as {first[key].name}")
        else:
            first[key] = path
    if not copies:
        return list(paths), ""
    note = f"Each game counts once, which leaves out {counted(len(copies), 'log')}: {copies[0]}"
    return list(first.values()), note + (", and so on." if len(copies) > 1 else ".")
