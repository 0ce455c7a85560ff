"""What the window needs of each screen, and what it lends them."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from fuzbai_app.ui.controls.bindings import Bindings
from fuzbai_app.ui.controls.gamepads import Gamepads
from fuzbai_app.ui.settings import Settings
from fuzbai_app.ui.view.widget import TableView


@dataclass(frozen=True)
class Desk:
    """What all screens share."""

    settings: Settings
    bindings: Bindings
    gamepads: Gamepads
    sound: Callable[[str, float], None]
    save_settings: Callable[[], None]


class Screen(QWidget):
    view: TableView | None = None

    def set_full_screen(self, full: bool) -> None:
        """Leave the table as much room as there is."""

    def shut_down(self) -> None:
        """Stop timers, threads and child processes."""
        if self.view:
            self.view.release()
