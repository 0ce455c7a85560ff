"""What to install: pyproject.toml names the libraries, and constraints.txt their versions."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from .processes import run

PINS = Path("packaging", "constraints.txt")
# The project is installed with these, so that no index is needed for it after a move.
INSTALL_TOOLS = ("pip", "editables")
# The pinned Qt needs this glibc. No marker can say so, so on an older Linux pip picks the newest Qt that fits.
QT_GLIBC = {"x86_64": (2, 34), "aarch64": (2, 39)}
QT_PACKAGES = ("pyside6-essentials", "shiboken6")

_TOML_TO_JSON = "import json, sys, tomllib; print(json.dumps(tomllib.load(open(sys.argv[1], 'rb'))))"


def name_of(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement, maxsplit=1)[0].lower().replace("_", "-")


def read_project(root: Path, python: Path) -> Any:
    """Has the given Python read pyproject.toml, since ours may have no tomllib."""
    return json.loads(run([python, "-I", "-c", _TOML_TO_JSON, root / "pyproject.toml"], "read pyproject.toml"))


def libraries(project: Any, testing: bool, with_pybullet: bool) -> list[str]:
    """The tests need every extra."""
    wanted = [*project["project"]["dependencies"], *project["build-system"]["requires"], *INSTALL_TOOLS]
    if testing:
        wanted += [entry for extra in project["project"]["optional-dependencies"].values() for entry in extra]
    left_out = {project["project"]["name"]} | (set() if with_pybullet else {"pybullet"})
    return [entry for entry in wanted if name_of(entry) not in left_out]


def pins(root: Path, machine: str, glibc: tuple[int, ...] | None) -> list[str]:
    lines = (root / PINS).read_text(encoding="utf-8").splitlines()
    too_old_for_qt = glibc is not None and glibc < QT_GLIBC.get(machine, ())
    left_out = QT_PACKAGES if too_old_for_qt else ()
    return [line for line in lines if line and not line.startswith("#") and name_of(line) not in left_out]
