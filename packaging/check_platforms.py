"""Check from any system that every supported one gets all it needs as binaries: python packaging/check_platforms.py

It asks the index that pip is configured for, and conda-forge, and installs nothing. Arguments choose targets by name.
It ends with status 1 if a package is missing, or could not be found from here.
"""

import argparse
import asyncio
import json
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import rattler
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.tags import cpython_tags
from packaging.utils import canonicalize_name, parse_wheel_filename
from rattler.exceptions import SolverError

from bootstrapping import conda, conda_fetch, requirements
from bootstrapping.console import MB
from bootstrapping.failures import SetupError
from bootstrapping.processes import run
from bootstrapping.start import ROOT

STARTING_PYTHONS = [(3, minor) for minor in range(9, 16)]


@dataclass(frozen=True)
class Target:
    name: str
    conda_platform: str
    machine: str
    version: tuple[int, int]  # of macOS, of Windows or of glibc
    python: str = conda.PYTHON_VERSION  # any other is the user's own, which must get pybullet from pip

    @property
    def system(self) -> str:
        return self.conda_platform.partition("-")[0]

    @property
    def from_conda(self) -> bool:
        return self.python == conda.PYTHON_VERSION

    def wheel_platforms(self) -> list[str]:
        """pip adds the older versions of macOS itself, but not those of glibc."""
        if self.system == "win":
            return ["win_amd64"]
        if self.system == "osx":
            return [f"macosx_{self.version[0]}_0_{self.machine}"]
        versions = [f"_2_{minor}" for minor in range(self.version[1], 4, -1)]
        return [f"manylinux{version}_{self.machine}" for version in (*versions, "2014")]

    def markers(self) -> dict[str, str]:
        os_name, sys_platform, system, release = {
            "win": ("nt", "win32", "Windows", str(self.version[0])),
            "osx": ("posix", "darwin", "Darwin", f"{self.version[0] + 9}.1.0"),
            "linux": ("posix", "linux", "Linux", "6.1.0"),
        }[self.system]
        return {
            "os_name": os_name,
            "sys_platform": sys_platform,
            "platform_system": system,
            "platform_release": release,
            "platform_machine": self.machine,
            "python_version": self.python,
            "python_full_version": f"{self.python}.0",
        }

    def pins(self) -> dict[str, Requirement]:
        lines = requirements.pins(ROOT, self.machine, self.version if self.system == "linux" else None)
        return {canonicalize_name(pin.name): pin for pin in self.applying(lines)}

    def applying(self, lines: list[str], extras: frozenset[str] = frozenset()) -> list[Requirement]:
        """The requirements whose markers hold there. pip would judge them by this computer, even with --platform."""
        environments = [self.markers() | {"extra": extra} for extra in ("", *extras)]
        entries = map(Requirement, lines)
        return [entry for entry in entries if not entry.marker or any(map(entry.marker.evaluate, environments))]


TARGETS = (
    Target("windows", "win-64", "AMD64", (10, 0)),
    Target("macos-13-arm", "osx-arm64", "arm64", (13, 0)),
    Target("macos-14-arm", "osx-arm64", "arm64", (14, 0)),
    Target("macos-13-intel", "osx-64", "x86_64", (13, 0)),
    Target("macos-14-intel", "osx-64", "x86_64", (14, 0)),
    Target("linux", "linux-64", "x86_64", (2, 34)),
    Target("linux-own-python", "linux-64", "x86_64", (2, 34), python="3.11"),
    Target("linux-old", "linux-64", "x86_64", (2, 28)),
)


