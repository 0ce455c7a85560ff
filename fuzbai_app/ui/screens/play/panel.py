"""The settings, which open beside the table: the line-up, picture and sound, and the referee's calls."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QPushButton, QWidget

from fuzbai_app.controllers.play.activity import Setting
from fuzbai_app.controllers.play_flow import PlayFlow
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.teams import Team
from fuzbai_app.network.rest.ports import EVERYWHERE, LOOPBACK
from fuzbai_app.play.hosting.messages import Hosting
from fuzbai_app.ui.screens.play.lineup import LineupForm
from fuzbai_app.ui.screens.play.preferences import PreferencesForm
from fuzbai_app.ui.viewport.widget import TableView
from fuzbai_app.ui.widgets.basic import Stretched, button, column, framed, label, row, scrolling
from fuzbai_app.ui.widgets.call_list import CallList
from fuzbai_app.ui.widgets.host_names import HostNamesField
from fuzbai_app.ui.widgets.keys import CONTROL_KEY

_WIDTH = 330  # pixels


class RemoteBox(QWidget):
    """For each remote seat: the address to use, the request rate and the last error."""

    def __init__(self, flow: PlayFlow, say: Callable[[str], None]) -> None:
        super().__init__()
        self._flow = flow
        self.lines = [label() for _ in Team]
        self.errors = [label(style="warning", wrap=True) for _ in Team]
        self.manage = label(style="muted")
        for line in (*self.lines, self.manage):
            line.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._seats = [framed(column(*pair, spacing=0)) for pair in zip(self.lines, self.errors, strict=True)]
        self.network = QCheckBox("Open team ports to the network")
        self.host_names = HostNamesField()
        self.network.setChecked(flow.session.ports.host != LOOPBACK)
        self.network.clicked.connect(self._open_ports)
        self.host_names.show_names(flow.session.ports.allowed_hosts)
        self.host_names.changed.connect(self._allow_hosts)
        self.host_names.refused.connect(say)
        tip = f"While it is crossed, the motors stand still and motorsReady is false ({CONTROL_KEY}+L)"
        self.curtain = button("", flow.cross_curtain, tip)
        self.setLayout(column(*self._seats, self.manage, self.network, self.host_names, self.curtain))
        self.show_curtain(False)

    def _open_ports(self, to_network: bool) -> None:
        self._flow.choose_ports(replace(self._flow.session.ports, host=EVERYWHERE if to_network else LOOPBACK))

    def _allow_hosts(self) -> None:
        self._flow.choose_ports(replace(self._flow.session.ports, allowed_hosts=self.host_names.names))

    def show_seats(self, remotes: list[Team], under_way: bool) -> None:
        self.setVisible(bool(remotes))
        self.network.setEnabled(not under_way)
        self.host_names.setEnabled(not under_way)
        for team in Team:
            self._seats[team].setVisible(team in remotes)
            if not self.lines[team].text():
                self.lines[team].setText(f"{team.label.title()}: the port is not open")
                self.errors[team].hide()

    def show_traffic(self, hosting: Hosting) -> None:
        for team, traffic in zip(Team, hosting.teams, strict=True):
            self.lines[team].setText(f"{team.label.title()}: {traffic.address}\n{traffic.summary}")
            self.errors[team].setText(f"Last error: {traffic.last_error[:140]}")
            self.errors[team].setVisible(bool(traffic.last_error))
        self.manage.setText(f"Manage: {hosting.manage_address}")

    def show_curtain(self, blocked: bool) -> None:
        self.curtain.setText("Clear the light curtain" if blocked else "Cross the light curtain")


class Panel(QFrame):
    def __init__(self, flow: PlayFlow, view: TableView, say: Callable[[str], None]) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedWidth(_WIDTH)
        self._flow = flow
        self.lineup, self.remote = LineupForm(flow, say), RemoteBox(flow, say)
        self.preferences, self.calls = PreferencesForm(flow.models, view), CallList()
        self.calls.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.done, self.parameters = QPushButton("Done"), QPushButton()
        self.done.setProperty("big", True)
        self.parameters.setToolTip(f"Show or hide the sliders, which work during a game ({CONTROL_KEY}+T)")
        keys = button("Keys and buttons…", flow.models.shell.edit_controls)
        parts = self.lineup, self.remote, self.preferences, keys, self.parameters, label("Referee's calls", "heading")
        area = scrolling(framed(column(*parts, Stretched(self.calls), spacing=8), "panel"))
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(row(label("Settings", "title"), None, self.done), area, margin=12, spacing=10))
        flow.models.tuning.on_change.append(self._show_tuning)
        self._show_tuning()

    def _show_tuning(self) -> None:
        self.parameters.setText(f"Parameters: {self._flow.models.tuning.name[:22]}".replace("&", "&&"))

    def show_state(self) -> None:
        flow, offered = self._flow, self._flow.activity.open_settings
        self.lineup.show_state()
        self.preferences.show_state()
        self.parameters.setVisible(Setting.PARAMETERS in offered)
        remotes = flow.session.remotes if Setting.PLAYERS in offered else []
        self.remote.show_seats(remotes, under_way=flow.mode not in (PlayMode.WAITING, PlayMode.FINISHED))
