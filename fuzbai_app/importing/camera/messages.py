"""What a window and the camera's process say to each other."""

from dataclasses import dataclass
from pathlib import Path

from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.camera.devices import Device
from fuzbai_app.importing.camera.monitor import CameraStatus
from fuzbai_app.importing.camera.scout import Hints
from fuzbai_app.importing.video.reading.source import Size
from fuzbai_app.runtime.errors import Problem


@dataclass(frozen=True)
class OpenCamera:
    source: Device | Path
    table: Table
    hints: Hints


@dataclass(frozen=True)
class Confirm:
    """The table was found rightly, so games may begin. Or, with False, the user wants to check it again."""

    right: bool = True


@dataclass(frozen=True)
class SetPlayers:
    names: tuple[str, str]
    goals: int  # that win; 0 for no limit


@dataclass(frozen=True)
class RecordGames:
    folder: Path | None  # None stops


@dataclass(frozen=True)
class CorrectScore:
    scorer: Team | None  # None takes the last goal back


@dataclass(frozen=True)
class NextGame:
    pass


Order = OpenCamera | Hints | Confirm | SetPlayers | RecordGames | CorrectScore | NextGame


@dataclass(frozen=True)
class CameraSnapshot:
    """A frame, made small for the screen."""

    time: float
    jpeg: bytes
    size: Size  # of the frame itself, in whose pixels the points are
    ball: Floats


@dataclass(frozen=True)
class GameCalls:
    """All the calls of the present game, whenever one is made or amended."""

    calls: tuple[Event, ...]


Report = CameraStatus | CameraSnapshot | GameCalls | Problem
