"""The column beside the table: the line-up, the game's buttons, the keys and the referee's calls."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton

from fuzbai_app.controllers.play.activity import Setting
from fuzbai_app.core.rules.rule_sets import PlayMode, Rules
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.play.seats.person.seat import Scheme
from fuzbai_app.play.seats.roster import HUMAN, REMOTE
from fuzbai_app.ui.devices.keys import CONTROL_KEY
from fuzbai_app.ui.devices.legend import Legend
from fuzbai_app.ui.screens.play.lineup import Lineup
from fuzbai_app.ui.screens.play.remote_box import RemoteBox
from fuzbai_app.ui.shell.screen import AppContext
from fuzbai_app.ui.viewport.chooser import view_chooser
from fuzbai_app.ui.viewport.widget import TableView
from fuzbai_app.ui.widgets.basic import button, column, label, row
from fuzbai_app.ui.widgets.call_list import CallList

_MAIN = {PlayMode.WAITING: "Start", PlayMode.PAUSED: "Resume"}


class Panel(QFrame):
    main_pressed = Signal()
    restart_pressed = Signal()
    end_pressed = Signal()

    def __init__(self, context: AppContext, rules: Rules, view: TableView) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedWidth(286)
        self.lineup = Lineup(context.settings, context.profiles, rules, view_chooser(view))
        self.main = button("Start", self.main_pressed.emit, primary=True)
        self.restart = button("Restart", self.restart_pressed.emit, "Begin this game again")
        self.end = button("End", self.end_pressed.emit, "Leave this game, to change players or rules")
        self.parameters = QPushButton()
        self.parameters.setToolTip(f"Show or hide the sliders, which work during a game ({CONTROL_KEY}+T)")
        self.show_tuning(context.tuning.name)
        self.remote = RemoteBox()
        self.legend = Legend(context.bindings)
        self.calls = CallList()
        buttons = row(self.main, self.restart, self.end)
        self.setLayout(
            column(
                self.lineup,
                self.parameters,
                buttons,
                self.remote,
                self.legend,
                label("Referee's calls", "heading"),
                self.calls,
                margin=12,
                spacing=10,
            )
        )

    def show_tuning(self, name: str) -> None:
        self.parameters.setText(f"Parameters: {name[:22]}".replace("&", "&&"))

    def show_mode(self, mode: PlayMode, setup: Setup, offered: Setting, again: str) -> None:
        under_way = mode not in (PlayMode.WAITING, PlayMode.FINISHED)
        self.main.setText(again if mode is PlayMode.FINISHED else _MAIN.get(mode, "Pause"))
        self.lineup.offer(offered, locked=under_way)
        self.parameters.setVisible(Setting.PARAMETERS in offered)
        self.restart.setEnabled(under_way)
        self.end.setEnabled(under_way)
        own_ports = Setting.PLAYERS in offered
        remotes = [own_ports and seat.player == REMOTE for seat in setup.seats]
        if any(remotes):
            self.legend.hide()  # first, since both at once would make the window grow
        self.remote.show_seats(remotes, under_way)
        self.legend.setVisible(self.remote.isHidden() and any(seat.player == HUMAN for seat in setup.seats))
        self.legend.refresh(key_titles(setup))


def key_titles(setup: Setup) -> tuple[str, str]:
    """Whom the left and the right keys serve."""
    people = [seat for seat in setup.seats if seat.player == HUMAN]
    if len(people) == 2:
        return "Red", "Blue"
    return ("Left hand", "Right hand") if people and people[0].scheme is Scheme.TWO_HANDED else ("Keys", "or")
