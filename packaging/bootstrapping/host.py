"""What the setup needs to know of this computer and its Python."""

from __future__ import annotations

import os
import platform
import sys
from pathlib import Path

from .failures import SetupError

OLDEST_MACOS = 13
OLDEST_GLIBC = (2, 28)
WINDOWS_PATH_LIMIT = 259  # characters, unless long paths are switched on
LONGEST_INSTALLED_PATH = 150  # characters after the project's folder; one of Qt's pictures has 143


def glibc() -> tuple[int, ...] | None:
    library, version = platform.libc_ver() if sys.platform == "linux" else ("", "")
    return tuple(map(int, version.split(".")[:2])) if library == "glibc" else None


def has_pybullet_wheel() -> bool:
    """pybullet's makers publish no wheel for any other system, or for a later Python."""
    python = (sys.implementation.name, sys.version_info[:2], sys.maxsize > 2**32)
    return (sys.platform, platform.machine()) == ("linux", "x86_64") and python == ("cpython", (3, 11), True)


def base_python() -> Path:
    """The Python that runs us or, if we run in a virtual environment, the one that it was made from."""
    return Path(os.path.realpath(sys.executable if sys.prefix == sys.base_prefix else vars(sys)["_base_executable"]))


def has_screen() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def limits_paths() -> bool:
    if sys.platform == "win32":
        import ctypes

        enabled = ctypes.WinDLL("ntdll").RtlAreLongPathsEnabled
        enabled.restype = ctypes.c_ubyte
        return not enabled()
    return False


def require_support(root: Path) -> None:
    """Refuses, before anything is downloaded, what would fail later."""
    macos = platform.mac_ver()[0]
    # A Python that was built for an old macOS is told 10.16 on every later one.
    if macos and macos != "10.16" and int(macos.split(".")[0]) < OLDEST_MACOS:
        raise SetupError(f"FuzbAI needs macOS {OLDEST_MACOS} or later, and this is macOS {macos}.")
    if sys.platform == "linux" and (glibc() or ()) < OLDEST_GLIBC:
        raise SetupError("FuzbAI needs a Linux with glibc {}.{} or later.".format(*OLDEST_GLIBC))
    longest_root = WINDOWS_PATH_LIMIT - LONGEST_INSTALLED_PATH
    if len(str(root)) > longest_root and limits_paths():
        raise SetupError(
            f"Windows limits the length of paths, so move this folder to one whose path has at most {longest_root} "
            f"characters, such as {Path.home() / 'FuzbAI'}."
        )
