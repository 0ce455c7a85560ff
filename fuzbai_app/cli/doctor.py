"""`fuzbai doctor`. Graphics and gamepads are probed in a child process, since Qt aborts where it can't start."""

import json
import platform
import tempfile
from contextlib import closing
from importlib import metadata
from pathlib import Path

from fuzbai_app import __version__
from fuzbai_app.cli import options
from fuzbai_app.cli.output import print_table
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause
from fuzbai_app.runtime.folders import cache_folder, data_folder
from fuzbai_app.runtime.jobs import Done, JobRunner, Progress, Work
from fuzbai_app.runtime.streams import muted_stderr

_PACKAGES = (
    "pybullet",
    "numpy",
    "numba",
    "scipy",
    "h5py",
    "PySide6-Essentials",
    "pyqtgraph",
    "PyOpenGL",
    "PySDL2",
    "fastapi",
)
_VIDEO = ("av", "opencv-python-headless")
_EXTRAS = {"gymnasium": "learning", "pettingzoo": "learning", "distributed": "cluster"}
_PATIENCE = 30.0  # s
_CRASHED = "The check crashed. packaging/bootstrap.py installs Qt's libraries."


def probe_graphics(_: Progress) -> str:
    from fuzbai_app.ui.shell.app import start_qt

    with muted_stderr():
        app = start_qt()
    from fuzbai_app.ui.viewport.graphics import graphics

    found = graphics()
    if found is None or found.version < (3, 3):
        version = "{}.{}".format(*found.version) if found else "none"
        raise FuzbaiError(f"The window needs OpenGL 3.3, and found {version}.")
    return "{}.{} on {}, through {}".format(*found.version, found.renderer, app.platformName())


def probe_gamepads(_: Progress) -> str:
    from fuzbai_app.ui.devices.gamepads import Gamepads

    gamepads = Gamepads()
    gamepads.poll()
    return ", ".join(gamepads.names()) or "none"


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        if package == "PySide6-Essentials":  # conda-forge doesn't split Qt
            return _version("PySide6")
        return f"not installed; it comes with the extra [{_EXTRAS[package]}]" if package in _EXTRAS else "unknown"


def _probed(work: Work) -> str:
    with closing(JobRunner(_CRASHED)) as runner:
        runner.start(work)
        ending = runner.poll(_PATIENCE)
    if ending is None:
        return f"The check gave no answer within {_PATIENCE:g} s."
    return str(ending.result) if isinstance(ending, Done) else ending.text


def _checked(folder: Path) -> str:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        return f"{folder}, which can't be written to: {cause(error)}"
    return str(folder)


def doctor(as_json: options.Json = False) -> None:
    """Report versions, OpenGL, gamepads and the folders for data and compiled code."""
    found = {"FuzbAI": __version__, "Python": platform.python_version(), "System": platform.platform()}
    found |= {package: _version(package) for package in (*_PACKAGES, *_VIDEO, *_EXTRAS)}
    found |= {"OpenGL": _probed(probe_graphics), "Gamepads": _probed(probe_gamepads)}
    found |= {"Data folder": _checked(data_folder()), "Cache folder": _checked(cache_folder())}
    if as_json:
        print(json.dumps(found))
    else:
        print_table(("Part", "Found"), found.items())
