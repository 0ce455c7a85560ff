"""The home screen: a stack of pages over a table on which a game plays."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent

from fuzbai_app.controllers.bindings import Controller, InputDevice
from fuzbai_app.controllers.home import HomeFlow
from fuzbai_app.controllers.menu_pad import MenuKey
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.camera import Inset
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.runtime.names import name_key
from fuzbai_app.ui.screens.base import AppContext, Screen
from fuzbai_app.ui.screens.home.ladder_page import LadderPage
from fuzbai_app.ui.screens.home.lobby_page import LobbyPage
from fuzbai_app.ui.screens.home.menu_pages import MENU_WIDTH, Entry, LabPage, MainPage
from fuzbai_app.ui.screens.home.page import MARGIN, MenuPage
from fuzbai_app.ui.screens.home.profile_pages import Named, NamePage, ProfilePage
from fuzbai_app.ui.viewport.widget import TableView
from fuzbai_app.ui.widgets.basic import column, timer
from fuzbai_app.ui.widgets.notices import Notice

if TYPE_CHECKING:
    from fuzbai_app.controllers.backdrop import Backdrop

_FRAME_MS = 33


class HomeScreen(Screen):
    view: TableView
    wants_menu_bar = False

    def __init__(self, context: AppContext, flow: HomeFlow, lab_tools: Sequence[Entry]) -> None:
        super().__init__()
        self._context, self.flow, shell = context, flow, context.shell
        self.view, self.notice = TableView(), Notice()
        self.view.set_view("orbit")
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        entries: list[Entry] = [
            ("The ladder", "Beat eleven opponents, one by one", self.show_ladder),
            ("Quick game", "Any opponent, any rules", flow.quick_game),
            ("Two players", "Play a friend on this computer", self._show_lobby),
            ("Training", "The lesson, and drills", shell.show_drills),
            ("Review", "See why a game was won or lost", lambda: shell.open_logs([])),
        ]
        lab: Entry = "Lab tools", "", lambda: self._open(LabPage(lab_tools, self.go_back))
        leave: Entry = "Quit", "", lambda: self.window().close()
        self.main = MainPage(flow, self._go_on, entries, lambda: self._pick_name(self._choose_profile), lab, leave)
        self._pages: list[MenuPage] = [self.main]
        self._layers = column(self.main)
        self.view.setLayout(self._layers)
        self.setLayout(column(self.notice, self.view, spacing=0))
        self._backdrop: Backdrop | None = None
        self._timer = timer(self, _FRAME_MS, self._play_backdrop)
        self.view.frameSwapped.connect(self._load_backdrop, Qt.ConnectionType.QueuedConnection)

    @property
    def page(self) -> MenuPage:
        return self._pages[-1]

    def shut_down(self) -> None:
        self._timer.stop()
        super().shut_down()

    # The game behind the menu

    def _load_backdrop(self) -> None:
        """After the first picture, which would otherwise wait for it."""
        from fuzbai_app.controllers.backdrop import Backdrop

        if self._backdrop is None and self.notice.isHidden():
            with reporting(self.notice.say):
                self._backdrop = Backdrop()

    def _play_backdrop(self) -> None:
        if self._backdrop and self.page is self.main and self.isActiveWindow():
            self.view.show_scene(self._backdrop.scene())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view.viewpoint.inset = Inset(left=min(0.5, (MENU_WIDTH + MARGIN) / self.width()), top=0.08)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
        self._enter()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    # From page to page

    def _open(self, page: MenuPage) -> None:
        self.page.hide()
        self._pages.append(page)
        self._layers.addWidget(page)
        self._enter()

    def _enter(self) -> None:
        self.page.show()
        self.show_pads()
        self.page.enter()

    def _back_to(self, page: MenuPage) -> None:
        while self.page is not page:
            closed = self._pages.pop()
            closed.hide()
            closed.deleteLater()
        self._enter()

    def show_main(self) -> None:
        self._back_to(self.main)

    def go_back(self) -> bool:
        if self.page is not self.main:
            self._back_to(self._pages[-2])
        elif self.window().isFullScreen():
            self.window().showNormal()
        return True

    def show_pads(self) -> None:
        self.page.show_keys(self._context.shell.has_gamepad())

    def takes_pad(self, pad: int, key: MenuKey) -> bool:
        page = self.page
        return key is MenuKey.CHOOSE and isinstance(page, LobbyPage) and page.join(Controller(InputDevice.GAMEPAD, pad))

    def show_ladder(self) -> None:
        self.show_main()
        self._open(LadderPage(self.flow, self.go_back))

    def _show_lobby(self) -> None:
        def rename(team: Team, name: str) -> None:
            if name_key(name) != name_key(page.lobby.names[team.opponent]):
                page.lobby.names[team] = self.flow.add_profile(name)
            self._back_to(page)

        def pick_name(team: Team) -> None:
            self._pick_name(partial(rename, team), taken=page.lobby.names[team.opponent])

        page = LobbyPage(self.flow, self._context, pick_name, self.go_back)
        self._open(page)

    # Profiles

    def _go_on(self) -> None:
        """A newcomer is asked for a name first."""

        def go_on() -> None:
            self.flow.continuation().act()

        if self.flow.needs_a_name:
            named = partial(self.flow.choose_profile, then=go_on)
            self._open(NamePage(named, self.go_back, self._context.shell.has_gamepad(), skip=go_on))
        else:
            go_on()

    def _pick_name(self, named: Named, taken: str = "") -> None:
        def add() -> None:
            self._open(NamePage(named, self.go_back, self._context.shell.has_gamepad()))

        self._open(ProfilePage(self.flow, named, add, self.go_back, taken))

    def _choose_profile(self, name: str) -> None:
        self.flow.choose_profile(name, then=self.show_main)
