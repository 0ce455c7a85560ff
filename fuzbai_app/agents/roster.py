"""Players by name."""

from fuzbai_app.agents.levels import LEVELS, Agent
from fuzbai_app.agents.player import Player
from fuzbai_app.errors import FuzbaiError

HUMAN = "human"
BUILT_IN = (*LEVELS, "idle")


def checked(name: str, *also: str) -> str:
    """The name as the roster spells it. `also` lists the other seats that the caller can fill."""
    known = (*BUILT_IN, *also)
    if name.strip().lower() in known:
        return name.strip().lower()
    if name.strip().lower() == HUMAN:
        raise FuzbaiError("A human can play only in the window: use `fuzbai play`.")
    raise FuzbaiError(f"Unknown agent {name!r}. Choose {', '.join(known)}.")


def make_agent(name: str) -> Player:
    name = checked(name)
    return Agent(LEVELS[name]) if name in LEVELS else Player()
