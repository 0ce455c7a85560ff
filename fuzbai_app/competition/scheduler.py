"""Runs the qualification: which game goes to which table, and what became of it."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fuzbai_app.competition import game_worker, organiser
from fuzbai_app.competition.gateway import Gateway
from fuzbai_app.competition.model import Competition, CompetitionGame, Ended, GameKey, GameState, Reason
from fuzbai_app.competition.store import Store
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.rules.rule_sets import RuleSet
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.teams import Team
from fuzbai_app.network.rest.guard import HostGuard
from fuzbai_app.network.rest.mailbox import Traffic
from fuzbai_app.play.hosting import messages as m
from fuzbai_app.play.matches.setup import Seat, Setup
from fuzbai_app.runtime.deadlines import awake_time
from fuzbai_app.runtime.pipes import ParentEnd
from fuzbai_app.runtime.processes import SPAWN

UPDATE_EVERY = 0.033  # s
_GRACE = 0.7  # s for a table to close its log. One that waits for a hung agent is killed after it.
_BREAK = 6.0  # s between a table's games when they are played for a room: time for the last goal's replay
_LAST_LOOK = 0.3  # s for which a game that has ended is shown otherwise, so that spectators get its last calls


@dataclass
class Running:
    game: CompetitionGame
    snapshot: m.Snapshot | None = None
    calls: tuple[Event, ...] = ()  # the latest
    unpaced: bool = False


def game_setup(store: Store, game: CompetitionGame, seats: tuple[Seat, Seat], unpaced: bool = False) -> Setup:
    format_ = store.read().format
    key = game.tie.value, game.red, game.blue
    seed = format_.seed + zlib.crc32(repr((key, game.attempt)).encode())
    rules = format_.rules(RuleSet.TOURNAMENT if game.tie else RuleSet.QUALIFICATION)
    return Setup(seats, rules, Params.from_toml(format_.params), seed, store.logs, unpaced=unpaced, table=format_.table)


class Scheduler:
    def __init__(
        self, store: Store, host: str, warn: Callable[[str], None], stopping: Callable[[], bool] = lambda: False
    ) -> None:
        self._stopping = stopping
        self._store, self._warn, self.gateway = store, warn, Gateway(host, HostGuard(warn=warn))
        self.going = False  # whether games start by themselves
        self.real_time = False  # also for the games that could run at full speed
        self.running: dict[int, Running] = {}  # by table
        self._ended: dict[int, tuple[float, Running]] = {}  # by table, and until when it is shown
        self.missing: dict[GameKey, list[int]] = {}  # the games that wait, and for which teams
        self.traffic: dict[int, Traffic] = {}
        self._workers: dict[int, ParentEnd[m.Order, game_worker.Report]] = {}
        self._leaving: list[tuple[float, ParentEnd[m.Order, game_worker.Report]]] = []  # until when

    @property
    def shown(self) -> dict[int, Running]:
        """For spectators: the running games, and those that have only just ended."""
        return self.running | {table: running for table, (_, running) in self._ended.items()}

    def close(self) -> None:
        for table in list(self._workers):
            self._clear(table)
        self.gateway.close()
        while self._leaving:
            deadline, worker = self._leaving.pop(0)
            worker.close(grace=max(0.0, deadline - awake_time()))

    def pause(self, paused: bool, game: CompetitionGame | None = None) -> None:
        """One game, or all of them and the schedule too."""
        if game is None:
            self.going = not paused
        for table, running in self.running.items():
            if game is None or game.key == running.game.key:
                self._workers[table].send(m.Pause("Paused by the organiser") if paused else m.Do.RESUME)

    def update(self) -> list[CompetitionGame]:
        """Returns the games that have just ended."""
        while self._leaving and self._leaving[0][0] < awake_time():
            self._leaving.pop(0)[1].close(grace=0.0)
        self._ended = {table: last for table, last in self._ended.items() if last[0] > awake_time()}
        ended = [game for table in list(self.running) if (game := self._hear(table))]
        competition, self.traffic = self._store.read(), self.gateway.traffic()
        wanted = {
            game.key: game for game in competition.qualification if game.state in (GameState.PENDING, GameState.FORCED)
        }
        for table, running in list(self.running.items()):
            if (game := wanted.pop(running.game.key, None)) is None or game.attempt != running.game.attempt:
                self._clear(table)
        self._fill(competition, sorted(wanted.values(), key=lambda game: game.state is not GameState.FORCED))
        return [competition.game(*game.key) for game in ended]

    def _hear(self, table: int) -> CompetitionGame | None:
        worker, running = self._workers[table], self.running[table]
        end = None
        for report in worker.receive():
            if isinstance(report, m.Snapshot):
                running.snapshot = report
            elif isinstance(report, m.Called):
                running.calls = (*running.calls, report.event)[-m.LATEST_CALLS :]
            elif isinstance(report, Ended):
                end = report
            elif report.fatal:
                end = end or Ended(reason=Reason.TABLE_STOPPED, error=report.text)
            else:
                self._warn(report.text)
        if end is None:
            return None
        if end.reason and self._stopping():  # the signal that stops us may have reached the table or an agent too
            return None
        organiser.enter_result(self._store, running.game, end)
        self._ended[table] = awake_time() + (_BREAK if self.real_time else _LAST_LOOK), self.running.pop(table)
        if end.reason or not worker.alive:
            self._clear(table)
        return running.game

    def _clear(self, table: int) -> None:
        self.running.pop(table, None)
        worker = self._workers.pop(table)
        worker.hang_up()
        self._leaving.append((awake_time() + _GRACE, worker))

    def _fill(self, competition: Competition, games: list[CompetitionGame]) -> None:
        absent = {
            t.id for t in competition.teams.values() if t.port and not self.traffic.get(t.id, Traffic("")).connected
        }
        busy = {team for running in self.running.values() for team in (running.game.red, running.game.blue)}
        taken = self.shown if self.real_time else self.running
        free = [table for table in range(competition.format.tables) if table not in taken]
        self.missing = {}
        for game in games:
            teams, forced = {game.red, game.blue}, game.state is GameState.FORCED
            if teams & absent and not forced:
                self.missing[game.key] = sorted(teams & absent)
            elif free and not teams & busy and (self.going or forced):
                self._start(free.pop(0), competition, game)
                busy |= teams
        for table in free if not games else ():
            if table in self._workers:
                self._clear(table)

    def _start(self, table: int, competition: Competition, game: CompetitionGame) -> None:
        red, blue = entrants = competition.teams[game.red], competition.teams[game.blue]
        pipes: dict[Team, Any] = {}
        for team, entrant in zip(Team, entrants, strict=True):
            if entrant.port:
                ours, pipes[team] = SPAWN.Pipe()
                self.gateway.route(entrant.id, ours)
        seats = Seat(red.agent, red.name), Seat(blue.agent, blue.name)
        setup = game_setup(self._store, game, seats, unpaced=not (pipes or self.real_time))
        if table not in self._workers:
            self._workers[table] = ParentEnd(game_worker.run_games, "The table's process stopped unexpectedly.")
        self._workers[table].send(m.NewGame(0, setup, start=True, relays=pipes))
        for pipe in pipes.values():
            pipe.close()  # the table has its own copy, and its closing must be the last
        self.running[table] = Running(game, unpaced=setup.unpaced)
