"""A learned agent in a seat. It needs NumPy alone."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.tactics.learned import features, handling
from fuzbai_app.core.tactics.learned.features import Float32Array
from fuzbai_app.core.tactics.learned.tactic import LearnedTactic
from fuzbai_app.core.tactics.weakness import Weakness
from fuzbai_app.play.seats.learned.networks import GUARD_HEADS, LAYERS, BallScores, forward
from fuzbai_app.play.seats.learned.weights_file import Learned
from fuzbai_app.play.seats.skilled import SkilledPlayer

_NEVER = -1000.0


class LearnedPlayer(SkilledPlayer):
    """It draws each choice by its score, as it did in training, which also makes it hard to read."""

    tactic: LearnedTactic

    def __init__(self, learned: Learned, weakness: Weakness | None = None) -> None:
        self.learned, self._weights = learned, learned.weights
        self._situation = np.zeros((1, features.SITUATION), np.float32)
        self._kicks = np.zeros((len(handling.OFFSETS), features.KICK), np.float32)
        self._allowed = np.zeros(handling.CHOICES, np.uint8)
        super().__init__(lambda table, _: LearnedTactic(table, learned.params.drives), weakness)

    def begin(self, seed: int, table: Table = FUZBAI) -> None:
        super().begin(seed, table)
        self._random = np.random.default_rng(seed)

    def choose(self, ball: BallTrajectory) -> None:
        tactic = self.tactic
        about_ball, about_guard = tactic.asks_about_ball(), tactic.asks_about_guard()
        if about_ball or about_guard:
            features.describe(tactic, ball, self._situation[0])
        if about_ball:
            features.describe_kicks(tactic, ball, self._kicks, self._allowed)
            scores = self._with_chance(BallScores(self._weights, self._situation, self._kicks).scores[0])
            tactic.handle(ball, int(np.where(self._allowed, scores, -np.inf).argmax()))
        if about_guard:
            scores = self._with_chance(forward(self._weights, "guard", self._situation)[-1][0])
            tactic.stand(ball, [int(scores[start:end].argmax()) for start, end in pairwise(GUARD_HEADS.tolist())])

    def _with_chance(self, scores: Float32Array) -> np.ndarray:
        """The highest of these is a draw from the scores' softmax."""
        return scores + self._random.gumbel(size=len(scores))


def without(learned: Learned, pushes: bool, passes: bool) -> Learned:
    """The same networks, with such low scores for these skills that they are never chosen."""
    name = f"ball.{len(LAYERS['ball']) - 2}.bias"
    bias = learned.weights[name].copy()
    if pushes:
        bias[handling.NUDGE_IN : handling.CHOICES] = _NEVER
    if passes:
        bias[handling.PASS : handling.FIRST_MOVE : handling.USES] = _NEVER
    return replace(learned, weights=learned.weights | {name: bias})
