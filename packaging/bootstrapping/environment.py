"""Makes .venv, and keeps it in step with the project's folder and its lists of libraries."""

from __future__ import annotations

import hashlib
import json
import os
import platform
import shutil
import sys
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from . import conda, host, requirements, wheels
from .console import MB, Progress, say
from .processes import attempt, run
from .storage import locked, require_space

INSTALLED_SIZE = 1400 * MB  # at most, without the tests' tools
_IDENTIFY_PYTHON = "import os, sys; print(ascii(os.path.realpath(sys.base_prefix)), sys.version_info[:2])"
_FIND_PACKAGES = "import sysconfig; print(sysconfig.get_path('purelib'))"


@dataclass(frozen=True)
class Stamp:
    """What an environment was made for. It is `finished` only after the last step has succeeded."""

    root: str = ""
    base_python: str = ""
    from_conda: bool = False
    lists: str = ""  # a digest of pyproject.toml and the pins
    testing: bool = False
    finished: bool = False


class VirtualEnvironment:
    def __init__(self, root: Path, cache: Path) -> None:
        self._root, self._cache = root, cache
        self._folder = root / ".venv"
        self._stamp_file = self._folder / "bootstrap.json"
        self.python = self._folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    def prepare(self, testing: bool) -> None:
        if self._is_ready(testing):
            return
        host.require_support(self._root)
        with locked(self._cache):
            if not self._is_ready(testing):  # another start may have done the work while we waited
                self._set_up(testing)

    def _read_stamp(self) -> Stamp:
        try:
            return Stamp(**json.loads(self._stamp_file.read_bytes()))
        except (OSError, ValueError, TypeError):  # missing, cut short or of another version: all is done again
            return Stamp()

    def _write_stamp(self, stamp: Stamp) -> None:
        self._folder.mkdir(exist_ok=True)
        self._stamp_file.write_text(json.dumps(asdict(stamp)), encoding="ascii")

    def _lists(self) -> str:
        files = (self._root / "pyproject.toml", self._root / requirements.PINS)
        return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()

    def _is_sound(self, stamp: Stamp) -> bool:
        """Whether it runs where it is now. Its scripts hold the folder's path."""
        pythons_exist = self.python.exists() and Path(stamp.base_python).is_file()
        return stamp.finished and stamp.root == str(self._root) and pythons_exist

    def _is_ready(self, testing: bool) -> bool:
        stamp = self._read_stamp()
        return self._is_sound(stamp) and stamp.lists == self._lists() and (stamp.testing or not testing)

    def _choose_python(self, stamp: Stamp, wheelhouse: wheels.Wheelhouse) -> tuple[Path, bool]:
        """The base Python, and whether it is conda-forge's. An environment keeps its own, whichever one starts us."""
        earlier = Path(stamp.base_python)
        if earlier.is_file() and not stamp.from_conda:
            return earlier, False
        if host.has_pybullet_wheel() and not earlier.is_file():
            return host.base_python(), False
        return conda.provide_python(self._cache, wheelhouse), True

    def _set_up(self, testing: bool) -> None:
        old = self._read_stamp()
        testing = testing or old.testing
        if old.root in ("", str(self._root)):
            say(f"Setting FuzbAI up in {self._folder}. If you stop this, the next start carries on.")
        else:
            say("FuzbAI's folder has moved, so its libraries are installed again from the kept downloads.")
        if not old.root:
            require_space(self._root, INSTALLED_SIZE)

        # Nothing in .venv changes until all is downloaded, so a lost connection leaves it working.
        wheelhouse = wheels.Wheelhouse(self._cache, requirements.pins(self._root, platform.machine(), host.glibc()))
        base, from_conda = self._choose_python(old, wheelhouse)
        project = requirements.read_project(self._root, base)
        libraries = requirements.libraries(project, testing, with_pybullet=not from_conda)
        wheelhouse.download(base, libraries, wheels.download_size(testing, with_pybullet=not from_conda))

        say("Installing the libraries.")
        with Progress("Installing"):
            repair = not self._is_sound(old)
            new = Stamp(str(self._root), str(base), from_conda, self._lists(), testing)
            self._write_stamp(new)
            packages = self._create(base, from_conda)
            self._install(wheelhouse, libraries, packages, repair)
            self._write_stamp(replace(new, finished=True))
        say("FuzbAI is set up.")

    def _create(self, base: Path, from_conda: bool) -> Path:
        """Returns the folder of its packages. Those that the user has added stay, unless the Python changes."""
        identify = ("-I", "-S", "-c", _IDENTIFY_PYTHON)
        same_python = self.python.exists() and attempt([self.python, *identify]) == attempt([base, *identify])
        clear = [] if same_python else ["--clear"]
        run([base, "-m", "venv", "--without-pip", "--prompt", "fuzbai", *clear, self._folder], "make .venv")
        packages = Path(run([self.python, "-c", _FIND_PACKAGES], "start the new Python").strip())
        if from_conda:
            (packages / "conda-forge.pth").write_text(conda.link_line(os.name == "nt") + "\n", encoding="ascii")
        return packages

    def _install(self, wheelhouse: wheels.Wheelhouse, libraries: list[str], packages: Path, repair: bool) -> None:
        for metadata in packages.glob("*.dist-info"):
            if not (metadata / "INSTALLER").exists():  # pip was stopped in this package, and could not uninstall it
                shutil.rmtree(metadata)
        # Python compiles the few modules that are used as it imports them, unless it may not keep the result.
        options = ["--compile" if sys.dont_write_bytecode else "--no-compile"]
        if repair:
            options.append("--force-reinstall")
        wheelhouse.install(self.python, *options, *libraries)
        wheelhouse.install(self.python, "--no-deps", "--no-build-isolation", "--editable", self._root)
        # Python 3.11 reads this link to the project in the locale's encoding, which may lack the folder's letters.
        for link in packages.glob("*fuzbai.pth"):
            link.write_text(os.path.relpath(self._root, packages) + "\n", encoding="utf-8")
        run([self.python, "-I", "-c", "import numpy, pybullet, fuzbai_app"], "load what it has installed")
