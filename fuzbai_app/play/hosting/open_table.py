"""A table's three ports, and what each seat is shown on them."""

import gc
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from fuzbai_app.core.table.rod import OWN_INDICES
from fuzbai_app.core.table.teams import Team
from fuzbai_app.network.rest.guard import HostGuard
from fuzbai_app.network.rest.mailbox import SeatView, TeamMailbox
from fuzbai_app.network.rest.manager import Manager
from fuzbai_app.network.rest.ports import Ports, address_of, listen
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.seats.remote import Remote


def seat_view(match: Match, team: Team) -> SeatView:
    board, seen = match.referee.scoreboard(), match.sim.observe(team)
    # All of the loop's lag is on the output, so the encoders are as late as the cameras.
    positions, angles = match.sim.encoders(team)
    return SeatView(
        seen,
        [(positions[index], angles[index]) for index in OWN_INDICES],
        (board.score[team], board.score[team.opponent]),
        board.mode,
        board.left or 0.0,
        match.setup.seats[team.opponent].label,
        not match.curtain,
        isinstance(match.players[team], Remote),
        match.table,
    )


class OpenTable:
    def __init__(self, ports: Ports, warn: Callable[[str], None]) -> None:
        # A game without ports shouldn't wait for FastAPI to load.
        from fuzbai_app.network.rest.manage_routes import manage_app
        from fuzbai_app.network.rest.server import Server, team_port, with_lenient_paths

        self.ports, self.manager = ports, Manager()
        with ExitStack() as stack:
            places = (ports.host, ports.red), (ports.host, ports.blue), (ports.manage_host, ports.manage)
            *teams, manage = listeners = [stack.enter_context(listen(*place)) for place in places]
            self.mailboxes = red, blue = [TeamMailbox(address_of(listener)) for listener in teams]
            self.manage_address = address_of(manage)
            apps = team_port(red, blue), team_port(blue), with_lenient_paths(manage_app(self.manager))
            self._open = partial(Server, dict(zip(listeners, apps, strict=True)), HostGuard(ports.allowed_hosts, warn))
            stack.pop_all()
        self._server: Server | None = None

    def show(self, match: Match) -> None:
        """Requests are answered from the first call on."""
        for team in Team:
            self.mailboxes[team].view = seat_view(match, team)
        self.manager.board, self.manager.curtain = match.referee.scoreboard(), match.curtain
        if self._server is None:
            self._server = self._open()
            gc.freeze()  # or each full collection would sweep FastAPI while no frame is served

    def close(self) -> None:
        if self._server:
            self._server.close()
