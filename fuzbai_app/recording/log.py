"""A match log in memory, whatever it was recorded from."""

import os
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fuzbai_app import __version__
from fuzbai_app.core.rules.clock import PlayingClock
from fuzbai_app.core.table.events import Call, Event, tally
from fuzbai_app.core.table.frames import Floats, Frame, Observation
from fuzbai_app.core.table.level_names import player_title
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.runtime.locations import fingerprint, recall, remember, shareable

Column = NDArray[Any]
NOT_BUILT_IN = "-"
UNFINISHED = "unfinished"  # the fingerprint of a video that is still being recorded
_SOURCES = {"simulator": "Simulated", "live": "Recorded over the REST API", "import": "Imported"}


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


@dataclass(frozen=True)
class Header:
    source: str = "simulator"  # or `live`, or `import`
    red: str = "red"
    blue: str = "blue"
    started_at: str = field(default_factory=now)
    params: str = ""  # TOML
    seed: int = -1  # -1 for none
    rules: str = ""
    seconds: float = 0.0
    goals: int = 0
    origin: str = ""  # the address or the file that it came from
    people: str = ""  # the sides that people played, such as `red blue`
    app_version: str = __version__
    table: str = ""  # TOML
    assist: str = ""  # the help that each of `people` had, such as `some much`
    speed: float = 1.0  # the slowest that it was played at, as a share of real time
    drill: str = ""  # its name and level, such as `shooting/2`, if this is no game
    given_rate: float = 0.0  # frames a second, if an import was told them and didn't read them from its file
    scale_x: float = 0.0  # m in one unit of an imported track's x
    scale_y: float = 0.0
    built_in: str = ""  # the built-in agent on each side, such as `pro -`, where `-` is anyone else

    def is_person(self, team: Team) -> bool:
        return team.label in self.people.split()

    def built_in_agent(self, team: Team) -> str | None:
        """Names can't tell, since a person, a team or an agent file may have any name."""
        agents = self.built_in.split()
        return agents[team] if len(agents) == len(Team) and agents[team] != NOT_BUILT_IN else None

    @property
    def names(self) -> tuple[str, str]:
        return self.red, self.blue

    @property
    def titles(self) -> tuple[str, str]:
        """These are the names as people read them."""
        return player_title(self.red), player_title(self.blue)

    @property
    def human_teams(self) -> list[Team]:
        return [team for team in Team if self.is_person(team)]

    @property
    def source_in_words(self) -> str:
        return _SOURCES.get(self.source, self.source)

    @property
    def date(self) -> str:
        return self.started_at[:16].replace("T", " ")


def is_abandoned(header: Header, events: tuple[Event, ...] | None) -> bool:
    """A game is abandoned if its log stops short of its end. Free play and a live table have no end."""
    has_end = header.source == "simulator" and header.rules in ("tournament", "qualification")
    return has_end and events is not None and not any(event.call is Call.FINISH for event in events)


def clock_of(header: Header, events: tuple[Event, ...] | None) -> PlayingClock:
    """An imported game had no scoreboard of ours, so it keeps the time of its video or track."""
    return PlayingClock(events if events and header.source != "import" else ())


@dataclass(frozen=True)
class Timed:
    time: Floats

    def index_at(self, time: float) -> int:
        """Returns the last row at or before that time, or else the first."""
        return max(0, int(np.searchsorted(self.time, time + 1e-9, "right")) - 1)


@dataclass(frozen=True)
class Frames(Timed):
    ball_position: Column
    ball_velocity: Column
    rod_position: Column
    rod_angle: Column

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, index: int) -> Frame:
        columns = self.ball_position, self.ball_velocity, self.rod_position, self.rod_angle
        return Frame(float(self.time[index]), *(column[index].astype(float) for column in columns))

    def span(self, start: float, end: float) -> slice:
        return slice(self.index_at(start), self.index_at(end) + 1)

    @property
    def has_slides(self) -> bool:
        return bool(np.isfinite(self.rod_position).any())

    @property
    def has_rods(self) -> bool:
        return self.has_slides and bool(np.isfinite(self.rod_angle).any())


@dataclass(frozen=True)
class CameraReports(Timed):
    ball_position: Column
    ball_velocity: Column
    ball_size: Column
    rod_position: Column
    rod_angle: Column

    def __getitem__(self, index: int) -> Observation:
        columns = self.ball_position, self.ball_velocity, self.ball_size[..., None], self.rod_position, self.rod_angle
        return Observation(float(self.time[index]), np.hstack([column[index] for column in columns], dtype=float))


