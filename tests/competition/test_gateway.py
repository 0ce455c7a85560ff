from contextlib import closing
from multiprocessing import Pipe

from fuzbai_app.competition.gateway import Gateway
from fuzbai_app.competition.model import Entrant
from fuzbai_app.core.table.teams import Team
from fuzbai_app.network.rest.guard import HostGuard
from fuzbai_app.play.hosting.open_table import seat_view
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Seat, Setup, seat_player
from tests.served import Caller, command, free_ports
from tests.support import until


def test_no_drives_command_is_lost_while_the_table_is_not_reading():
    (port,), (ours, table) = free_ports(1), Pipe()
    setup = Setup((Seat("remote"), Seat("idle")))
    with Match(setup, [seat_player(seat, True) for seat in setup.seats]) as match:
        view = seat_view(match, Team.RED)
    with closing(Gateway("127.0.0.1", HostGuard())) as gateway, table:
        gateway.open([Entrant(1, "Team", "remote", port)])
        gateway.route(1, ours)
        table.send(view)
        caller = Caller(port)
        until(lambda: caller.call("GET", "/State")[0] == 200)
        while not gateway._mailboxes[1].relay.backed_up:
            caller.send(command(1, 0.1))
        caller.send(command(2, 0.9))
        caller.send(command(1, 0.2))

        positions = {}

        def caught_up():
            table.send(view)
            while table.poll():
                positions.update({order.drive: order.position for order in table.recv()})
            return positions == {1: 0.2, 2: 0.9}

        assert until(caught_up, 10)
