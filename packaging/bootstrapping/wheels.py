"""Downloads wheels with pip, from the index that pip is configured for, and installs them without the network."""

from __future__ import annotations

import re
import shutil
import tempfile
import zipfile
from pathlib import Path

from .console import MB, Progress, say
from .failures import SetupError
from .processes import attempt, run
from .requirements import name_of
from .storage import remove, require_space

LIBRARIES_SIZE = 330 * MB  # about, without pybullet
PYBULLET_SIZE = 100 * MB
TEST_TOOLS_SIZE = 70 * MB
TEMPORARY_SIZE = 110 * MB  # pip's own copy of the largest wheel
LARGE_LIBRARIES = {"av", "numba", "opencv-python-headless", "pybullet", "pyside6-essentials", "scipy"}
TOOL_SIZES = {"pip": 2 * MB, "py-rattler": 20 * MB}
DOWNLOAD = ("download", "--only-binary", ":all:", "--no-cache-dir", "--retries", "3")

_FIND_BUNDLED_PIP = """
import ensurepip, pathlib, sysconfig
folders = pathlib.Path(ensurepip.__file__).with_name("_bundled"), sysconfig.get_config_var("WHEEL_PKG_DIR")
print([wheel for folder in folders if folder for wheel in pathlib.Path(folder).glob("pip-*.whl")][0])
"""


def download_size(testing: bool, with_pybullet: bool) -> int:
    return LIBRARIES_SIZE + (TEST_TOOLS_SIZE if testing else 0) + (PYBULLET_SIZE if with_pybullet else 0)


def _debians_pip(folder: Path) -> Path | None:
    """Debian and Ubuntu ship Python without pip. Downloading and unpacking their package of it needs no rights."""
    if not shutil.which("apt-get"):
        return None
    attempt(["sh", "-c", 'cd "$0" && apt-get download python3-pip-whl && dpkg-deb --extract ./*.deb .', folder])
    return next(folder.rglob("pip-*.whl"), None)


def any_pip(python: Path, scratch: Path) -> list[str | Path]:
    """A command that runs pip, of whatever version, on this Python."""
    if attempt([python, "-I", "-m", "pip", "--version"])[0]:
        return [python, "-m", "pip"]
    found, bundled = attempt([python, "-c", _FIND_BUNDLED_PIP])
    wheel = Path(bundled.strip()) if found else _debians_pip(scratch)
    if wheel is None:
        raise SetupError(
            "This Python has no pip and none could be downloaded, so check the network connection, "
            "or install your system's package python3-pip."
        )
    return [python, wheel / "pip"]


class DownloadProgress(Progress):
    """Follows the output of `pip download --progress-bar raw`."""

    def __init__(self) -> None:
        super().__init__("Looking for the libraries")
        self._library = ""
        self._received: dict[str, int] = {}

    def read(self, line: str) -> None:
        if started := re.match(r"\s*Downloading (?:\S*/)?(\w+)-", line):
            self._library = started[1]
        elif counted := re.match(r"Progress (\d+) of (\d+)", line):
            received, size = map(int, counted.groups())
            self._received[self._library] = received
            so_far = sum(self._received.values())
            self.text = f"{so_far // MB} MB so far; {self._library}: {received / MB:.1f} of {size / MB:.1f} MB"


class Wheelhouse:
    """The wheels stay, so that an environment can be repaired, or made anew, without the network."""

    def __init__(self, cache: Path, pins: list[str]) -> None:
        self._cache, self._pins = cache, pins
        self._wheels, self._pins_file = cache / "wheels", cache / "pins.txt"
        self._wheels.mkdir(parents=True, exist_ok=True)
        self._pins_file.write_text("\n".join(pins), encoding="utf-8")
        for wheel in self._wheels.glob("*.whl"):
            if not zipfile.is_zipfile(wheel):  # pip was stopped while it wrote this one
                wheel.unlink()

    def tool(self, name: str, python: Path) -> Path:
        """The folder from which a pinned package without dependencies can be imported."""
        (pin,) = (pin for pin in self._pins if name_of(pin) == name)
        folder = self._cache / pin.replace("==", "-")
        if folder.exists():
            return folder
        scratch = self._cache / "tool.partial"
        remove(scratch)
        scratch.mkdir()
        say(f"Downloading the installer {name}: about {TOOL_SIZES[name] // MB} MB.")
        with Progress("Downloading"), tempfile.TemporaryDirectory() as temporary:
            run([*any_pip(python, Path(temporary)), *DOWNLOAD, "--no-deps", "--dest", scratch, pin], f"download {name}")
            with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
                # With its metadata on the path, pip would take itself for installed in the environment.
                wheel.extractall(scratch / "files", [file for file in wheel.namelist() if ".dist-info/" not in file])
        (scratch / "files").rename(folder)
        remove(scratch)
        return folder

    def pip(self, python: Path) -> list[str | Path]:
        """The pinned pip, which reports its progress and takes up a broken download again."""
        return [python, self.tool("pip", python) / "pip"]

    def download(self, python: Path, libraries: list[str], size: int) -> None:
        """Fetches what is not here yet. `size` is about that of all the libraries, in bytes."""
        command = [*self.pip(python), *DOWNLOAD, "--dest", self._wheels, "--constraint", self._pins_file]
        if attempt([*command, "--no-index", "--find-links", self._wheels, *libraries])[0]:
            return
        kept = sum(wheel.stat().st_size for wheel in self._wheels.iterdir())
        require_space(self._cache, size - kept + TEMPORARY_SIZE)
        amount = f"about {size // MB} MB" + (", less what is already here" if kept > MB else "")
        say(f"Downloading FuzbAI's libraries with pip: {amount}.")
        # pip saves wheels only once it has all that it was asked for, so each large library is asked for alone.
        large = LARGE_LIBRARIES - {name_of(wheel.name.partition("-")[0]) for wheel in self._wheels.iterdir()}
        batches = [[library] for library in libraries if name_of(library) in large] + [libraries]
        with DownloadProgress() as progress:
            for batch in batches:
                run([*command, "--progress-bar", "raw", *batch], "download the libraries", progress.read)

    def install(self, python: Path, *arguments: str | Path) -> None:
        source = ("--no-index", "--find-links", self._wheels, "--constraint", self._pins_file)
        run([*self.pip(python), "install", *source, *arguments], "install the libraries")
