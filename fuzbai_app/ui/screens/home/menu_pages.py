"""The first page, and the page of the lab's tools."""

from collections.abc import Sequence

from PySide6.QtWidgets import QGridLayout

from fuzbai_app.controllers.home import HomeFlow
from fuzbai_app.ui.screens.home.page import MARGIN, MenuPage
from fuzbai_app.ui.widgets.basic import Act, column, label, row
from fuzbai_app.ui.widgets.menu_parts import MenuEntryButton, big_button

Entry = tuple[str, str, Act]  # a title, the line under it, and what it does
MENU_WIDTH = 340  # pixels
_LAB_COLUMNS = 2


class MainPage(MenuPage):
    def __init__(
        self, flow: HomeFlow, go_on: Act, entries: Sequence[Entry], change_profile: Act, *small: Entry
    ) -> None:
        super().__init__()
        self.setObjectName("front")
        self._flow = flow
        self.first = MenuEntryButton("", "", go_on)
        self.profile = MenuEntryButton("", "", change_profile)
        buttons = [self.first, *(MenuEntryButton(*entry) for entry in entries)]
        for each in buttons:
            each.setFixedWidth(MENU_WIDTH)
        foot = row(*(big_button(title, act) for title, _, act in small), spacing=8)
        name = column(label("FuzbAI", "wordmark"), label("Table football against robots", "subtitle"), spacing=0)
        menu = column(name, None, *buttons, None, foot, spacing=8)
        side = column(row(None, self.profile), None, row(None, self.keys))
        self.setLayout(row(menu, None, side, margin=MARGIN))

    def enter(self) -> None:
        flow = self._flow
        self.first.set_words(*flow.continuation()[:2])
        self.profile.set_words(flow.name, f"{flow.rating_text(flow.name)} · Change player")
        self.first.setFocus()

    def show_keys(self, gamepad: bool) -> None:
        self.keys.show_menu_keys(gamepad, back="")


class LabPage(MenuPage):
    def __init__(self, entries: Sequence[Entry], back: Act) -> None:
        super().__init__()
        self._buttons = [MenuEntryButton(*entry) for entry in entries]
        grid = QGridLayout()
        grid.setSpacing(12)
        for number, each in enumerate(self._buttons):
            each.setMinimumHeight(84)
            grid.addWidget(each, *divmod(number, _LAB_COLUMNS))
        self.lay_out("Lab tools", "For lab staff, coaches and students.", column(None, grid, None), back)

    def enter(self) -> None:
        self._buttons[0].setFocus()
