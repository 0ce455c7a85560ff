"""Runs the qualification: which game goes to which table, and what became of it."""

import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from fuzbai_app.competition import game_worker, organiser
from fuzbai_app.competition.gateway import Gateway
from fuzbai_app.competition.model import Competition, CompetitionGame, GameEnd, GameKey, GameState, Reason
from fuzbai_app.competition.store import Store
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.rules.rule_sets import PlayMode, RuleSet
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Frame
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
_SHOWN_AFTER_END = 0.3  # s at full speed, so that spectators get a game's last calls


@dataclass
class TableGame:
    """This is a game at one of the tables, as it was last reported."""

    game: CompetitionGame
    unpaced: bool = False
    stamp: float = field(default_factory=time.perf_counter)
    frame: Frame = field(default_factory=Frame.empty)
    board: Scoreboard = field(default_factory=Scoreboard)
    calls: tuple[Event, ...] = ()  # the latest
    shown_until: float = 0.0  # by `awake_time`, once it has ended


@dataclass(frozen=True)
class SchedulerStatus:
    going: bool = False
    running: dict[int, TableGame] = field(default_factory=dict)  # by table
    shown: dict[int, TableGame] = field(default_factory=dict)  # to an audience: also the games that have just ended
    starting: list[GameKey] = field(default_factory=list)  # the games for which a table is kept
    missing: dict[GameKey, list[int]] = field(default_factory=dict)  # the games that wait, and for which teams
    traffic: dict[int, Traffic] = field(default_factory=dict)  # by remote team

    @property
    def awaited(self) -> list[int]:
        """These are the remote teams that have games to play and are not connected."""
        return sorted({team for teams in self.missing.values() for team in teams})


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
        self.running: dict[int, TableGame] = {}  # by table
        self._ended: dict[int, TableGame] = {}
        self.status = SchedulerStatus()  # as of the last update
        self._workers: dict[int, ParentEnd[m.Order, game_worker.Report]] = {}
        self._leaving: list[tuple[float, ParentEnd[m.Order, game_worker.Report]]] = []  # and when each is killed

    def close(self) -> None:
        for table in list(self._workers):
            self._clear(table)
        self.gateway.close()
        while self._leaving:
            deadline, worker = self._leaving.pop(0)
            worker.close(grace=max(0.0, deadline - awake_time()))

    def pause(self, paused: bool, game: CompetitionGame | None = None) -> None:
        """Pauses or resumes one game, or else all games and the schedule."""
        if game is None:
            self.going = not paused
        for table, running in self.running.items():
            if game is None or game.key == running.game.key:
                self._workers[table].send(m.Pause("Paused by the organiser") if paused else m.Do.RESUME)

    def update(self) -> list[CompetitionGame]:
        """Returns the games that have just ended."""
        while self._leaving and self._leaving[0][0] < awake_time():
            self._leaving.pop(0)[1].close(grace=0.0)
        ended = [game for table in list(self.running) if (game := self._read_reports(table))]
        competition, traffic = self._store.read(), self.gateway.traffic()
        waiting = {game.key: game for game in competition.qualification if game.to_play}
        for table, running in list(self.running.items()):
            if (game := waiting.pop(running.game.key, None)) is None or game.attempt != running.game.attempt:
                self._clear(table)  # the organiser has overruled it
        connected = {team for team, requests in traffic.items() if requests.connected}
        absent = {team.id for team in competition.teams.values() if team.port} - connected
        missing = {
            key: sorted(teams)
            for key, game in waiting.items()
            if game.state is not GameState.FORCED and (teams := absent & {game.red, game.blue})
        }
        starting = self._start_games(competition, [game for key, game in waiting.items() if key not in missing])
        if not waiting:
            for table in self._workers.keys() - self.running.keys():
                self._clear(table)
        self._drop_old_results(competition)
        shown = self.running | self._ended
        self.status = SchedulerStatus(self.going, dict(self.running), shown, starting, missing, traffic)
        return ended

    def _in_break(self, table: int) -> bool:
        return table in self._ended and self._ended[table].shown_until > awake_time()

    def _drop_old_results(self, competition: Competition) -> None:
        """In real time a result stays until the table's next game, so that no table goes blank beside the others."""
        under_way = self.real_time and (bool(self.running) or any(map(self._in_break, self._ended)))
        for table, ended in list(self._ended.items()):
            stays = self._in_break(table) or (under_way and table not in self.running)
            if not stays or competition.game(*ended.game.key) != ended.game:
                del self._ended[table]

    def _read_reports(self, table: int) -> CompetitionGame | None:
        """Returns the game if it has just ended."""
        worker, running = self._workers[table], self.running[table]
        end = None
        for report in worker.receive():
            if isinstance(report, m.Snapshot):
                running.stamp, running.frame, running.board = report.stamp, report.frame, report.board
            elif isinstance(report, m.Called):
                running.calls = (*running.calls, report.event)[-m.LATEST_CALLS :]
            elif isinstance(report, GameEnd):
                end = report
            elif report.fatal:
                end = end or GameEnd(reason=Reason.TABLE_STOPPED, error=report.text)
            else:
                self._warn(report.text)
        if end is None:
            return None
        if end.reason and self._stopping():  # the signal that stops us may have reached the table or an agent too
            return None
        organiser.enter_result(self._store, running.game, end)
        del self.running[table]
        game = self._store.read().game(*running.game.key)
        if not game.to_play:
            board = replace(running.board, mode=PlayMode.FINISHED, score=game.counted or running.board.score)
            until = awake_time() + (_BREAK if self.real_time else _SHOWN_AFTER_END)
            self._ended[table] = replace(running, game=game, board=board, shown_until=until)
        if end.reason or not worker.alive:
            self._clear(table)
        return game

    def _clear(self, table: int) -> None:
        self.running.pop(table, None)
        worker = self._workers.pop(table)
        worker.hang_up()
        self._leaving.append((awake_time() + _GRACE, worker))

    def _start_games(self, competition: Competition, games: list[CompetitionGame]) -> list[GameKey]:
        """Gives the lowest free tables to the first games whose teams are free, and returns those that must wait.

        A game waits for its table's break to end. Taking a higher table instead would move the games around the room.
        """
        busy = {team for running in self.running.values() for team in (running.game.red, running.game.blue)}
        free = [table for table in range(competition.format.tables) if table not in self.running]
        starting = []
        for game in sorted(games, key=lambda game: game.state is not GameState.FORCED):
            if free and busy.isdisjoint((game.red, game.blue)):
                table = free.pop(0)
                busy |= {game.red, game.blue}
                may_start = self.going or game.state is GameState.FORCED
                if may_start and not (self.real_time and self._in_break(table)):
                    self._start(table, competition, game)
                else:
                    starting.append(game.key)
        return starting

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
        self.running[table] = TableGame(game, setup.unpaced)
