"""A learned agent in many seats at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.config.params import Drives
from fuzbai_app.core.table.teams import Team
from fuzbai_app.core.tactics.learned import features, handling
from fuzbai_app.core.tactics.learned.features import Float32Array, Mask
from fuzbai_app.core.tactics.learned.tactic import BALL_PERIOD, LearnedTactic
from fuzbai_app.core.tactics.tactic import Tactic
from fuzbai_app.core.tactics.weakness import Weakness
from fuzbai_app.engines.batch.records import Records
from fuzbai_app.learning.batch import learned_kernels as kernels
from fuzbai_app.learning.batch.games import BatchGames, BatchSeats
from fuzbai_app.learning.batch.learned_kernels import IntArray
from fuzbai_app.play.seats.learned.networks import BALL_HEADS, GUARD_HEADS, BallScores, Weights, forward

_QUESTION = np.dtype(
    [
        *((name, float) for name in ("x", "y", "vx", "vy")),
        *((name, bool) for name in ("sees_ball", "about_ball", "about_guard")),
        ("situation", np.float32, features.SITUATION),
        ("kicks", np.float32, (len(handling.OFFSETS), features.KICK)),
        ("allowed", np.uint8, handling.CHOICES),
        ("ball_choice", np.int64, (1,)),
        ("guard_choices", np.int64, len(GUARD_HEADS) - 1),
    ],
    align=True,
)


class Actions(NamedTuple):
    """What one policy was shown at some of the tables, what it chose, and how likely that was."""

    tables: IntArray
    situations: Float32Array
    kicks: Float32Array  # empty for the guard network
    allowed: Mask
    choices: IntArray
    probabilities: Float32Array


def odds_of(scores: Float32Array, heads: IntArray, allowed: Mask) -> Float32Array:
    """The softmax's numerators. The scores are shifted in place."""
    kernels.shift_scores(scores, heads, allowed)
    return np.exp(scores)


class LearnedSeats(BatchSeats):
    def __init__(
        self,
        games: BatchGames,
        team: Team,
        weights: Weights,
        limits: Drives,
        seed: int,
        tables: slice = slice(None),
        weakness: Weakness | None = None,
        describes_all: bool = False,
    ) -> None:
        """With `describes_all`, a table's situation is filled in even where there is nothing to choose."""
        super().__init__(games, team, lambda _: LearnedTactic(games.sim.table, limits), tables, weakness)
        self._describes_all = describes_all
        self.weights, self._random, self._ticks = weights, np.random.default_rng(seed), 0
        self.questions = np.zeros(len(self.states), _QUESTION)
        self.chosen: dict[str, Actions] = {}  # at the last tick with a choice, by the network's name

    def _packed(self, make: Callable[[int], Tactic], count: int) -> Records:
        return np.repeat(super()._packed(make, 1), count)  # all begin alike

    def act(self) -> None:
        self._ticks += 1
        if self._ticks % BALL_PERIOD:
            super().act()  # nothing is chosen on this tick
            return
        questions, self.chosen = self.questions, {}
        kernels.ask(
            self.states, self.tactics, self.senses, questions, self.cabinets, self.team, self.rows, self._describes_all
        )
        if len(asking := np.flatnonzero(questions["about_ball"])):
            situations, kicks, allowed = (questions[name][asking] for name in ("situation", "kicks", "allowed"))
            scores = BallScores(self.weights, situations, kicks).scores
            drawn = self.chosen["ball"] = Actions(
                asking, situations, kicks, allowed, *self._draw(scores, BALL_HEADS, allowed)
            )
            questions["ball_choice"][asking] = drawn.choices
        if len(asking := np.flatnonzero(questions["about_guard"])):
            situations = questions["situation"][asking]
            scores = forward(self.weights, "guard", situations)[-1]
            kicks, allowed = np.empty((len(asking), 0), np.float32), np.ones(scores.shape, np.uint8)
            drawn = self.chosen["guard"] = Actions(
                asking, situations, kicks, allowed, *self._draw(scores, GUARD_HEADS, allowed)
            )
            questions["guard_choices"][asking] = drawn.choices
        kernels.answer(self.states, self.tactics, self.senses, questions, self.cabinets, self.team)

    def _draw(self, scores: Float32Array, heads: IntArray, allowed: Mask) -> tuple[IntArray, Float32Array]:
        shape = len(scores), len(heads) - 1
        choices, probabilities = np.empty(shape, np.int64), np.empty(shape, np.float32)
        kernels.sample(
            odds_of(scores, heads, allowed), heads, self._random.random(shape, np.float32), choices, probabilities
        )
        return choices, probabilities
