"""The real-time table: it keeps time, seats the players, and obeys its window and its management port."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.core.table.teams import Team
from fuzbai_app.network.rest.mailbox import SeatView
from fuzbai_app.network.rest.manager import Curtain, Manage, Names
from fuzbai_app.network.rest.ports import Ports
from fuzbai_app.play.hosting import messages as m
from fuzbai_app.play.hosting.open_table import OpenTable, seat_view
from fuzbai_app.play.matches.match import Match
from fuzbai_app.play.matches.setup import Setup, seat_player
from fuzbai_app.play.seats.person.hand_state import HandState
from fuzbai_app.play.seats.person.seat import Person
from fuzbai_app.play.seats.player import Player
from fuzbai_app.play.seats.remote import Remote
from fuzbai_app.runtime.errors import FuzbaiError, Problem
from fuzbai_app.runtime.pacing import Pacer
from fuzbai_app.runtime.pipes import ChildEnd

_UNPACED_TICKS = 50  # played between two looks at the orders
_TRAFFIC_EVERY = 0.5  # s
LONGEST_STALL = 2.0  # s. No play is skipped in a stall, so after a shorter one a person can simply play on


class PlayerFailed(FuzbaiError):
    """While a game was being set up, as when an agent file doesn't load."""

    def __init__(self, team: Team, text: str) -> None:
        super().__init__(text)
        self.team = team


