"""Compiled code on disk. It is only a cache: a file that is damaged or can't be written costs a compilation."""

import hashlib
import shutil
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import replacing
from fuzbai_app.runtime.folders import compiled_folder
from fuzbai_app.runtime.sources import source_digest

_BUILDS_KEPT = 4  # folders, since each update and each installed copy has its own
_CHECKSUM_BYTES = 32


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class CodeCache:
    """One file for each way in which a kernel was called. No index is shared, so processes can write side by side."""

    def __init__(self, kernel_name: str) -> None:
        self._kernel_name = kernel_name
        tools = f"{sys.version} {version('numba')} {version('llvmlite')} {version('numpy')}"
        self._build = _short_hash(source_digest() + tools)

    def _path(self, variant: str) -> Path:
        return compiled_folder() / self._build / f"{_short_hash(self._kernel_name + variant)}.bin"

    def read(self, variant: str) -> bytes | None:
        """`variant` names the arguments' types and the processor."""
        try:
            stored = self._path(variant).read_bytes()
        except OSError:
            return None
        checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        return code if hashlib.sha256(code).digest() == checksum else None

    def write(self, variant: str, code: bytes) -> None:
        path = self._path(variant)
        with suppress(OSError, FuzbaiError):
            with replacing(path) as scratch:
                scratch.write_bytes(hashlib.sha256(code).digest() + code)
            builds = sorted(compiled_folder().iterdir(), key=lambda build: build.stat().st_mtime)
            for old in builds[:-_BUILDS_KEPT]:
                shutil.rmtree(old, ignore_errors=True)
