"""Proximal policy optimisation (Schulman and others, 2017, algorithm 1), with each thread's tables as one actor."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from fuzbai_app.core.table.table import Table
from fuzbai_app.learning.batch.learned_kernels import IntArray
from fuzbai_app.learning.batch.learned_seats import Actions, odds_of
from fuzbai_app.learning.training import kernels
from fuzbai_app.learning.training.config import TrainingConfig
from fuzbai_app.learning.training.gradients import Adam, Arrays, backward, backward_from_ball_scores
from fuzbai_app.learning.training.league import TABLE_SHARES, League
from fuzbai_app.learning.training.rollout import Rollout, RolloutWorker
from fuzbai_app.play.seats.learned.networks import BALL_HEADS, GUARD_HEADS, BallScores, forward
from fuzbai_app.play.seats.learned.weights_file import Learned

_Result = TypeVar("_Result")
# A minibatch goes through a network in blocks of at most this many rows, so that its layers fit the processor's cache.
_BLOCK_ROWS = 512


class Ppo:
    """Changes the learner's weights in place."""

    def __init__(
        self, learner: Learned, table: Table, league: League, config: TrainingConfig, seed: int, threads: int
    ) -> None:
        self._weights, self._league, self._config = learner.weights, league, config
        self._rng = np.random.default_rng(seed)
        count = config.tables // min(4, threads) // TABLE_SHARES * TABLE_SHARES
        seeds = self._rng.integers(2**62, size=threads).tolist()
        self._workers = [RolloutWorker(count, learner, table, league.slots, config, seed) for seed in seeds]
        self._pool = ThreadPoolExecutor(threads, "training")
        self._limits = threadpool_limits(1)  # each thread is one core's worth already
        self._optimisers = {name: Adam(config) for name in config.learning_rates}
        self.updates = self.steps = 0

    def close(self) -> None:
        self._pool.shutdown()
        self._limits.restore_original_limits()

    def update(self, done: float) -> np.ndarray:
        """Collects rollouts and learns from them. `done` is the share of the run that has passed.

        Returns the goals for and against the learner in each slot of the league.
        """
        config = self._config
        rollouts = self._in_threads(RolloutWorker.collect, self._workers)

        for _ in range(config.policy_epochs):
            for policy, coefficient in config.entropy_coefficients.items():
                sizes = [len(one.actions[policy].tables) if policy in one.actions else 0 for one in rollouts]
                if min(sizes) >= config.policy_minibatches:
                    gradients = partial(self._policy_gradients, policy, coefficient * config.entropy_scale(done))
                    self._epoch(policy, gradients, rollouts, sizes, config.policy_minibatches, done)
        sizes = [len(one.returns) for one in rollouts]
        self._epoch("critic", self._critic_gradients, rollouts, sizes, config.critic_minibatches, done)

        goals = np.sum([one.goals for one in rollouts], axis=0)
        self._league.record(goals)
        self.updates, self.steps = self.updates + 1, self.steps + sum(sizes)
        return np.asarray(goals)

    def _epoch(
        self,
        network: str,
        gradients: Callable[[Rollout, IntArray], Arrays],
        rollouts: list[Rollout],
        sizes: list[int],
        minibatches: int,
        done: float,
    ) -> None:
        learning_rate = self._config.learning_rates[network] * self._config.learning_rate_scale(done)
        shuffled = [np.array_split(self._rng.permutation(size), minibatches) for size in sizes]

        def in_blocks(rollout: Rollout, rows: IntArray) -> list[Arrays]:
            blocks = math.ceil(len(rows) / _BLOCK_ROWS)
            return [gradients(rollout, block) for block in np.array_split(rows, blocks)]

        for rows in zip(*shuffled, strict=True):
            shares = chain.from_iterable(self._in_threads(in_blocks, rollouts, rows))
            self._optimisers[network].step(self._weights, shares, learning_rate)

    def _policy_gradients(self, policy: str, entropy_coefficient: float, rollout: Rollout, rows: IntArray) -> Arrays:
        """Of the clipped surrogate objective with an entropy bonus."""
        batch = Actions._make(part.take(rows, axis=0) for part in rollout.actions[policy])
        advantages = rollout.advantages[batch.tables]
        advantages = (advantages - advantages.mean()) / (advantages.std() + np.float32(1e-6))

        def logit_gradients(logits: np.ndarray, heads: IntArray) -> np.ndarray:
            odds, clips = odds_of(logits, heads, batch.allowed), (self._config.clip_coefficient, self._config.dual_clip)
            kernels.surrogate_gradients(
                logits, odds, heads, batch.choices, batch.probabilities, advantages, *clips, entropy_coefficient
            )
            return logits

        if policy == "ball":
            ball = BallScores(self._weights, batch.situations, batch.kicks)
            return backward_from_ball_scores(self._weights, ball, logit_gradients(ball.scores, BALL_HEADS))
        layers = forward(self._weights, policy, batch.situations)
        return backward(self._weights, policy, layers, logit_gradients(layers[-1], GUARD_HEADS))

    def _critic_gradients(self, rollout: Rollout, rows: IntArray) -> Arrays:
        """Of half the mean squared error of the values."""
        layers = forward(self._weights, "critic", rollout.critic_inputs.take(rows, axis=0))
        return backward(self._weights, "critic", layers, (layers[-1] - rollout.returns[rows, None]) / len(rows))

    def _in_threads(self, work: Callable[..., _Result], *arguments: Sequence[Any]) -> list[_Result]:
        return list((self._pool.map if len(self._workers) > 1 else map)(work, *arguments))
