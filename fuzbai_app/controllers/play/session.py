"""The Play screen's model: the table's process, and what it last said. No Qt here."""

import time
from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fuzbai_app.controllers.play.film import Film
from fuzbai_app.controllers.play.hand_marks import hand_marks
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.events import tally
from fuzbai_app.core.table.frames import TICK, Frame
from fuzbai_app.core.table.teams import Team
from fuzbai_app.network.rest.ports import Ports
from fuzbai_app.play.hosting.messages import Called, NewGame, Order, Recording, Renewed, Report, Snapshot, Speed
from fuzbai_app.play.hosting.table_process import run_table
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.play.seats.person.hand_state import HandState
from fuzbai_app.play.seats.roster import HUMAN, REMOTE
from fuzbai_app.present.scene import TRAIL_SECONDS, Scene, between, trail
from fuzbai_app.recording.log import Header, MatchLog
from fuzbai_app.runtime.errors import Problem
from fuzbai_app.runtime.pipes import ParentEnd

_DIED = "The table's process stopped unexpectedly. Start a new game to go on."
_FILM_OF_GAME, _FILM_OF_FREE_PLAY = 900.0, 10.0  # s


class Session:
    def __init__(self, setup: Setup, ports: Ports) -> None:
        self.ports, self.curtain = ports, False
        self.process: ParentEnd[Order, Report] = ParentEnd(run_table, _DIED)
        self._number = 0
        self._speed = Speed(1.0)
        self._recent: deque[Snapshot] = deque(maxlen=round(TRAIL_SECONDS / TICK))
        self.new_game(setup)

    def close(self) -> None:
        self.process.close()

    def new_game(self, setup: Setup, start: bool = False, relay: Any = None) -> None:
        """`relay` is a pipe to a remote red whose port is a competition's."""
        if not self.process.alive:
            self.process.close()
            self.process = ParentEnd(run_table, _DIED)
        self._number += 1
        self.setup = setup
        self.calls: list[Called] = []
        self.log: Path | None = None
        self._begin_keeping()
        mode = PlayMode.SERVE if start else PlayMode.WAITING
        self.board = Scoreboard(mode, left=setup.rules.seconds if setup.rules.ends else None)
        self._recent.clear()
        ports, relays = self.ports if self.remotes and not relay else None, {Team.RED: relay} if relay else {}
        self.send(NewGame(self._number, setup, start, ports, relays))
        if relay:
            relay.close()
        self.send(self._speed)

    def _begin_keeping(self) -> None:
        self.film = Film(_FILM_OF_GAME if self.setup.rules.ends else _FILM_OF_FREE_PLAY)
        self.slowest = self.speed  # of the game so far
        self.tuned = self.setup.params != Params()  # at any time in it

    def tune(self, params: Params) -> None:
        self.tuned |= params != Params()
        self.setup = replace(self.setup, params=params)
        self.send(params)

    def send(self, order: Order) -> None:
        if isinstance(order, Speed):
            self._speed = order
        self.process.send(order)

    @property
    def speed(self) -> float:
        return 1.0 if self.setup.needs_real_time else self._speed.share

    @property
    def serve_left(self) -> float:
        return self._recent[-1].serve_left if self._recent else 0.0

    @property
    def hands(self) -> tuple[HandState, ...]:
        return self._recent[-1].hands if self._recent else ()

    @property
    def people(self) -> list[Team]:
        return [team for team in Team if self.setup.seats[team].player == HUMAN]

    @property
    def remotes(self) -> list[Team]:
        return [team for team in Team if self.setup.seats[team].player == REMOTE]

    @property
    def running(self) -> bool:
        return self.board.mode in (PlayMode.SERVE, PlayMode.PLAYING)

    @property
    def called_score(self) -> tuple[int, int]:
        """The calls come just before the board that shows them."""
        return tally(called.event for called in self.calls)

    @property
    def frame(self) -> Frame:
        return self._recent[-1].frame if self._recent else Frame.empty()

    @property
    def stamp(self) -> float:
        """When the table sent `frame`, or 0 before the first."""
        return self._recent[-1].stamp if self._recent else 0.0

    def as_log(self) -> MatchLog:
        """The game so far, whether or not it is being logged."""
        red, blue = self.setup.titles
        header = Header(red=red, blue=blue, people=" ".join(team.label for team in self.people))
        log = self.film.as_log(self.setup.played_table, [called.event for called in self.calls])
        return replace(log, header=header)

    def poll(self) -> list[Report]:
        """Take in, and return, what the table has said about this game."""
        reports = [r for r in self.process.receive() if getattr(r, "number", self._number) == self._number]
        for report in reports:
            if isinstance(report, Snapshot):
                if self.board.mode is not PlayMode.FINISHED:
                    self.film.add(report.frame)
                if report.board.mode is PlayMode.PLAYING:
                    self.slowest = min(self.slowest, self.speed)
                self.board, self.curtain = report.board, report.curtain
                if self._recent and self._recent[-1].frame.time == report.frame.time:  # paused, or waiting
                    self._recent.pop()
                self._recent.append(report)
            elif isinstance(report, Called):
                self.calls.append(report)
            elif isinstance(report, Recording):
                self.log = report.log
            elif isinstance(report, Renewed):
                self.setup = report.setup
                if report.anew:
                    self.calls, self.log = [], None
                    self._begin_keeping()
            elif isinstance(report, Problem) and report.fatal:
                self.board = replace(self.board, mode=PlayMode.WAITING, holder=None)
        return reports

    def scene(self) -> Scene:
        """The table as of one tick ago, so that there are two frames to draw between."""
        agents = tuple(team for team in Team if team not in self.people)
        return replace(self._moving_parts(), score=self.board.score, drives=agents)

    def _moving_parts(self) -> Scene:
        table = self.setup.played_table
        if len(self._recent) < 2:
            return Scene(self.frame, table)
        before, last = self._recent[-2], self._recent[-1]
        share = min(1.0, (time.perf_counter() - last.stamp) * self.speed / TICK)
        frame = last.frame if self.board.mode is PlayMode.PAUSED else between(before.frame, last.frame, share)
        if (opening := self.setup.task.opening) and self.board.mode in (PlayMode.WAITING, PlayMode.SERVE):
            return Scene(opening, table, last.held)
        path = np.array([snapshot.frame.ball_position for snapshot in self._recent])
        path[-1] = frame.ball_position
        marks = [mark for hand in last.hands for mark in hand_marks(hand, frame, table)]
        return Scene(frame, table, last.held, [trail(path), *marks])
