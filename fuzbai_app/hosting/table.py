"""The real-time table: it keeps time, seats the players and obeys its window."""

import time
from collections.abc import Callable

from fuzbai_app.agents.person import Person
from fuzbai_app.agents.player import Player
from fuzbai_app.hosting.messages import (
    SLOWEST,
    Called,
    Do,
    Feel,
    NewGame,
    Order,
    Pause,
    Recording,
    Report,
    Snapshot,
    Speed,
    Trouble,
)
from fuzbai_app.hosting.pacer import MAX_BACKLOG, Pacer
from fuzbai_app.match.match import Match, seat_player
from fuzbai_app.table.geometry import TEAM_RODS
from fuzbai_app.table.params import Params
from fuzbai_app.table.teams import Team


class Table:
    def __init__(self, game: NewGame, tell: Callable[[Report], None]) -> None:
        self._tell = tell
        self.pacer = Pacer(time.perf_counter())
        self._players: list[Player] = []
        self._now = self._wall = 0.0
        self._told = 0
        self.match: Match
        self._set_up(game)

    def close(self) -> None:
        self.match.close()
        for player in self._players:
            player.close()

    def obey(self, order: Order) -> None:
        referee = self.match.referee
        match order:
            case Feel(team, news):
                if isinstance(person := self._players[team], Person):
                    person.feel(news)
            case NewGame():
                self.close()
                self._set_up(order)
            case Pause(reason):
                referee.pause(reason)
            case Do.RESUME:
                referee.resume()
            case Do.SERVE:
                referee.new_serve("A new serve was asked for")
            case Params():
                self.match.set_params(order)
            case Speed(share):
                self.pacer.speed = min(1.0, max(SLOWEST, share))

    def tick(self) -> None:
        now, wall = time.perf_counter(), time.time()
        # On Linux and macOS, only the calendar clock runs while the machine sleeps.
        slept = (wall - self._wall) - (now - self._now)
        self._now, self._wall = now, wall
        if (lost := max(self.pacer.ticked(now), slept)) > MAX_BACKLOG:
            self._fell_behind(lost)
        self.match.tick()
        self.match.keep_up()
        referee = self.match.referee
        for event in referee.events[self._told :]:
            self._tell(Called(self._number, event, referee.played))
        self._told = len(referee.events)
        self._tell(Snapshot(self._number, now, self.match.frame, referee.scoreboard(), self._held()))

    def _set_up(self, game: NewGame) -> None:
        self._number, self._told = game.number, 0
        self._players = [seat_player(seat) for seat in game.setup.seats]
        self.match = Match(game.setup, self._players, lambda text: self._tell(Trouble(text)))
        if game.start:
            self.match.start()
        if self.match.log:
            self._tell(Recording(game.number, self.match.log))
        self._now, self._wall = time.perf_counter(), time.time()
        self.pacer.ticked(self._now)  # setting up is not lateness

    def _people(self) -> list[tuple[Team, Person]]:
        return [(team, p) for team, p in zip(Team, self._players, strict=True) if isinstance(p, Person)]

    def _held(self) -> tuple[int, ...]:
        return tuple(TEAM_RODS[team][drive].index for team, person in self._people() for drive in person.held)

    def _fell_behind(self, seconds: float) -> None:
        referee = self.match.referee
        if referee.running:
            referee.note(f"The computer slept or was busy for {seconds:.1f} s")
            if self._people():
                referee.pause("The computer slept or was too busy")
