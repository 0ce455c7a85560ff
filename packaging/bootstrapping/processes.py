"""Runs the setup's steps, and then the program."""

from __future__ import annotations

import os
import signal
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from .failures import explain

CLEAN_UP_TIME = 2  # s that a step gets after Ctrl+C, to remove its temporary files
# The steps must find no packages but their own, and print in an encoding that we know.
UNSET = ("PYTHONPATH", "PYTHONHOME", "__PYVENV_LAUNCHER__", "PIP_TARGET", "PIP_PREFIX")
SET = {
    "PYTHONIOENCODING": "utf-8",
    "PYTHONUNBUFFERED": "1",
    "PIP_USER": "false",
    "PIP_REQUIRE_VIRTUALENV": "false",
    "PIP_DISABLE_PIP_VERSION_CHECK": "true",
}


def attempt(command: Sequence[str | Path], on_line: Callable[[str], None] | None = None) -> tuple[bool, str]:
    """Whether the command succeeded, and all that it printed."""
    lines = []
    with subprocess.Popen(
        [str(part) for part in command],
        env={name: value for name, value in os.environ.items() if name not in UNSET} | SET,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        close_fds=os.name == "nt",  # a step that outlives us then still holds the setup's lock
    ) as child:
        assert child.stdout
        try:
            for line in child.stdout:
                lines.append(line)
                if on_line:
                    on_line(line)
        except BaseException:
            with suppress(subprocess.TimeoutExpired):
                child.wait(CLEAN_UP_TIME)
            child.kill()
            child.wait()
            raise
    return child.returncode == 0, "".join(lines)


def run(command: Sequence[str | Path], task: str, on_line: Callable[[str], None] | None = None) -> str:
    """All that the command printed. `task` completes "The setup could not …"."""
    succeeded, output = attempt(command, on_line)
    if not succeeded:
        raise explain(output, task)
    return output


def wait_for(command: list[str]) -> int:
    """Ctrl+C and Ctrl+Break reach the program too. It decides when to end, so that it can save first."""
    for name in ("SIGINT", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: None)  # the program would inherit SIG_IGN
    return subprocess.call(command)


def hand_over(command: list[str]) -> int:
    """On Unix the program takes our place, so that every signal reaches it."""
    if os.name != "nt":  # on Windows, `exec` would give the prompt back while the program still runs
        os.execvp(command[0], command)
    return wait_for(command)
