"""What the window remembers between starts."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import pydantic

from fuzbai_app.core.rules.rule_sets import MAX_GOALS, MAX_SECONDS, Rules
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.seats.person.assist import DEFAULT_ASSIST, Assist
from fuzbai_app.play.seats.person.seat import Scheme
from fuzbai_app.play.seats.roster import HUMAN
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause, replacing
from fuzbai_app.runtime.folders import data_folder

MAX_NAME = 40
PLACEHOLDER_NAMES = ("Guest", "Player")  # of red and blue, until a person types their own
MOST_CAMERA_GOALS = 99
_MAX_BYTES = 1024 * 1024
Pixels = Annotated[int, pydantic.Field(ge=200, le=20_000)]
_Point = tuple[pydantic.FiniteFloat, pydantic.FiniteFloat]
Name = Annotated[str, pydantic.Field(max_length=MAX_NAME)]


class CameraSettings(pydantic.BaseModel):
    """The camera that was last used at a live table, and who played there."""

    name: str = ""
    address: str = ""
    table: str = "fuzbai"  # as `--table` takes it
    corners: Annotated[tuple[_Point, ...], pydantic.Field(min_length=4, max_length=4)] | None = None  # as confirmed
    names: tuple[str, str] = ("red", "blue")
    goals: int = pydantic.Field(default=Rules.goals, ge=0, le=MOST_CAMERA_GOALS)


class Settings(pydantic.BaseModel):
    # Keys from a newer version are kept as they are.
    model_config = pydantic.ConfigDict(extra="allow")

    version: int = 1
    players: tuple[str, str] = ("level1", "human")
    names: tuple[Name, Name] = PLACEHOLDER_NAMES
    profiles: list[Name] = []  # those that were chosen or made, the latest first
    scheme: Scheme = Scheme.AUTO
    assist: Assist = DEFAULT_ASSIST
    goals: int = pydantic.Field(default=Rules.goals, ge=0, le=MAX_GOALS)
    seconds: float = pydantic.Field(default=Rules.seconds, gt=0, le=MAX_SECONDS)
    golden_goal: bool = True  # on the ladder, and between two players
    quick_golden_goal: bool = False  # in other games
    table: str = "fuzbai"  # as `--table` takes it
    speed: float = pydantic.Field(default=1.0, ge=0.25, le=1.0)
    view: Literal["top", "player", "orbit"] = "player"
    quality: Literal["auto", "high", "medium", "low"] = "auto"
    shake: bool = True
    upright_clips: bool = False
    muted: bool = False
    record: bool = True
    recent: list[str] = []
    live_address: str = "http://127.0.0.1:23336"
    camera: CameraSettings = pydantic.Field(default_factory=CameraSettings)
    competition: str = ""  # the folder that was last open
    keys: dict[str, tuple[str, str]] = {}  # binding: (physical key, its label)
    pad_buttons: dict[str, str] = {}
    review_details: bool = False  # whether a game opens on its tabs and plots, in place of the guided review
    seen_controls: bool = False
    keys_used: dict[str, list[str]] = {}  # for each profile, the actions that need no more hints
    lesson_done: list[str] = []  # the names of its steps
    size: tuple[Pixels, Pixels] = (1280, 720)
    maximised: bool = False
    _unread: str = ""  # why the file could not be opened. It may be sound, so it is not written over

    def name(self, team: Team) -> str:
        return self.names[team].strip() or "Player"

    @property
    def trainee_team(self) -> Team:
        """The side that the person plays in a drill: blue, unless only red is a person."""
        red, blue = (player == HUMAN for player in self.players)
        return Team(blue or not red)

    @property
    def trainee_name(self) -> str:
        return self.name(self.trainee_team)

    @staticmethod
    def path() -> Path:
        return data_folder() / "settings.json"

    @classmethod
    def load(cls) -> tuple["Settings", str]:
        """The settings, and what was wrong with the file if anything. What can be read of it is kept."""
        path, stored = cls.path(), {}
        try:
            with path.open("rb") as file:
                stored = json.loads(file.read(_MAX_BYTES))
            return cls.model_validate(stored), ""
        except (FileNotFoundError, NotADirectoryError):
            return cls(), ""
        except OSError as error:
            settings = cls()
            settings._unread = f"Cannot read {path}: {cause(error)}."
            return settings, f"Your settings are not in use. {settings._unread}"
        except pydantic.ValidationError as error:
            faulty = {fault["loc"][:1] for fault in error.errors()}
            sound: dict[str, Any] = {} if () in faulty else {k: v for k, v in stored.items() if (k,) not in faulty}
        except (ValueError, RecursionError):
            sound = {}
        kept = path.with_suffix(".damaged.json")
        with suppress(OSError):
            path.replace(kept)
        return cls.model_validate(sound), f"Some settings could not be read and were reset. The old file is {kept}."

    def save(self) -> None:
        if self._unread:
            raise FuzbaiError(self._unread)
        with replacing(self.path()) as scratch:
            scratch.write_text(self.model_dump_json(indent=2), encoding="utf-8")
