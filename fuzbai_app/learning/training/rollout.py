"""One thread's tables, at which the learner plays red, and the rollouts that it collects there."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.rules.rule_sets import Rules
from fuzbai_app.core.rules.rulings import NOBODY, Decision
from fuzbai_app.core.table.rod import ROD_TEAMS
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.core.tactics.learned.features import SITUATION, Float32Array
from fuzbai_app.core.tactics.learned.tactic import BALL_PERIOD, LearnedTactic
from fuzbai_app.core.tactics.pro.agent import ProTactic
from fuzbai_app.engines.batch.match import BatchMatch
from fuzbai_app.learning.batch.games import BatchGames, BatchSeats
from fuzbai_app.learning.batch.learned_seats import Actions, LearnedSeats
from fuzbai_app.learning.batch.roster import batch_seats
from fuzbai_app.learning.training import kernels
from fuzbai_app.learning.training.config import TrainingConfig
from fuzbai_app.learning.training.kernels import RIVAL_KINDS, TRUTH
from fuzbai_app.learning.training.league import TABLE_SHARES, Rival, Slot
from fuzbai_app.learning.training.randomisation import randomise_tables
from fuzbai_app.play.seats.learned.networks import forward
from fuzbai_app.play.seats.learned.weights_file import Learned


class Rollout(NamedTuple):
    """The arrays have a row for each step and table. They hold until the next rollout is collected."""

    actions: dict[str, Actions]  # by policy; their `tables` number those rows
    advantages: Float32Array
    critic_inputs: Float32Array
    returns: Float32Array
    goals: np.ndarray  # for and against the learner, in each slot of the league


def gae(rewards: Float32Array, values: Float32Array, discounts: Float32Array, gae_lambda: float) -> Float32Array:
    """Generalised advantage estimates (Schulman and others, 2016, equation 16). `values` has one more step."""
    advantages = rewards + discounts * values[1:] - values[:-1]
    for step in reversed(range(len(rewards) - 1)):
        advantages[step] += gae_lambda * discounts[step] * advantages[step + 1]
    return advantages


class _ActionBuffer:
    """One policy's actions in a rollout. Its memory is used again, since fresh pages are slow to get."""

    def __init__(self, most_rows: int) -> None:
        self._most_rows, self._rows = most_rows, 0
        self._arrays: list[np.ndarray] = []

    def append(self, actions: Actions) -> None:
        if not self._arrays:
            self._arrays = [np.empty((self._most_rows, *part.shape[1:]), part.dtype) for part in actions]
        first, self._rows = self._rows, self._rows + len(actions.tables)
        for array, part in zip(self._arrays, actions, strict=True):
            array[first : self._rows] = part

    def drain(self) -> Actions:
        rows, self._rows = self._rows, 0
        return Actions._make(array[:rows] for array in self._arrays)


