"""What a window and the live connection's process say to each other."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.frames import Frame, Observation
from fuzbai_app.core.table.table import Table
from fuzbai_app.play.hosting.messages import Called
from fuzbai_app.play.live.monitor import Health
from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.play.seats.person.seat import Input
from fuzbai_app.runtime.errors import Problem

FIRST_CAP = 0.2


@dataclass(frozen=True)
class Connect:
    address: str


@dataclass(frozen=True)
class SetRecording:
    folder: Path | None  # None stops
    names: tuple[str, str] = ("red", "blue")


@dataclass(frozen=True)
class Arm:
    seat: Seat
    cap: float = FIRST_CAP
    pressed: float = field(default_factory=time.perf_counter)  # which all processes share


@dataclass(frozen=True)
class Cap:
    share: float


@dataclass(frozen=True)
class Disarm:
    reason: str


@dataclass(frozen=True)
class Heartbeat:
    """The window is alive, so its Stop button works."""


Order = Connect | SetRecording | Arm | Cap | Disarm | Heartbeat | Input


@dataclass(frozen=True)
class LiveStatus:
    stamp: float  # perf_counter
    table: Table
    frame: Frame
    seen: Observation | None
    health: Health
    board: Scoreboard
    armed: bool
    held: tuple[int, ...]
    recording: bool
    log: Path | None
    goals: tuple[int, int]  # since the recording began
    loading: bool = False  # an agent file, after Arm was pressed


@dataclass(frozen=True)
class Disarmed:
    reason: str
    unanswered: str = ""  # why the order to hold failed

    @property
    def text(self) -> str:
        if not self.unanswered:
            return f"Disarmed. {self.reason}"
        return f"Disarmed, but the order to hold failed, so the rods may still move: {self.unanswered} {self.reason}"


Report = LiveStatus | Called | Disarmed | Problem
