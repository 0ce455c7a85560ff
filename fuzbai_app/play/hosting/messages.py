"""What a window and the table's process say to each other."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.teams import Team
from fuzbai_app.network.rest.mailbox import Traffic
from fuzbai_app.network.rest.manager import ManageRequest
from fuzbai_app.network.rest.ports import Ports
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.play.seats.person.hand_state import HandState
from fuzbai_app.play.seats.person.seat import Input
from fuzbai_app.runtime.errors import Problem

SLOWEST = 0.25  # share of real time
LATEST_CALLS = 20  # how many of a game's calls go with it to the spectators, serves included


@dataclass(frozen=True)
class NewGame:
    number: int  # repeated in the reports, to tell them from those of the game before
    setup: Setup
    start: bool = False
    ports: Ports | None = None  # where to serve the REST API
    relays: Mapping[Team, Any] = field(default_factory=dict)  # pipes to remote teams whose ports are elsewhere


class Do(Enum):
    RESUME = auto()
    SERVE = auto()


@dataclass(frozen=True)
class Pause:
    reason: str = ""


@dataclass(frozen=True)
class Speed:
    share: float  # of real time, from SLOWEST to 1


@dataclass(frozen=True)
class Wait:
    """Stand still while the window shows a replay. It is no pause: nothing is called, and no frame changes."""

    seconds: float  # by the wall clock; 0 to go on


@dataclass(frozen=True)
class HandInput:
    team: Team
    input: Input


Order = NewGame | Do | Pause | Speed | Wait | HandInput | Params | ManageRequest


@dataclass(frozen=True)
class Snapshot:
    """This is the latest state. A busy window misses some."""

    number: int
    stamp: float  # perf_counter, which all processes share
    frame: Frame
    board: Scoreboard
    held: tuple[int, ...]  # rods in people's hands
    curtain: bool
    hands: tuple[HandState, ...] = ()  # in red's view, and in the order of `held`
    serve_left: float = 0.0  # falls from 1 to 0 before a serve


@dataclass(frozen=True)
class Called:
    number: int
    event: Event


@dataclass(frozen=True)
class Recording:
    number: int
    log: Path


@dataclass(frozen=True)
class Hosting:
    number: int
    teams: list[Traffic]
    manage_address: str


@dataclass(frozen=True)
class Renewed:
    """The management port named the teams, or set a game up anew."""

    number: int
    setup: Setup
    anew: bool


Report = Snapshot | Called | Problem | Recording | Hosting | Renewed
