"""For each remote seat: the address to use, the request rate and the last error."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.hosting.messages import Hosting
from fuzbai_app.ui.devices.keys import CONTROL_KEY
from fuzbai_app.ui.widgets.basic import column, framed, label
from fuzbai_app.ui.widgets.host_names import HostNamesField


class RemoteBox(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lines = [label() for _ in Team]
        self.errors = [label(style="warning", wrap=True) for _ in Team]
        self.manage = label(style="muted")
        for line in (*self.lines, self.manage):
            line.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._seats = [framed(column(*pair, spacing=0)) for pair in zip(self.lines, self.errors, strict=True)]
        self.network = QCheckBox("Open team ports to the network")
        self.host_names = HostNamesField()
        self.curtain = QPushButton()
        self.curtain.setToolTip(f"While it is crossed, the motors stand and motorsReady is false ({CONTROL_KEY}+L)")
        self.setLayout(column(*self._seats, self.manage, self.network, self.host_names, self.curtain))
        self.show_curtain(False)

    def show_seats(self, remote: list[bool], under_way: bool) -> None:
        self.setVisible(any(remote))
        self.network.setEnabled(not under_way)
        self.host_names.setEnabled(not under_way)
        for team in Team:
            self._seats[team].setVisible(remote[team])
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