@dataclass(frozen=True)
class LoggedCommands:
    """The commands are in red's view."""

    time: Floats
    rod: Column
    position: Column
    angle: Column
    slide_speed: Column
    turn_speed: Column


@dataclass(frozen=True)
class Video(Timed):
    """Holds what a log knows of the video that it was made from. Each column has a row for every video frame."""

    ball_pixel: Column  # NaN where the ball was not seen
    corners: Column  # the floor's four, in pixels
    path: str = ""  # the file's name. Logs without a fingerprint hold its whole path
    relative_path: str = ""  # from the log's folder
    width: int = 0
    height: int = 0
    focal: float = 0.0  # px
    bend: float = 0.0
    marks: str = ""  # the user's annotations, as JSON
    fingerprint: str = ""

    @property
    def cut_off(self) -> bool:
        """Whether a camera's recording never ended, so that the file may have more or fewer frames than the log."""
        return self.fingerprint == UNFINISHED

    def located_at(self, file: Path, log_path: Path) -> "Video":
        """Adds a reference to the file that is safe to share. Its whole path is noted on this computer only."""
        key = fingerprint(file)
        remember(key, file)
        relative = shareable(file.resolve(), log_path.resolve().parent)
        return replace(self, path=file.name, relative_path=relative, fingerprint=key)

    def find(self, log_path: Path | None) -> Path | None:
        """Looks for the file at its path from the log, where this computer saw it, and beside the log."""
        places = recall(self.fingerprint) if self.fingerprint else [Path(self.path)]
        if log_path is not None:
            name = PureWindowsPath(self.path).name  # which splits at either kind of slash
            places = [log_path.parent / self.relative_path, *places, log_path.parent / name]
        # Looking for a file on another machine's share would send it this user's login.
        files = [place for place in places if not place.drive.startswith("\\\\") and os.path.isfile(place)]
        # Another video of the same name may lie beside a log that was moved.
        return max(files, key=lambda file: fingerprint(file) == self.fingerprint, default=None)


class Bookmark(NamedTuple):
    time: float
    note: str


class ParameterChange(NamedTuple):
    time: float
    key: str
    value: float


class GameSpan(NamedTuple):
    """One game of a recording, and who began it at each end."""

    start: float
    end: float
    red: str = "red"
    blue: str = "blue"

    def holds(self, time: float) -> bool:
        return self.start < time < self.end


class PositionSwap(NamedTuple):
    """From this time to the end of the game, the two partners hold each other's rods."""

    time: float
    team: Team


class GameInLog(NamedTuple):
    path: Path
    number: int


GameAddress = Path | GameInLog  # all that another process needs to read a game


@dataclass(frozen=True)
class MatchLog:
    header: Header
    frames: Frames
    table: Table = FUZBAI
    cameras: CameraReports | None = None
    commands: LoggedCommands | None = None
    events: tuple[Event, ...] | None = None  # None if nobody refereed
    changes: tuple[ParameterChange, ...] = ()
    bookmarks: tuple[Bookmark, ...] = ()
    path: Path | None = None
    video: Video | None = None
    games: tuple[GameSpan, ...] = ()  # none if the whole log is one game
    swaps: tuple[PositionSwap, ...] = ()
    game_number: int = 0  # from 1, if this was taken out of a recording

    @property
    def address(self) -> GameAddress | None:
        return GameInLog(self.path, self.game_number) if self.path and self.game_number else self.path

    @property
    def start(self) -> float:
        return float(self.frames.time[0]) if len(self.frames) else 0.0

    @property
    def end(self) -> float:
        return float(self.frames.time[-1]) if len(self.frames) else 0.0

    @cached_property
    def clock(self) -> PlayingClock:
        return clock_of(self.header, self.events)

    @property
    def score(self) -> tuple[int, int] | None:
        return None if self.events is None else tally(self.events)

    def score_between(self, start: float, end: float) -> tuple[int, int] | None:
        return None if self.events is None else tally(event for event in self.events if start <= event.time <= end)

    @property
    def calls_inferred(self) -> bool:
        """This is true if our import inferred the goals and serves from the ball's track."""
        return self.events is not None and self.header.source == "import" and bool(self.header.app_version)

    @property
    def abandoned(self) -> bool:
        return is_abandoned(self.header, self.events)
