"""The libraries and programs that Linux itself must provide."""

from __future__ import annotations

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

from .console import say
from .host import has_screen

# What Qt and OpenGL load, and the Debian package that has it.
LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libGLX_mesa.so.0": "libglx-mesa0",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xinerama.so.0": "libxcb-xinerama0",
}
WITHOUT_A_SCREEN = {"xvfb-run": "xvfb", "xauth": "xauth"}
FOR_BROWSER_TESTS = {"chromium": "chromium", "chromedriver": "chromium-driver"}


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def is_debian() -> bool:
    release = Path("/etc/os-release")
    return release.exists() and "ID=debian" in release.read_text(encoding="utf-8").split()


def missing_packages(testing: bool) -> dict[str, str]:
    """What this Linux lacks, each with its Debian package."""
    missing = {name: package for name, package in LIBRARIES.items() if not loads(name)}
    if "libGLX_mesa.so.0" in missing:
        missing["Mesa's drivers"] = "libgl1-mesa-dri"
    if testing and not has_screen():
        missing.update({name: package for name, package in WITHOUT_A_SCREEN.items() if not shutil.which(name)})
    if testing and is_debian():  # Ubuntu has Chromium only as a snap; without it, the browser tests are skipped
        missing.update({name: package for name, package in FOR_BROWSER_TESTS.items() if not shutil.which(name)})
    return missing


def install_system_packages(missing: dict[str, str]) -> None:
    say("This system lacks " + ", ".join(missing) + ".")
    if not shutil.which("apt-get"):
        say("Install them with your package manager. The window needs them; commands without one don't.")
        return
    sudo = [] if sys.platform == "win32" or os.geteuid() == 0 else ["sudo"]
    install = ["apt-get", "install", "-y", "--no-install-recommends", *missing.values()]
    if sudo:
        say("They come with: " + " ".join(sudo + install))
        if not sys.stdin.isatty():
            return
        say("Install them now? [Y/n]")
        if sys.stdin.readline().strip().lower() not in ("", "y", "yes"):
            return
    subprocess.call([*sudo, "apt-get", "update"], stdout=sys.stderr)  # one dead source needn't stop the rest
    if subprocess.call([*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *install], stdout=sys.stderr):
        say("The system packages did not install. The window needs them; commands without one don't.")
