"""The column beside the table: the line-up, the game's buttons, the keys and the referee's calls."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QPushButton

from fuzbai_app.controllers.play.activity import Setting
from fuzbai_app.controllers.play.flow import PlayFlow
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.play.seats.person.seat import Scheme
from fuzbai_app.play.seats.roster import HUMAN
from fuzbai_app.ui.devices.keys import CONTROL_KEY
from fuzbai_app.ui.devices.legend import Legend
from fuzbai_app.ui.screens.play.lineup import LineupForm
from fuzbai_app.ui.screens.play.remote_box import RemoteBox
from fuzbai_app.ui.viewport.chooser import view_chooser
from fuzbai_app.ui.viewport.widget import TableView
from fuzbai_app.ui.widgets.basic import button, column, label, row
from fuzbai_app.ui.widgets.call_list import CallList

_MAIN = {PlayMode.WAITING: "Start", PlayMode.PAUSED: "Resume", PlayMode.PLAYING: "Pause"}


class Panel(QFrame):
    def __init__(self, flow: PlayFlow, view: TableView, say: Callable[[str], None]) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedWidth(286)
        self._flow = flow
        self.lineup, self.remote = LineupForm(flow, view_chooser(view), say), RemoteBox(flow, say)
        self.main = button("Start", flow.toggle, primary=True)
        self.restart = button("Restart", flow.restart, "Begin this game again")
        self.end = button("End", flow.end_game, "Leave this game, to change players or rules")
        self.parameters = QPushButton()
        self.parameters.setToolTip(f"Show or hide the sliders, which work during a game ({CONTROL_KEY}+T)")
        self.legend, self.calls = Legend(flow.models.bindings), CallList()
        buttons, heading = row(self.main, self.restart, self.end), label("Referee's calls", "heading")
        parts = self.lineup, self.parameters, buttons, self.remote, self.legend, heading, self.calls
        self.setLayout(column(*parts, margin=12, spacing=10))
        flow.models.tuning.on_change.append(self._show_tuning)
        self._show_tuning()

    def _show_tuning(self) -> None:
        self.parameters.setText(f"Parameters: {self._flow.models.tuning.name[:22]}".replace("&", "&&"))

    def show_state(self) -> None:
        flow, session, offered = self._flow, self._flow.session, self._flow.activity.open_settings
        under_way = flow.mode not in (PlayMode.WAITING, PlayMode.FINISHED)
        self.main.setText(_MAIN.get(flow.mode, flow.activity.again))
        self.lineup.show_state()
        self.parameters.setVisible(Setting.PARAMETERS in offered)
        self.restart.setEnabled(under_way)
        self.end.setEnabled(under_way)
        remotes = session.remotes if Setting.PLAYERS in offered else []
        if remotes:
            self.legend.hide()  # first, since both at once would make the window grow
        self.remote.show_seats(remotes, under_way)
        self.legend.setVisible(not remotes and bool(session.people))
        self.legend.refresh(key_titles(session.setup))


def key_titles(setup: Setup) -> tuple[str, str]:
    """Whom the left and the right keys serve."""
    people = [seat for seat in setup.seats if seat.player == HUMAN]
    if len(people) == 2:
        return "Red", "Blue"
    return ("Left hand", "Right hand") if people and people[0].scheme is Scheme.TWO_HANDED else ("Keys", "or")
