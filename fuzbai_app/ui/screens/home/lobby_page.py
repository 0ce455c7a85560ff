"""Two players: each joins with their own keys or gamepad, picks a name and sees their controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from fuzbai_app.controllers.bindings import KEY_SETS, Bindings, Controller, InputDevice
from fuzbai_app.controllers.home import HomeFlow
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.drawing import colours
from fuzbai_app.ui.devices.keyboard import Keyboard
from fuzbai_app.ui.devices.legend import Legend
from fuzbai_app.ui.screens.base import AppContext
from fuzbai_app.ui.screens.home.page import MenuPage
from fuzbai_app.ui.widgets.basic import Act, Stretched, column, framed, label, row
from fuzbai_app.ui.widgets.menu_parts import KeyCaps, MenuEntryButton, big_button

_LENGTHS = {1: "Match: one game", 3: "Match: best of three"}


class _SeatCard(QFrame):
    def __init__(self, team: Team, bindings: Bindings, pick_name: Act, take_mouse: Act, leave: Act) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setStyleSheet(f"#card {{ border-top: 6px solid {colours.TEAM[team]}; }}")
        self._bindings, self.state = bindings, label(style="subtitle")
        self.name, self.legend = MenuEntryButton("", "", pick_name), Legend(bindings)
        self.legend.setStyleSheet("QLabel { font-size: 16px; }")
        self._ways = {device: KeyCaps() for device in (*KEY_SETS, InputDevice.GAMEPAD)}
        self.mouse, self._leave = big_button("Join with the mouse", take_mouse), big_button("Leave", leave)
        ways = (row(caps, None) for caps in self._ways.values())
        self._invitation = framed(column(label("To join, press", "title"), *ways, self.mouse, spacing=12), "large")
        head = row(label(team.label.title(), "title"), self.state, None, self._leave, spacing=14)
        middle = row(None, self._invitation, self.legend, None)
        self.setLayout(column(head, self.name, None, middle, None, margin=18, spacing=8))

    def present(self, name: str, rating: str, controller: Controller | None, used: list[InputDevice]) -> None:
        self.name.set_words(name, f"{rating} · Change player")
        self.state.setText(f"✓ joined with the {controller.device}" if controller else "has not joined yet")
        self._invitation.setVisible(controller is None)
        self._leave.setVisible(controller is not None)
        self.legend.setVisible(controller is not None)
        if controller:
            self.legend.show_devices({"": controller.device})
        for device, caps in self._ways.items():
            if device is InputDevice.GAMEPAD:
                caps.show_caps((["A"], "on a gamepad"))
            else:
                kick, slide = (self._bindings.caps(action, device) for action in ("kick", "slide"))
                caps.show_caps((kick, "to play with"), (slide, ""))
                caps.setVisible(device not in used)
        self.mouse.setVisible(InputDevice.MOUSE not in used)


class LobbyPage(MenuPage):
    def __init__(self, flow: HomeFlow, context: AppContext, pick_name: Callable[[Team], object], back: Act) -> None:
        super().__init__()
        self._flow, self._gamepads, self.lobby = flow, context.gamepads, flow.lobby()
        mouse = Controller(InputDevice.MOUSE)
        self.sides = [
            _SeatCard(t, context.bindings, partial(pick_name, t), partial(self.join, mouse, t), partial(self._leave, t))
            for t in Team
        ]
        self.length = big_button("", self._change_length)
        self.start = big_button("Start", lambda: flow.start_duel(self.lobby))
        for each in (self.length, self.start):
            each.setMinimumWidth(280)
        sides, foot = row(*map(Stretched, self.sides), spacing=16), row(None, self.length, self.start, None, spacing=16)
        subtitle = "Each player joins with their own keys or gamepad."
        self.lay_out("Two players", subtitle, column(Stretched(sides), foot, spacing=14), back)
        self._keyboard = Keyboard(self, context.bindings, self._key)
        self._keyboard.menu_open = True

    def enter(self) -> None:
        self._present()
        (self.start if self.lobby.ready else self.length).setFocus()

    def show_keys(self, gamepad: bool) -> None:
        super().show_keys(gamepad)
        self.lobby.keep_pads(list(self._gamepads.poll()))
        self._present()

    def join(self, controller: Controller, team: Team | None = None) -> bool:
        if joined := self.lobby.join(controller, team):
            self.enter()
        return joined

    def showEvent(self, event: QShowEvent) -> None:
        self._keyboard.listen(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._keyboard.listen(False)

    def _key(self, binding: str, down: bool) -> None:
        for device, side in KEY_SETS.items():
            if down and binding == f"{side}.kick":
                self.join(Controller(device))

    def _leave(self, team: Team) -> None:
        del self.lobby.controllers[team]
        self.enter()

    def _change_length(self) -> None:
        self.lobby.best_of = next(games for games in _LENGTHS if games != self.lobby.best_of)
        self._present()

    def _present(self) -> None:
        lobby = self.lobby
        used = [controller.device for controller in lobby.controllers.values()]
        for team, side, name in zip(Team, self.sides, lobby.names, strict=True):
            side.present(name, self._flow.rating_text(name), lobby.controllers.get(team), used)
        self.length.setText(f"{_LENGTHS[lobby.best_of]}  ⇄")
        self.start.setEnabled(lobby.ready)
        self.start.setText("Start" if lobby.ready else "Waiting for both to join")
