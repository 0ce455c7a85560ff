"""Each remote team's one port, routed to whichever seat it has."""

import threading
from collections.abc import Iterable
from typing import Any

from fuzbai_app.competition.model import Entrant
from fuzbai_app.core.table.commands import Command
from fuzbai_app.network.rest.guard import HostGuard
from fuzbai_app.network.rest.mailbox import SeatView, TeamMailbox, Traffic
from fuzbai_app.network.rest.ports import address_of, listen
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.pipes import ChildEnd

Relay = ChildEnd[SeatView, list[Command]]


class _RoutedMailbox(TeamMailbox):
    def __init__(self, address: str) -> None:
        super().__init__(address)
        self.relay: Relay | None = None
        self._forwarding = threading.Lock()  # two threads forward, and an older command must not arrive last

    def order(self, commands: Iterable[Command]) -> None:
        super().order(commands)
        self.forward()

    def forward(self) -> None:
        """While the table isn't reading, commands wait here and merge."""
        with self._forwarding:
            if (relay := self.relay) and not relay.backed_up and (commands := self.take()):
                relay.send(commands)


class Gateway:
    def __init__(self, host: str, guard: HostGuard) -> None:
        self._host, self.guard = host, guard
        self._mailboxes: dict[int, _RoutedMailbox] = {}
        self._servers: list[Any] = []

    def open(self, teams: Iterable[Entrant]) -> None:
        """Opens the ports that aren't open yet. If one is taken, the others are still opened."""
        apps, faults = {}, []
        for team in teams:
            if team.port and team.id not in self._mailboxes:
                from fuzbai_app.network.rest.server import team_port  # built-in teams alone needn't wait for FastAPI

                try:
                    listener = listen(self._host, team.port)
                except FuzbaiError as error:
                    faults.append(f"{team.name}: {error}")
                    continue
                self._mailboxes[team.id] = _RoutedMailbox(address_of(listener))
                apps[listener] = team_port(self._mailboxes[team.id])
        if apps:
            from fuzbai_app.network.rest.server import Server

            self._servers.append(Server(apps, self.guard))
        if faults:
            raise FuzbaiError(" ".join(faults))

    def close(self) -> None:
        for server in self._servers:
            server.close()

    def traffic(self) -> dict[int, Traffic]:
        return {team: mailbox.traffic() for team, mailbox in self._mailboxes.items()}

    def route(self, team: int, pipe: Any) -> None:
        """Connects a team's port to a table, until the table closes its end of the pipe."""
        if mailbox := self._mailboxes.get(team):
            mailbox.relay = ChildEnd(pipe)
            threading.Thread(target=_relay_views, args=(mailbox, mailbox.relay), daemon=True).start()


def _relay_views(mailbox: _RoutedMailbox, relay: Relay) -> None:
    while relay.open:
        if (view := relay.receive(None)) and mailbox.relay is relay:
            mailbox.view = view
            mailbox.forward()
    if mailbox.relay is relay:
        mailbox.view = mailbox.relay = None
    relay.close()
