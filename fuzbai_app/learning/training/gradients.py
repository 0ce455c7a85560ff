"""The networks' backward pass, and Adam's step."""

from collections.abc import Iterable

import numpy as np

from fuzbai_app.core.tactics.learned import handling
from fuzbai_app.core.tactics.learned.features import SITUATION, Float32Array
from fuzbai_app.learning.training.config import TrainingConfig
from fuzbai_app.learning.training.kernels import TRUTH
from fuzbai_app.play.seats.learned.networks import KICK_UNITS, LAYERS, BallScores, Weights, shapes

Arrays = dict[str, Float32Array]
CRITIC_LAYERS = {"critic": (SITUATION + TRUTH, 96, 48, 1)}
_BETA1, _BETA2 = 0.9, 0.999  # Adam's decay rates
_TINY = 1e-20  # keeps a dead unit's numbers from going denormal, which is slow


def first_weights(random: np.random.Generator) -> Arrays:
    """At random, with last layers so small that every choice is about as likely as the next."""
    weights = {}
    for name, sizes in (LAYERS | CRITIC_LAYERS).items():
        for key, shape in shapes({name: sizes}).items():
            scale = 0.02 if key.startswith(f"{name}.{len(sizes) - 2}.") else 1.0
            spread = scale * np.sqrt(2 / shape[0]) if len(shape) == 2 else 0.0
            weights[key] = random.normal(0.0, spread, shape).astype(np.float32)
    return weights


def _column_sums(rows: Float32Array) -> Float32Array:
    return np.ones(len(rows), np.float32) @ rows  # several times as quick as `sum`


def backward(weights: Weights, name: str, layers: list[Float32Array], change: Float32Array) -> Arrays:
    """The gradients of a network's arrays, from that of its output."""
    gradients = {}
    for layer in reversed(range(len(layers) - 1)):
        gradients[f"{name}.{layer}.weights"] = layers[layer].T @ change
        gradients[f"{name}.{layer}.bias"] = _column_sums(change)
        if layer:
            change = change @ weights[f"{name}.{layer}.weights"].T
            change *= layers[layer] > 0
    return gradients


def backward_from_ball_scores(weights: Weights, ball: BallScores, change: Float32Array) -> Arrays:
    uses = change[:, : handling.FIRST_MOVE].reshape(-1, handling.USES)
    units = uses @ weights["kick.1.weights"].T
    units *= ball.units > 0
    steering = np.einsum("nok->nk", units.reshape(len(change), -1, KICK_UNITS))
    return backward(weights, "ball", ball.layers, np.hstack([change, steering])) | {
        "kick.1.weights": ball.units.T @ uses,
        "kick.1.bias": _column_sums(uses),
        "kick.0.weights": ball.kicks.T @ units,
        "kick.0.bias": _column_sums(steering),
    }


class Adam:
    """For one network's arrays. By Kingma and Ba (2015), with a limit on the gradient's norm."""

    def __init__(self, config: TrainingConfig) -> None:
        self._config = config
        self._means: Arrays = {}
        self._squares: Arrays = {}
        self._steps = 0

    def step(self, weights: Arrays, shares: Iterable[Arrays], rate: float) -> None:
        """Each share is the gradients from one block of the minibatch."""
        first, *others = shares
        gradients = {
            name: sum((share[name] for share in others), one) / (1 + len(others)) for name, one in first.items()
        }
        norm = np.sqrt(sum(float(np.vdot(gradient, gradient)) for gradient in gradients.values()))
        self._steps += 1
        rate *= min(1.0, self._steps / self._config.warm_up_steps)
        rate *= (1 - _BETA2**self._steps) ** 0.5 / (1 - _BETA1**self._steps)
        for name, gradient in gradients.items():
            gradient *= np.float32(min(1.0, self._config.max_gradient_norm / (norm + 1e-12)))
            mean = self._means.setdefault(name, np.zeros_like(gradient))
            square = self._squares.setdefault(name, np.full_like(gradient, 1e-16))
            mean += (1 - _BETA1) * (gradient - mean) + _TINY
            square += (1 - _BETA2) * (gradient * gradient - square) + _TINY
            weights[name] -= rate * mean / (np.sqrt(square) + 1e-7)
