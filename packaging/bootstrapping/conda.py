"""A Python that comes with pybullet, from conda-forge, for the systems where pip would have to compile pybullet."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path

from .console import MB, Progress
from .processes import run
from .storage import remove, require_space
from .wheels import Wheelhouse

CHANNEL = "conda-forge"
PYTHON_VERSION = "3.12"
SPECS = (f"python {PYTHON_VERSION}.*", "pybullet 3.25.*")
UNPACKED_SIZE = 600 * MB


def prefix_in(cache: Path) -> Path:
    return cache / f"python-{PYTHON_VERSION}"


def python_in(prefix: Path) -> Path:
    return prefix / ("python.exe" if os.name == "nt" else "bin/python")


def link_line(windows: bool) -> str:
    """The line of a .pth file that gives a virtual environment its base Python's pybullet.

    `--system-site-packages` would also let in whatever the user has installed with `pip install --user`.
    """
    packages = "Lib/site-packages" if windows else f"lib/python{PYTHON_VERSION}/site-packages"
    line = f"import os, sys; sys.path.append(os.path.join(sys.base_prefix, {packages!r}))"
    if windows:  # conda keeps its DLLs here, and counts on its own activation to find them
        line += "; os.add_dll_directory(os.path.join(sys.base_prefix, 'Library', 'bin'))"
    return line


def escape_quotes(prefix: Path) -> None:
    """conda pastes the prefix into the strings of this module as it is, so an apostrophe in it breaks Python."""
    plain = os.fsencode(prefix)
    escaped = plain.replace(b"'", b"\\'").replace(b'"', b'\\"')
    for module in prefix.glob(f"lib/python{PYTHON_VERSION}/_sysconfigdata*.py"):
        module.write_bytes(module.read_bytes().replace(plain, escaped))


class FetchProgress(Progress):
    """Follows the output of conda_fetch.py."""

    def __init__(self) -> None:
        super().__init__(f"Asking {CHANNEL} for its packages")
        self._size = 0

    def read(self, line: str) -> None:
        word, _, count = line.partition(" ")
        if word == "Size":
            self._size = int(count)
            self.announce(f"Downloading Python {PYTHON_VERSION} and pybullet from {CHANNEL}: {self._size // MB} MB.")
        elif word == "Received":
            done = int(count) >= self._size
            self.text = "Unpacking" if done else f"{int(count) // MB} of {self._size // MB} MB"


def fetch(rattler: Path, channel: str, prefix: Path, packages: Path) -> None:
    """Fills `prefix` anew. The folder `packages` keeps each finished download for a next try."""
    remove(prefix)
    script = Path(__file__).with_name("conda_fetch.py")
    with FetchProgress() as progress:
        run([sys.executable, script, rattler, channel, prefix, packages, *SPECS], "install Python", progress.read)
    escape_quotes(prefix)


def provide_python(cache: Path, wheelhouse: Wheelhouse) -> Path:
    prefix, packages = prefix_in(cache), cache / "conda.partial"
    python, finished = python_in(prefix), prefix / "finished"
    if finished.exists() and python.exists():
        return python
    if not packages.exists():
        require_space(cache, UNPACKED_SIZE)
    rattler = wheelhouse.tool("py-rattler", Path(sys.executable))
    fetch(rattler, CHANNEL, prefix, packages)
    finished.touch()
    shutil.rmtree(packages, ignore_errors=True)  # a virus scanner may hold a file, and that only costs some room
    return python
