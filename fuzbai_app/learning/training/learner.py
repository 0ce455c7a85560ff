"""One round of training: play, and then move the networks toward what went better than expected."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from fuzbai_app.core.config.params import Params
from fuzbai_app.core.table.table import Table
from fuzbai_app.learning.batch.learned_kernels import IntArray
from fuzbai_app.learning.batch.learned_seats import Choices, odds_of
from fuzbai_app.learning.training import kernels
from fuzbai_app.learning.training.gradients import Adam, Arrays, back, back_from_ball_scores
from fuzbai_app.learning.training.playing import Experience, League
from fuzbai_app.play.seats.learned.networks import BALL_HEADS, GUARD_HEADS, BallScores, through

_Result = TypeVar("_Result")

TABLES = 1024  # in all, for up to four threads
_PARTS = 8  # of a round's experience, each of which makes one step of each network
_PASSES = 2
_CLIP = 0.2
_RATE = {"ball": 1e-3, "guard": 6e-4, "critic": 1.5e-3}
_CURIOSITY = {"ball": 0.012, "guard": 0.003}  # the weight of entropy
_PAST_EVERY, _MOST_PAST = 25, 40  # rounds between two past selves, and how many are kept


class Learner:
    def __init__(self, weights: Arrays, params: Params, table: Table, seed: int, threads: int) -> None:
        self.weights, self._random = weights, np.random.default_rng(seed)
        count = max(256, TABLES // threads // 32 * 32)
        self._leagues = [
            League(count, weights, params, table, int(self._random.integers(2**62))) for _ in range(threads)
        ]
        self._pool = ThreadPoolExecutor(threads, "training")
        self._limits = threadpool_limits(1)  # each thread is one core's worth already
        self._adams = {name: Adam() for name in _RATE}
        self._past: list[Arrays] = []
        self.rounds = self.steps = 0

    def close(self) -> None:
        self._pool.shutdown()
        self._limits.restore_original_limits()

    def _each(self, work: Callable[..., _Result], *arguments: Sequence[Any]) -> list[_Result]:
        return list((self._pool.map if len(self._leagues) > 1 else map)(work, *arguments))

    def round(self, vigour: float) -> np.ndarray:
        """`vigour` falls from 1 toward 0 as time runs out. Gives the goals for and against, by rival."""
        self._choose_past()
        experiences = self._each(League.play, self._leagues)
        self.rounds += 1
        self.steps += sum(len(one.returns) for one in experiences)
        for _ in range(_PASSES):
            for name in _CURIOSITY:
                if all(name in one.choices and len(one.choices[name].tables) >= _PARTS for one in experiences):
                    sizes = [len(one.choices[name].tables) for one in experiences]
                    self._improve(name, partial(self._policy_gradients, name, vigour), experiences, sizes, vigour)
        self._improve("critic", self._critic_gradients, experiences, [len(e.returns) for e in experiences], vigour, 2)
        return np.asarray(sum(one.goals for one in experiences))

    def _choose_past(self) -> None:
        """Half of the time the rival is the learner as it is now."""
        if self.rounds % _PAST_EVERY == 0:
            self._past.append({name: array.copy() for name, array in self.weights.items()})
            if len(self._past) > _MOST_PAST:
                del self._past[self._random.integers(_MOST_PAST // 2)]
        if self.rounds % 5:
            return
        recent = self._past[len(self._past) // 3 :]
        for league in self._leagues:
            league.past.weights = (
                self.weights if self._random.random() < 0.5 else recent[self._random.integers(len(recent))]
            )

    def _improve(
        self,
        name: str,
        gradients: Callable[[Experience, IntArray], Arrays],
        experiences: list[Experience],
        sizes: list[int],
        vigour: float,
        finer: int = 1,
    ) -> None:
        parts = [np.array_split(self._random.permutation(size), _PARTS * finer) for size in sizes]
        for rows in zip(*parts, strict=True):
            self._adams[name].step(self.weights, self._each(gradients, experiences, rows), _RATE[name] * vigour)

    def _policy_gradients(self, name: str, vigour: float, experience: Experience, rows: IntArray) -> Arrays:
        when, situations, kicks, allowed, choices, chances = Choices._make(
            part[rows] for part in experience.choices[name]
        )
        advantages = experience.advantages[when]
        advantages = (advantages - advantages.mean()) / (advantages.std() + np.float32(1e-6))
        if name == "ball":
            ball = BallScores(self.weights, situations, kicks)
            scores, heads = ball.scores, BALL_HEADS
        else:
            layers = through(self.weights, name, situations)
            scores, heads = layers[-1], GUARD_HEADS
        odds, curiosity = odds_of(scores, heads, allowed), _CURIOSITY[name] * vigour
        kernels.score_gradients(scores, odds, heads, choices, chances, advantages, _CLIP, curiosity)
        return (
            back_from_ball_scores(self.weights, ball, scores)
            if name == "ball"
            else back(self.weights, name, layers, scores)
        )

    def _critic_gradients(self, experience: Experience, rows: IntArray) -> Arrays:
        layers = through(self.weights, "critic", experience.views[rows])
        return back(self.weights, "critic", layers, (layers[-1] - experience.returns[rows, None]) / len(rows))
