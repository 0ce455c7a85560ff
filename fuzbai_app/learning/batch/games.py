"""Whole games in the batch engine: a referee at each table, and compiled agents in the seats."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.rules.reasons import event_for
from fuzbai_app.core.rules.rulings import Decision, Ruling
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.rows import SEEN_SIZE
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.core.tactics.tactic import Tactic
from fuzbai_app.core.tactics.weakness import Senses, Weakness
from fuzbai_app.engines.batch.match import BatchMatch
from fuzbai_app.engines.batch.records import Records, packed, packed_each
from fuzbai_app.engines.batch.rng import keys
from fuzbai_app.engines.batch.simulator import BatchSimulator
from fuzbai_app.learning.batch import kernels


def last_call(match: np.void, time: float = 0.0) -> Event | None:
    """What last stopped play in one of `BatchGames.matches`, unless it was cleared."""
    ruling = Ruling(Decision(match["decision"]), int(match["team"]), int(match["rod"]), bool(match["cancels_goal"]))
    return event_for(ruling, time)


class BatchGames:
    """Games that never end by themselves: `matches` has each one's score, playing time and last ruling."""

    def __init__(
        self,
        count: int,
        match: BatchMatch,
        params: Params | Sequence[Params] | None = None,
        seed: int = 0,
        table: Table = FUZBAI,
        threads: int | None = None,
    ) -> None:
        cameras, serves = np.random.SeedSequence(seed).generate_state(2).tolist()
        self.sim = BatchSimulator(count, params, cameras, table, threads)
        self.sim.remove_ball()
        self.matches = packed(match, count)
        self.matches["rng"]["key"] = keys(serves, count)

    def tick(self) -> None:
        self.sim.threads.run(kernels.tick, (self.sim.states, self.matches), self.sim.cabinets)

    def close(self) -> None:
        self.sim.close()


class BatchSeats:
    """One team's seats at some of the tables, all with one kind of tactic. `make` gives each its own."""

    def __init__(
        self,
        games: BatchGames,
        team: Team,
        make: Callable[[int], Tactic],
        tables: slice = slice(None),
        weakness: Weakness | None = None,
    ) -> None:
        self.states, self.cabinets, self.team = games.sim.states[tables], games.sim.cabinets, int(team)
        self._senses = Senses(weakness or Weakness(), 0)
        self.senses = packed(self._senses, len(self.states))
        self.senses["_random"]["key"] = self.states["key"] // 2 + team
        self.tactics = self._packed(make, len(self.states))
        self.rows = np.empty((2, SEEN_SIZE))

    def _packed(self, make: Callable[[int], Tactic], count: int) -> Records:
        def slowed(index: int) -> Tactic:
            tactic = make(index)
            self._senses.slow_down(tactic.estimator)
            return tactic

        return packed_each(slowed, count)

    def reseat(self, tables: NDArray[np.intp], make: Callable[[int], Tactic]) -> None:
        """For a new game at these tables."""
        self.tactics[tables], self.senses[tables] = self._packed(make, len(tables)), packed(self._senses)
        self.senses["_random"]["key"][tables] = self.states["key"][tables] // 2 + self.team

    def act(self) -> None:
        """Call once before each tick."""
        kernels.act(self.states, self.tactics, self.senses, self.cabinets, self.team, self.rows)