class RolloutWorker:
    def __init__(
        self, count: int, learner: Learned, table: Table, slots: Sequence[Slot], config: TrainingConfig, seed: int
    ) -> None:
        """`count` is the number of tables, and a multiple of TABLE_SHARES."""
        self._config, self._slots, self._rng = config, slots, np.random.default_rng(seed)
        match = BatchMatch(Rules(), config.serve_wait, config.serves_anywhere)
        match.rally.rest.in_reach_too = True  # it must also do under the qualification's rules
        games = self._games = BatchGames(count, match, learner.params, self._seed(), table, threads=1)
        randomise_tables(games, learner.params, config, self._rng)
        ends = [0, *accumulate(count * slot.share // TABLE_SHARES for slot in slots)]
        self._tables = [slice(*span) for span in pairwise(ends)]
        self._rewards = np.array([config.rewards.get(decision, 0.0) for decision in Decision], np.float32)
        self._critic_inputs = np.zeros((config.rollout_steps + 1, count, SITUATION + TRUTH), np.float32)
        self._learner = LearnedSeats(
            games, Team.RED, learner.weights, learner.params.drives, self._seed(), describes_all=True
        )
        self._taken: defaultdict[str, _ActionBuffer] = defaultdict(lambda: _ActionBuffer(config.rollout_steps * count))
        self._rivals: dict[int, tuple[Rival, BatchSeats]] = {}  # by slot
        self._seat_rivals()
        self._act()
        self._advance(BALL_PERIOD - 1)

    def _seed(self) -> int:
        return int(self._rng.integers(2**62))

    def _seat_rivals(self) -> None:
        for index, (slot, tables) in enumerate(zip(self._slots, self._tables, strict=True)):
            if index in self._rivals and self._rivals[index][0] is slot.rival:
                continue
            seats = batch_seats(self._games, Team.BLUE, slot.rival.player, self._seed(), tables)
            self._rivals[index] = slot.rival, seats
            self._critic_inputs[:, tables, -RIVAL_KINDS:] = np.eye(RIVAL_KINDS)[_kind_of(slot.rival)]

    def _act(self) -> None:
        self._learner.act()
        for _, seats in self._rivals.values():
            seats.act()

    def _advance(self, ticks: int) -> None:
        """From just after the seats have acted, to the same point that many ticks later."""
        for _ in range(ticks):
            self._games.tick()
            self._act()

    def _value(self, step: int) -> Float32Array:
        """Stores the critic's input for this step, and returns its estimate."""
        games, inputs, questions = self._games, self._critic_inputs[step], self._learner.questions
        np.multiply(questions["situation"], questions["sees_ball"][:, None], out=inputs[:, :SITUATION])
        kernels.describe_truth(games.sim.states, games.matches, games.sim.cabinets, inputs[:, SITUATION:])
        return forward(self._learner.weights, "critic", inputs)[-1][:, 0]

    def _reward(self) -> Float32Array:
        """A ball at rest is charged to the rod that has it, and a dead or lost ball to the last touch."""
        matches = self._games.matches
        decisions = matches["decision"]
        team = np.where(decisions == Decision.AT_REST, np.take(ROD_TEAMS, matches["rod"]), matches["team"])
        team = np.where(team == NOBODY, matches["last_touch"], team)
        sign = np.where(team == Team.RED, 1.0, np.where(decisions == Decision.GOAL, -1.0, 0.0))
        return np.asarray(self._rewards[decisions] * sign, np.float32)

    def collect(self) -> Rollout:
        self._seat_rivals()
        config, matches = self._config, self._games.matches
        steps, count, score_before = config.rollout_steps, len(matches), matches["keeper"]["score"].copy()
        values = np.empty((steps + 1, count), np.float32)
        rewards, discounts = np.empty((2, steps, count), np.float32)
        for step in range(steps):
            values[step] = self._value(step)
            for policy, actions in self._learner.chosen.items():
                self._taken[policy].append(actions._replace(tables=actions.tables + step * count))
            self._advance(BALL_PERIOD)
            rewards[step] = self._reward()
            discounts[step] = config.gamma * (matches["decision"] == Decision.PLAY_ON)
            matches["decision"] = Decision.PLAY_ON
        values[steps] = self._value(steps)

        advantages = gae(rewards, values, discounts, config.gae_lambda)
        goals = matches["keeper"]["score"] - score_before
        return Rollout(
            {policy: buffer.drain() for policy, buffer in self._taken.items()},
            advantages.ravel(),
            self._critic_inputs[:steps].reshape(steps * count, -1),
            (advantages + values[:-1]).ravel(),
            np.array([goals[tables].sum(axis=0) for tables in self._tables]),
        )


def _kind_of(rival: Rival) -> int:
    """What the critic is told of a rival: it is club, another that shoots on sight, like pro, or learned."""
    kinds: dict[type, int] = {ProTactic: 2, LearnedTactic: 3}
    return 0 if rival.name == "club" else kinds.get(type(rival.player.tactic), 1)
