"""What the window needs of each screen, and what it lends them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QWidget

from fuzbai_app.controllers.bindings import Bindings
from fuzbai_app.controllers.play.activity import Activity
from fuzbai_app.controllers.play.fixture import Fixture
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.controllers.tuning import Tuning
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.play.drills.catalogue import Drill
from fuzbai_app.play.profiles.store import Profiles
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.ui.devices.gamepads import Gamepads
from fuzbai_app.ui.viewport.widget import TableView


class Shell(Protocol):
    """The window, as its screens see it."""

    def sound(self, name: str, loudness: float) -> None: ...
    def save_settings(self) -> None: ...
    def show_play(self) -> None: ...
    def play_on(self, table: Table) -> None: ...
    def chosen_table(self) -> Table: ...
    def show_drills(self) -> None: ...
    def play_drill(self, drill: Drill) -> None: ...
    def play_activity(self, activity: Activity) -> None: ...
    def take_lesson(self, step: int = 0) -> None: ...
    def show_competition(self) -> None: ...
    def play_fixture(self, fixture: Fixture) -> None: ...
    def follow_fixture(self, fixture: Fixture) -> None: ...
    def choose_logs(self) -> None: ...
    def open_logs(self, paths: Sequence[Path]) -> None: ...
    def show_player(self, name: str) -> None: ...
    def remember(self, log: Path) -> None: ...
    def play_from(self, frame: Frame, log: MatchLog) -> None: ...


@dataclass(frozen=True)
class AppContext:
    """What all screens share."""

    settings: Settings
    bindings: Bindings
    gamepads: Gamepads
    tuning: Tuning
    shell: Shell
    logs: Path | None = None  # where games are recorded, if not in the library
    profiles: Profiles = field(default_factory=Profiles)


class Screen(QWidget):
    view: TableView | None = None

    def shut_down(self) -> None:
        """Stop timers, threads and child processes."""
        if self.view:
            self.view.release()
