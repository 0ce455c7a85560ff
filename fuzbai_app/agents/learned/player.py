"""A learned agent in a seat. It needs NumPy alone."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from fuzbai_app.agents.learned import features, handling
from fuzbai_app.agents.learned.features import Singles
from fuzbai_app.agents.learned.networks import GUARD_HEADS, BallScores, through
from fuzbai_app.agents.learned.tactic import LearnedTactic
from fuzbai_app.agents.learned.weights_file import Learned
from fuzbai_app.agents.path import Path
from fuzbai_app.agents.player import Player
from fuzbai_app.agents.skilled import commands_of
from fuzbai_app.table.commands import Command
from fuzbai_app.table.frames import Observation
from fuzbai_app.table.table import FUZBAI, Table


class LearnedPlayer(Player):
    """It draws each choice by its score, as it did in training, which also makes it hard to read."""

    def __init__(self, learned: Learned) -> None:
        self._weights, self._limits = learned.weights, learned.params.drives
        self._situation = np.zeros((1, features.SITUATION), np.float32)
        self._kicks = np.zeros((len(handling.OFFSETS), features.KICK), np.float32)
        self._allowed = np.zeros(handling.CHOICES, np.uint8)
        self.begin(0)

    def begin(self, seed: int, table: Table = FUZBAI) -> None:
        self._table, self.tactic = table, LearnedTactic(table, self._limits)
        self._random = np.random.default_rng(seed)

    def act(self, seen: Observation) -> Sequence[Command]:
        ball = self.tactic.look(self._table, *seen.rows.tolist())
        if ball is not None:
            self._choose(ball)
        return commands_of(self.tactic, ball)

    def _choose(self, ball: Path) -> None:
        tactic = self.tactic
        about_ball, about_guard = tactic.asks_about_ball(), tactic.asks_about_guard()
        if about_ball or about_guard:
            features.describe(tactic, ball, self._situation[0])
        if about_ball:
            features.describe_kicks(tactic, ball, self._kicks, self._allowed)
            scores = self._with_chance(BallScores(self._weights, self._situation, self._kicks).scores[0])
            tactic.handle(ball, int(np.where(self._allowed, scores, -np.inf).argmax()))
        if about_guard:
            scores = self._with_chance(through(self._weights, "guard", self._situation)[-1][0])
            tactic.stand(ball, [int(scores[start:end].argmax()) for start, end in pairwise(GUARD_HEADS.tolist())])

    def _with_chance(self, scores: Singles) -> np.ndarray:
        """The highest of these is a draw from the scores' softmax."""
        return scores + self._random.gumbel(size=len(scores))
