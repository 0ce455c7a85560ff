"""Players by name."""

import os
import warnings
from collections.abc import Callable
from pathlib import Path

from fuzbai_app.agents.levels import LEVELS, Agent
from fuzbai_app.agents.player import Player
from fuzbai_app.agents.pro.agent import Pro
from fuzbai_app.runtime.errors import FuzbaiError

HUMAN, REMOTE = "human", "remote"
LADDER = ("rookie", "club", "pro")
BUILT_IN = (*LADDER, "blitz", "idle")
_ELSEWHERE = {
    HUMAN: "A human can play only in the window: use `fuzbai play`.",
    REMOTE: "A remote agent plays in real time: use `fuzbai serve` or `fuzbai play`.",
}


def is_file(name: str) -> bool:
    return name.lower().endswith(".py")


def checked(name: str, *also: str) -> str:
    """The name as the roster spells it, or a file's whole path. `also` lists other seats that the caller can fill."""
    known, spelt = (*BUILT_IN, *also), name.strip().lower()
    if spelt in known:
        return spelt
    if is_file(name):
        path = os.path.abspath(os.path.expanduser(name))
        if not os.path.isfile(path):
            raise FuzbaiError(f"There is no agent file {name}.")
        return path
    raise FuzbaiError(_ELSEWHERE.get(spelt) or f"Unknown agent {name!r}. Choose {', '.join(known)} or a .py file.")


def shown(name: str) -> str:
    return Path(name).stem if is_file(name) else name


def make_agent(name: str, real_time: bool = False, warn: Callable[[str], None] = warnings.warn) -> Player:
    if is_file(name):
        from fuzbai_app.agents.file_agent import FileAgent

        return FileAgent(Path(name).absolute(), real_time, warn)
    name = checked(name)
    return Agent(LEVELS[name]) if name in LEVELS else Pro() if name == "pro" else Player()