class HostedGame:
    def __init__(self, game: m.NewGame, send: Callable[[m.Report], None], opened: OpenTable | None = None) -> None:
        self._send, self.opened = send, opened
        self.pacer = Pacer(TICK)
        self._players: list[Player] = []
        self._traffic_at = 0.0
        self._calls_sent = 0
        self._relays: dict[Team, ChildEnd[list[Command], SeatView]] = {}
        self._speed, self._curtain = 1.0, False
        self._waits_until = 0.0
        self.match: Match
        self._set_up(game)

    @property
    def failed_team(self) -> Team | None:
        return next((Team(seat) for seat, player in enumerate(self._players) if player.failed), None)

    def close(self) -> None:
        self.match.close()
        for player in self._players:
            player.close()
        self._relay_through({})
        if self.opened:
            self.opened.close()

    def obey(self, order: m.Order) -> None:
        referee = self.match.referee
        match order:
            case m.HandInput(team, hand_input):
                if isinstance(person := self._players[team], Person):
                    person.handle_input(hand_input)
            case m.NewGame():
                self._set_up(order)
            case m.Pause(reason):
                referee.pause(reason)
            case Manage.PAUSE:
                referee.pause("Paused from the management port")
            case m.Do.RESUME:
                referee.resume()
            case m.Do.SERVE:
                referee.new_serve("A new serve was asked for")
            case Manage.START if referee.mode is PlayMode.PAUSED:
                referee.resume()
                referee.new_serve("The game was resumed")
            case Manage.START if referee.running:
                pass  # the lab's manager sends it to every table at once
            case Manage.START | Manage.RESET:
                self._renew(start=order is Manage.START)
            case Names(red=red, blue=blue):
                self.match.rename(red, blue)
                self._send(m.Renewed(self._game.number, self.match.setup, anew=False))
            case Curtain(blocked=blocked):
                self._curtain = blocked
                self.match.set_curtain(blocked)
            case Params():
                self.match.set_params(order)
            case m.Wait(seconds) if not self.match.setup.needs_real_time:
                self._waits_until = time.perf_counter() + seconds
            case m.Speed(share):
                self._speed = min(1.0, max(m.SLOWEST, share))
        self._update_speed()

    def tick(self, dropped: float = 0.0, unseen: bool = False) -> None:
        """`dropped` is the time that the pacer gave up before this tick. `unseen` says that the window is behind."""
        if self._unpaced:
            self._play_unpaced()
            return
        if self.opened:
            self._take_requests(self.opened)
        for team, relay in self._relays.items():
            while (commands := relay.receive(0.0)) is not None:
                if isinstance(remote := self._players[team], Remote):
                    remote.order(commands)
        now = time.perf_counter()
        if dropped:
            self._fell_behind(dropped)
        if self.match.referee.mode is PlayMode.PLAYING:
            self.match.note_speed(self.pacer.speed)
        # Remote teams can't play while the process that holds their ports is suspended, so the game waits for it.
        waits = now < self._waits_until or any(relay.backed_up for relay in self._relays.values())
        if not waits and not (unseen and self._people() and not self.match.setup.needs_real_time):
            self.match.tick()
        if self.opened:
            self.opened.show(self.match)
        for team, relay in self._relays.items():
            relay.send(seat_view(self.match, team), droppable=True)
        self.match.keep_up()
        self._report(now)

    @property
    def _unpaced(self) -> bool:
        return self.match.setup.unpaced and self.match.referee.mode is not PlayMode.PAUSED

    def _play_unpaced(self) -> None:
        for _ in range(_UNPACED_TICKS):
            if self.match.referee.running:
                self.match.tick()
        self.match.keep_up()
        self._report(time.perf_counter())

    def _relay_through(self, pipes: Mapping[Team, Any]) -> None:
        for relay in self._relays.values():
            relay.close()
        self._relays = {team: ChildEnd(pipe) for team, pipe in pipes.items()}

    def _report(self, now: float) -> None:
        referee, number = self.match.referee, self._game.number
        for event in referee.events[self._calls_sent :]:
            self._send(m.Called(number, event))
        self._calls_sent = len(referee.events)
        hands = self._hands()
        held = tuple(hand.rod for hand in hands)
        frame, board = self.match.frame, referee.scoreboard()
        self._send(m.Snapshot(number, now, frame, board, held, self._curtain, hands, self.match.serve_left))
        if self.opened and now - self._traffic_at > _TRAFFIC_EVERY:
            self._traffic_at = now
            self._send(
                m.Hosting(number, [mailbox.traffic() for mailbox in self.opened.mailboxes], self.opened.manage_address)
            )

    def _take_requests(self, opened: OpenTable) -> None:
        while not opened.manager.requests.empty():
            order, done = opened.manager.requests.get()
            self.obey(order)
            opened.show(self.match)
            done.set_result(None)
        for mailbox, player in zip(opened.mailboxes, self._players, strict=True):
            commands = mailbox.take()
            if isinstance(player, Remote):
                player.order(commands)

    def _renew(self, start: bool) -> None:
        played = self.match.referee.mode is not PlayMode.WAITING
        setup = replace(self.match.setup, params=self.match.sim.params, seed=self.match.setup.seed + played)
        self._send(m.Renewed(self._game.number, setup, anew=True))
        self._set_up(replace(self._game, setup=setup, start=start))

    def _set_up(self, game: m.NewGame) -> None:
        try:
            self._begin(game)
        except FuzbaiError as error:
            if (team := self.failed_team) is None:
                raise
            raise PlayerFailed(team, str(error)) from None

    def _begin(self, game: m.NewGame) -> None:
        self._seat(game.setup)
        self._relay_through(game.relays)
        self._game, self._calls_sent = replace(game, relays={}), 0
        self.match = Match(game.setup, self._players, self._warn)
        self._waits_until = 0.0
        self._update_speed()
        if self._open(game.ports) and game.start:
            self.match.note_speed(self.pacer.speed)
            self.match.start()
        self.match.set_curtain(self._curtain)
        if self.opened:
            self.opened.show(self.match)
        if self.match.log:
            self._send(m.Recording(game.number, self.match.log))
        self._traffic_at = 0.0
        self.pacer.restart()

    def _seat(self, setup: Setup) -> None:
        """A file that has loaded but not played keeps its seat. After a game it loads anew, with any edits."""
        kept: dict[int, Player] = {}
        if self._players:
            self.match.close()
            unused = self.match.referee.mode is PlayMode.WAITING
            for team, player in enumerate(self._players):
                same = setup.seats[team].player == self.match.setup.seats[team].player
                if same and (isinstance(player, Remote) or (unused and not isinstance(player, Person))):
                    kept[team] = player
                else:
                    player.close()
        self._players = [kept.get(team) or self._new_player(setup, team) for team in Team]

    def _new_player(self, setup: Setup, team: Team) -> Player:
        try:
            return seat_player(setup.seats[team], not setup.unpaced, self._warn)
        except FuzbaiError as error:  # its file is gone or damaged
            raise PlayerFailed(team, str(error)) from None

    def _open(self, ports: Ports | None) -> bool:
        """Opens the ports, if there are any, and returns whether that succeeded."""
        if self.opened and self.opened.ports != ports:
            self.opened.close()
            self.opened = None
        try:
            self.opened = self.opened or (OpenTable(ports, self._warn) if ports else None)
        except FuzbaiError as error:
            self._warn(str(error))
            return False
        return True

    def _warn(self, text: str) -> None:
        self._send(Problem(text))

    def _update_speed(self) -> None:
        if self._unpaced:
            self.pacer.speed = math.inf
        elif self.match.setup.needs_real_time:  # agents in other processes time their kicks by the wall clock
            self.pacer.speed = 1.0
        else:
            self.pacer.speed = self._speed

    def _people(self) -> list[tuple[Team, Person]]:
        return [(team, p) for team, p in zip(Team, self._players, strict=True) if isinstance(p, Person)]

    def _hands(self) -> tuple[HandState, ...]:
        table = self.match.table
        return tuple(hand.in_reds_view(team, table) for team, person in self._people() for hand in person.hands)

    def _fell_behind(self, seconds: float) -> None:
        referee = self.match.referee
        if referee.running:
            referee.note(f"The computer slept or was busy for {seconds:.1f} s")
            if seconds > LONGEST_STALL:
                self.pause_for_people("The computer slept or was too busy")

    def pause_for_people(self, reason: str) -> None:
        """Pauses a game in which a person plays. One between agents goes on."""
        if self._people():
            self.match.referee.pause(reason)