def find_wheels(target: Target, wanted: list[str]) -> dict[str, Any]:
    """pip's report on each wheel, by name."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        options = ["--dry-run", "--ignore-installed", "--no-deps", "--only-binary=:all:", f"--target={folder}"]
        options += [f"--python-version={target.python}", *(f"--platform={tag}" for tag in target.wheel_platforms())]
        run([sys.executable, "-m", "pip", "install", f"--report={report}", *options, *wanted], "find the wheels")
        found = json.loads(report.read_bytes())["install"]
    return {canonicalize_name(wheel["metadata"]["name"]): wheel for wheel in found}


def follow_dependencies(target: Target, libraries: list[str], wheels: dict[str, Any]) -> int:
    """Checks that the wheels satisfy the libraries and one another. Returns how many of them are needed."""
    waiting, seen = target.applying(libraries), set[tuple[str, frozenset[str]]]()
    while waiting:
        entry = waiting.pop()
        name, extras = canonicalize_name(entry.name), frozenset(entry.extras)
        if name not in wheels:
            raise SetupError(f"{entry.name} is needed, but constraints.txt has no pin for it.")
        metadata = wheels[name]["metadata"]
        if not entry.specifier.contains(metadata["version"], prereleases=True):
            raise SetupError(f"{entry} is needed, but the pin is {metadata['version']}.")
        if (name, extras) not in seen:
            seen.add((name, extras))
            waiting += target.applying(metadata.get("requires_dist", []), extras)
    return len({name for name, _ in seen})


def require_every_python(wheel: Any) -> None:
    """The user's own Python loads this wheel, so it must suit every version."""
    name, _, _, tags = parse_wheel_filename(wheel["download_info"]["url"].rpartition("/")[2])
    allowed = SpecifierSet(wheel["metadata"].get("requires_python", ""))
    for python in STARTING_PYTHONS:
        version = "{}.{}".format(*python)
        if version not in allowed or tags.isdisjoint(cpython_tags(python, platforms=[tag.platform for tag in tags])):
            raise SetupError(f"{name} has no wheel for Python {version}.")


def check_wheels(target: Target) -> str:
    project = requirements.read_project(ROOT, Path(sys.executable))
    libraries = requirements.libraries(project, testing=True, with_pybullet=not target.from_conda)
    pins = target.pins()
    if target.from_conda:
        del pins["pybullet"]
    unpinned = [name for name in requirements.QT_PACKAGES if name not in pins]
    wheels = find_wheels(target, [f"{pin.name}{pin.specifier}" for pin in pins.values()] + unpinned)
    count = follow_dependencies(target, libraries, wheels)
    require_every_python(wheels["py-rattler"])
    return f"{count} wheels for Python {target.python}"


def check_conda(target: Target) -> str:
    name = {"win": "__win", "osx": "__osx", "linux": "__glibc"}[target.system]
    provided = {name: "{}.{}".format(*target.version)} | ({} if target.system == "win" else {"__unix": "0"})
    virtual = [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), "0")
        for name, version in provided.items()
    ]
    platforms: Any = [target.conda_platform, "noarch"]

    def solve(*specs: str) -> list[Any]:
        return asyncio.run(rattler.solve([conda.CHANNEL], specs, platforms=platforms, virtual_packages=virtual))

    try:
        records = conda_fetch.needed(solve(*conda.SPECS), list(conda.SPECS), target.conda_platform)
    except SolverError as error:
        reason = re.sub(r"\s+", " ", str(error)).strip()
        try:
            solve(conda.SPECS[0])
        except SolverError:
            raise SetupError(f"{conda.CHANNEL}: {reason}") from None
        raise SetupError(f"{conda.CHANNEL} has Python {target.python}, but for pybullet: {reason}") from None
    return f"{len(records)} packages of {conda.CHANNEL}, {sum(record.size for record in records) // MB} MB"


def main() -> int:
    names = [target.name for target in TARGETS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(names))
    chosen = parser.parse_args().targets or names
    if unknown := set(chosen) - set(names):
        parser.error(f"there is no target {', '.join(unknown)}")
    status = 0
    for target in (target for target in TARGETS if target.name in chosen):
        for check in (check_wheels, check_conda) if target.from_conda else (check_wheels,):
            try:
                print(f"{target.name}: found {check(target)}", flush=True)
            except SetupError as error:
                print(f"{target.name}: MISSING: {error}", flush=True)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
