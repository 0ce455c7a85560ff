"""The networks that choose, in NumPy alone. Each keeps its layers' outputs, for training's backward pass."""

from collections.abc import Mapping
from itertools import accumulate, pairwise

import numpy as np

from fuzbai_app.core.tactics.learned import guarding, handling
from fuzbai_app.core.tactics.learned.features import KICK, SITUATION, Float32Array

Weights = Mapping[str, Float32Array]

KICK_UNITS = 24
# Where each of the guard network's choices begins among its scores, and where the last ends.
GUARD_HEADS = np.array([0, *accumulate(guarding.HEADS * 4)])
BALL_HEADS = np.array([0, handling.CHOICES])
LAYERS = {
    "guard": (SITUATION, 128, 96, int(GUARD_HEADS[-1])),
    "ball": (SITUATION, 128, 96, handling.CHOICES + KICK_UNITS),
    "kick": (KICK, KICK_UNITS, handling.USES),
}


def shapes(layers: Mapping[str, tuple[int, ...]]) -> dict[str, tuple[int, ...]]:
    """The name and shape of each array of these networks."""
    arrays: dict[str, tuple[int, ...]] = {}
    for name, sizes in layers.items():
        for layer, (inputs, outputs) in enumerate(pairwise(sizes)):
            arrays[f"{name}.{layer}.weights"], arrays[f"{name}.{layer}.bias"] = (inputs, outputs), (outputs,)
    return arrays


def _rectify(rows: Float32Array) -> None:
    np.maximum(rows, np.zeros(rows.shape[1], rows.dtype), out=rows)  # several times as quick as with a plain 0


def forward(weights: Weights, name: str, rows: Float32Array) -> list[Float32Array]:
    """The input and what each layer gives. All but the last are rectified."""
    outputs = [rows]
    while (matrix := weights.get(f"{name}.{len(outputs) - 1}.weights")) is not None:
        if len(outputs) > 1:
            _rectify(rows)
        rows = rows @ matrix
        rows += weights[f"{name}.{len(outputs) - 1}.bias"]
        outputs.append(rows)
    return outputs


class BallScores:
    """A score for each choice with the ball.

    One small network judges the kick at every offset, steered by what the large one makes of the whole game.
    """

    def __init__(self, weights: Weights, situations: Float32Array, kicks: Float32Array) -> None:
        count = len(situations)
        self.layers = forward(weights, "ball", situations)
        self.scores = self.layers[-1][:, : handling.CHOICES].copy()
        steering = self.layers[-1][:, None, handling.CHOICES :] + weights["kick.0.bias"]
        self.kicks = kicks.reshape(-1, KICK)
        self.units = self.kicks @ weights["kick.0.weights"]
        each = self.units.reshape(count, len(handling.OFFSETS), KICK_UNITS)
        each += steering
        _rectify(self.units.reshape(count, -1))
        uses = (self.units @ weights["kick.1.weights"]).reshape(count, handling.FIRST_MOVE)
        self.scores[:, : handling.FIRST_MOVE] += uses + np.tile(weights["kick.1.bias"], len(handling.OFFSETS))
