"""Set FuzbAI up in .venv and run it.

python packaging/bootstrap.py             open the game
python packaging/bootstrap.py test [...]  run the tests; further arguments go to pytest
python packaging/bootstrap.py ...         anything else goes to `fuzbai`
"""

# No newer syntax here: an old Python must get as far as the message about its age.
from __future__ import annotations

import ctypes
import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ROOT / "packaging" / "constraints.txt"
OLDEST = (3, 11)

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


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)  # standard output belongs to `--json`


def run(*command: str | Path, failure: str) -> None:
    if subprocess.call([str(part) for part in command], stdout=sys.stderr, cwd=ROOT):
        sys.exit(failure)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def has_screen() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def is_debian() -> bool:
    release = Path("/etc/os-release")
    return release.exists() and "ID=debian" in release.read_text().split()


def missing_packages(testing: bool) -> dict[str, str]:
    """What this Linux lacks, each with its Debian package."""
    missing = {name: package for name, package in LIBRARIES.items() if not loads(name)}
    if "libGLX_mesa.so.0" in missing:
        missing["Mesa's drivers"] = "libgl1-mesa-dri"
    if testing and not has_screen():
        missing.update({name: package for name, package in WITHOUT_A_SCREEN.items() if not shutil.which(name)})
    if testing and is_debian():  # Ubuntu has Chromium only as a snap; without it, the browser tests are skipped
        missing.update({name: package for name, package in FOR_BROWSER_TESTS.items() if not shutil.which(name)})
    if not PYTHON.exists() and subprocess.call([sys.executable, "-c", "import ensurepip"], stderr=subprocess.DEVNULL):
        missing["Python's venv module"] = "python{}.{}-venv".format(*sys.version_info)
    return missing


def install_system_packages(missing: dict[str, str]) -> None:
    say("This system lacks " + ", ".join(missing) + ".")
    if not shutil.which("apt-get"):
        say("Install them with your package manager. The window needs them; commands without one don't.")
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    install = ["apt-get", "install", "-y", "--no-install-recommends", *missing.values()]
    if sudo:
        say("They come with: " + " ".join(sudo + install))
        if not sys.stdin.isatty():
            return
        say("Install them now? [Y/n]")
        if sys.stdin.readline().strip().lower() not in ("", "y", "yes"):
            return
    subprocess.call([*sudo, "apt-get", "update"], stdout=sys.stderr)  # one dead source needn't stop the rest
    run(*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *install, failure="The system packages did not install.")


def install_project(testing: bool) -> None:
    digest = hashlib.sha256(PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / ("installed-dev" if testing else "installed")
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    if (sys.platform, platform.machine(), sys.version_info[:2]) != ("linux", "x86_64", (3, 11)):
        say(
            "pybullet has no wheel for this system and Python, so pip will compile it. That takes minutes and needs "
            "a C++ compiler. conda-forge has it ready-built: see packaging/environment.yml."
        )
    say(f"Installing FuzbAI into {VENV}. This happens once.")
    run(sys.executable, "-m", "venv", VENV, failure="Could not make the virtual environment.")
    pip = ("-m", "pip", "install", "--disable-pip-version-check", "--quiet", "--constraint", PINS, "--editable")
    run(PYTHON, *pip, ".[dev]" if testing else ".", failure="pip could not install FuzbAI; its reason is above.")
    for done in (stamp, VENV / "installed"):
        done.write_text(digest)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST:
        sys.exit(f"FuzbAI needs Python 3.11 or later, and this is {platform.python_version()}.")
    testing = arguments[:1] == ["test"]
    missing = missing_packages(testing) if sys.platform == "linux" else {}
    if missing:
        install_system_packages(missing)
    install_project(testing)
    command = [str(PYTHON), "-m", "fuzbai_app", *arguments]
    if testing:
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
        if not has_screen():
            if not shutil.which("xvfb-run"):
                sys.exit("The tests open windows, so they need a screen or Xvfb.")
            command = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24", *command]
    if os.name != "nt":
        os.execvp(command[0], command)  # so that signals reach the program itself
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
