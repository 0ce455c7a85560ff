"""The bootstrap's steps, in order."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path

from .console import say
from .environment import VirtualEnvironment
from .failures import SetupError, explain
from .host import has_screen
from .processes import hand_over
from .storage import cache_folder
from .system_packages import install_system_packages, missing_packages

ROOT = Path(__file__).resolve().parents[2]
INTERRUPTED = 130  # the exit status that shells give to Ctrl+C


def pytest_command(python: Path, arguments: list[str]) -> list[str]:
    command = [str(python), "-m", "pytest", *arguments]
    if has_screen():
        return command
    if not shutil.which("xvfb-run"):
        raise SetupError("The tests open windows, so they need a screen or Xvfb.")
    return ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24", *command]


def prepare(arguments: list[str]) -> list[str]:
    """Installs what is missing, and returns the command to run."""
    testing = arguments[:1] == ["test"]
    if sys.platform == "linux" and (missing := missing_packages(testing)):
        install_system_packages(missing)
    environment = VirtualEnvironment(ROOT, cache_folder())
    environment.prepare(testing)
    if testing:
        os.chdir(ROOT)
        return pytest_command(environment.python, arguments[1:])
    return [str(environment.python), "-m", "fuzbai_app", *arguments]


def main(arguments: list[str]) -> int:
    try:
        command = prepare(arguments)
    except KeyboardInterrupt:
        say("The setup was stopped. The next start carries on.")
        return INTERRUPTED
    except SetupError as error:
        say(str(error))
        return 1
    except OSError as error:
        say(str(explain(str(error), "go on")))
        return 1
    return hand_over(command)
