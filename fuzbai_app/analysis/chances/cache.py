"""Judgements kept in the user's cache folder, so that a second look needs no engine."""

import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import pydantic

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import replacing
from fuzbai_app.runtime.folders import cache_folder
from fuzbai_app.runtime.sources import source_digest

FORMAT_VERSION = 1
_Kept = TypeVar("_Kept")


def key(analysis: Analysis) -> str:
    """Hashes all that a judgement is made from, which leaves out the file's name and its bookmarks."""
    log, frames = analysis.log, analysis.log.frames
    facts = log.header, log.table, log.events, log.changes, log.video is None, analysis.shots
    digest = hashlib.sha256(source_digest().encode() + repr(facts).encode())
    for column in (frames.time, frames.ball_position, frames.ball_velocity, frames.rod_position, frames.rod_angle):
        digest.update(np.ascontiguousarray(column).data)
    return digest.hexdigest()[:32]


@cache
def _folder(moved_to: str | None) -> Path:
    """Asking the system where caches go takes longer than reading a file there, so it is asked once."""
    return cache_folder() / "chances" / f"v{FORMAT_VERSION}"


class Cache(Generic[_Kept]):
    """Keeps one JSON file for each log. If one is damaged or can't be written, the log is simply judged again."""

    def __init__(self, kind: type[_Kept]) -> None:
        self._name = kind.__name__.lower()
        self._json = pydantic.TypeAdapter(kind)

    def _path(self, key: str) -> Path:
        return _folder(os.environ.get("FUZBAI_CACHE")) / f"{key}.{self._name}.json"

    def read(self, key: str) -> _Kept | None:
        try:
            return self._json.validate_json(self._path(key).read_bytes())
        except (OSError, pydantic.ValidationError):
            return None

    def write(self, key: str, kept: _Kept) -> None:
        with suppress(FuzbaiError), replacing(self._path(key)) as scratch:
            scratch.write_bytes(self._json.dump_json(kept))
