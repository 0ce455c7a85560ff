"""What the window needs of each screen, and what it lends them."""

from dataclasses import dataclass, field

from PySide6.QtWidgets import QWidget

from fuzbai_app.controllers.context import SharedModels
from fuzbai_app.ui.devices.gamepads import Gamepads
from fuzbai_app.ui.viewport.widget import TableView


@dataclass(frozen=True)
class AppContext(SharedModels):
    gamepads: Gamepads = field(default_factory=Gamepads)


class Screen(QWidget):
    view: TableView | None = None

    def shut_down(self) -> None:
        """Stop timers, threads and child processes."""
        if self.view:
            self.view.release()
