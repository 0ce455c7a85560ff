"""Players by name."""

import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from fuzbai_app.core.tactics.on_sight import LEVELS, Level
from fuzbai_app.core.tactics.pro.style import Style
from fuzbai_app.play.seats.ladder import RUNGS, Rung
from fuzbai_app.play.seats.player import Player
from fuzbai_app.play.seats.skilled import OnSightPlayer, Pro, SkilledPlayer
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.folders import RESOURCES

if TYPE_CHECKING:
    from fuzbai_app.play.seats.learned.weights_file import Learned

HUMAN, REMOTE, CHAMPION = "human", "remote", "champion"
LADDER = ("rookie", "club", "pro")
BUILT_IN = (*LADDER, CHAMPION, "blitz", "idle", *RUNGS)
_ELSEWHERE = {
    HUMAN: "A human can play only in the window: use `fuzbai play`.",
    REMOTE: "A remote agent plays in real time: use `fuzbai serve` or `fuzbai play`.",
}


def is_file(name: str) -> bool:
    """Whether it is an agent in Python, which runs in a process of its own."""
    return name.lower().endswith(".py")


def is_learned_file(name: str) -> bool:
    return name.lower().endswith(".npz")


def is_path(name: str) -> bool:
    return is_file(name) or is_learned_file(name)


def checked(name: str, *also: str) -> str:
    """The name as the roster spells it, or a file's whole path. `also` lists other seats that the caller can fill."""
    known, spelt = (*BUILT_IN, *also), name.strip().lower()
    if spelt in known:
        return spelt
    if is_path(name):
        path = os.path.abspath(os.path.expanduser(name))
        if not os.path.isfile(path):
            raise FuzbaiError(f"There is no agent file {name}.")
        if is_learned_file(name):
            learned_by_name(path)  # a bad file is refused now, and not in the middle of a competition
        return path
    listed = ", ".join([*(one for one in known if one not in RUNGS), f"level1 to level{len(RUNGS)}"])
    raise FuzbaiError(_ELSEWHERE.get(spelt) or f"Unknown agent {name!r}. Choose {listed} or a .py or .npz file.")


def shown(name: str) -> str:
    """A file keeps its ending where it would else read as a built-in agent."""
    if not is_path(name):
        return name
    path = Path(name)
    return path.name if path.stem.strip().lower() in BUILT_IN else path.stem


def _built_in_weights(agent: str) -> "Learned":
    from fuzbai_app.play.seats.learned.weights_file import load_learned

    return load_learned(RESOURCES / "agents" / f"{agent}.npz")


def learned_by_name(name: str) -> "Learned":
    from fuzbai_app.play.seats.learned.weights_file import load_learned

    if name.strip().lower() == CHAMPION:
        return _built_in_weights(CHAMPION)
    if not is_learned_file(name):
        raise FuzbaiError(f"{name} has no learned weights. Name {CHAMPION}, or a .npz file from `fuzbai train`.")
    return load_learned(Path(name).expanduser())


def make_rung(rung: Rung) -> SkilledPlayer:
    if isinstance(rung.play, Level):
        return OnSightPlayer(rung.play, rung.weakness)
    if isinstance(rung.play, Style):
        return Pro(rung.play, rung.weakness)
    from fuzbai_app.play.seats.learned.player import LearnedPlayer, without

    learned = _built_in_weights(rung.play.agent)
    return LearnedPlayer(without(learned, not rung.play.pushes, not rung.play.passes), rung.weakness)


def make_agent(name: str, real_time: bool = False, warn: Callable[[str], None] = warnings.warn) -> Player:
    if is_file(name):
        from fuzbai_app.play.seats.file_agent import FileAgent

        return FileAgent(Path(name).absolute(), real_time, warn)
    name = checked(name)
    if name in RUNGS:
        return make_rung(RUNGS[name])
    if name == CHAMPION or is_learned_file(name):
        from fuzbai_app.play.seats.learned.player import LearnedPlayer

        return LearnedPlayer(learned_by_name(name))
    if name == "idle":
        return Player()
    return Pro() if name == "pro" else OnSightPlayer(LEVELS[name])
