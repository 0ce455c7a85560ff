"""What the window needs of each screen, and what it lends them."""

from dataclasses import dataclass, field

from PySide6.QtWidgets import QWidget

from fuzbai_app.controllers.context import SharedModels
from fuzbai_app.controllers.menu_pad import MenuKey
from fuzbai_app.ui.devices.gamepads import Gamepads
from fuzbai_app.ui.viewport.widget import TableView


@dataclass(frozen=True)
class AppContext(SharedModels):
    gamepads: Gamepads = field(default_factory=Gamepads)


class Screen(QWidget):
    view: TableView | None = None
    wants_menu_bar = True

    def go_back(self) -> bool:
        """One step, for Esc or the gamepad's B. False if there is none, which leads to the home screen."""
        return False

    def takes_pad(self, pad: int, key: MenuKey) -> bool:
        """Whether the screen has its own use for a gamepad's press, which then works no control."""
        return False

    def show_pads(self) -> None:
        """A gamepad was plugged in or out."""

    def shut_down(self) -> None:
        """Stop timers, threads and child processes."""
        if self.view:
            self.view.release()
