"""One game after another at each table of a batch, timed as `EpisodeRunner` times them on Bullet."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.core.rules.rulings import Decision
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.teams import Team
from fuzbai_app.core.tactics.learned.tactic import BALL_PERIOD
from fuzbai_app.engines.batch import kernels
from fuzbai_app.engines.batch.match import BatchMatch
from fuzbai_app.learning.batch import kernels as batch_kernels
from fuzbai_app.learning.batch.games import BatchGames, BatchSeats, last_call
from fuzbai_app.learning.batch.learned_seats import LearnedSeats
from fuzbai_app.learning.batch.log import BatchLog
from fuzbai_app.learning.batch.roster import batch_seats
from fuzbai_app.learning.options import Randomiser, Ranges
from fuzbai_app.learning.policy import READY, targets_of
from fuzbai_app.play.matches.setup import Setup
from fuzbai_app.play.seats.learned.player import LearnedPlayer
from fuzbai_app.play.seats.roster import make_agent
from fuzbai_app.play.seats.skilled import SkilledPlayer

Tables = NDArray[np.intp]


class BatchEpisodes:
    """Red learns, and so does blue if there is no `opponent`. Only the first table is recorded."""

    def __init__(
        self, count: int, setup: Setup, opponent: str | None, randomise: Ranges | None, threads: int | None
    ) -> None:
        self._setup, self._randomiser = setup, Randomiser(setup.params, randomise)
        self.learners = [Team.RED] if opponent else list(Team)
        player = make_agent(opponent) if opponent else None
        self._player = player if isinstance(player, SkilledPlayer) else None  # idle has no tactic
        match = BatchMatch(setup.rules, setup.task.serve_wait)
        self.games = BatchGames(count, match, setup.params, 0, setup.table, threads)
        self.sim, self.matches = self.games.sim, self.games.matches
        self._new_state, self._new_match = self.sim.states[:1].copy(), self.matches[:1].copy()
        self._rivals: BatchSeats | None = None
        self._ticks = 0  # since a learned rival sat down
        self._log: BatchLog | None = None
        self.log = ""  # of the first table's game
        # Of the last step.
        self.touches = self.sim.contacts
        self.calls: dict[int, Event] = {}  # by table
        self.decided, self.time_up = np.zeros(count, bool), np.zeros(count, bool)

    def close(self) -> None:
        self._close_log()
        self.games.close()

    def seat_rivals(self, seed: int) -> None:
        if self._player and (isinstance(self._player, LearnedPlayer) or not self._rivals):
            self._rivals, self._ticks = batch_seats(self.games, Team.BLUE, self._player, seed), 0

    def begin(self, tables: Tables, randoms: Sequence[np.random.Generator], record: Path | None = None) -> None:
        """New games at these tables, in rising order, up to the first serve. `randoms` has one for every table."""
        if not len(tables):
            return
        params = [self._randomiser.draw(randoms[table]) for table in tables]
        cameras, serves, tactics = np.array([randoms[table].integers(2**62, size=3) for table in tables]).T
        self.sim.states[tables], self.matches[tables] = self._new_state, self._new_match
        self.sim.states["key"][tables], self.matches["rng"]["key"][tables] = cameras, serves
        if self._randomiser.ranges:
            self.sim.set_params(params, tables)
        if self._rivals and (player := self._player):
            self._rivals.reseat(tables, lambda n: player.make(self.sim.table, int(tactics[n])))
        if tables[0] == 0:
            self._close_log()
            if folder := record or self._setup.record:
                self._log = BatchLog(replace(self._setup, params=params[0], record=folder), self.sim.cabinets)
            self.log = self._log.path if self._log else ""
        self.touches[tables] = False
        for table in tables:
            self.calls.pop(table, None)
        self.decided[tables] = self.time_up[tables] = False
        self._await_serve(tables)

    def step(self, targets: Mapping[Team, Floats]) -> NDArray[np.int64]:
        """20 ms, in which the targets take effect after 10. Returns red's goals less blue's."""
        matches, score = self.matches, self.matches["keeper"]["score"]
        before, matches["decision"] = score.copy(), Decision.PLAY_ON
        self._tick()
        self.touches = self.sim.contacts
        for team, each in targets.items():
            self.sim.command(team, each)
        self._tick()
        self.touches |= self.sim.contacts
        stopped = matches["decision"] != Decision.PLAY_ON
        self.calls = {table: call for table in np.flatnonzero(stopped).tolist() if (call := last_call(matches[table]))}
        self.time_up, self.decided = matches["time_up"].copy(), matches["decided"].copy()
        if self.time_up[0] or self.decided[0]:
            self._close_log("Time is up" if self.time_up[0] else "The limit of goals is reached")
        lead: NDArray[np.int64] = (score - before) @ (1, -1)
        self._await_serve(np.flatnonzero(stopped & ~self.time_up & ~self.decided))
        return lead

    def _tick(self) -> None:
        self._ticks += 1
        if self._rivals:
            self._rivals.act()
        self.games.tick()
        if self._log:
            self._log.watch(self.sim.states)

    def _await_serve(self, tables: Tables) -> None:
        """These tables go through the wait by themselves, on copies of their records, while the others stand still."""
        if not len(tables):
            return
        states, matches, rivals = self.sim.states[tables], self.matches[tables], copy.copy(self._rivals)
        if rivals:
            rivals.states, rivals.tactics, rivals.senses = states, rivals.tactics[tables], rivals.senses[tables]
        if isinstance(rivals, LearnedSeats):
            rivals.questions = rivals.questions[tables]
        ready = np.repeat(targets_of([READY], 1), len(tables), axis=0)
        for team in self.learners:
            kernels.command(states, ready, int(team))
        wait = self._setup.task.serve_wait
        matches["waiting"] = wait
        log = self._log if tables[0] == 0 else None
        for _ in range(wait):
            if rivals:
                rivals.act()
            batch_kernels.tick(states, matches, self.sim.cabinets)
            if log:
                log.watch(states)
        self.sim.states[tables], self.matches[tables] = states, matches
        if isinstance(rivals, LearnedSeats):  # its networks answer all tables on the same ticks
            rivals.tactics["ticks"] += (self._ticks - rivals.tactics["ticks"]) % BALL_PERIOD
        if rivals and self._rivals:
            self._rivals.tactics[tables], self._rivals.senses[tables] = rivals.tactics, rivals.senses

    def _close_log(self, reason: str = "") -> None:
        log, self._log = self._log, None
        if log:
            log.close(reason)
