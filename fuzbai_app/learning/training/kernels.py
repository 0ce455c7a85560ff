"""Training's compiled loops."""

import numpy as np

from fuzbai_app.core.tactics.learned.features import Float32Array
from fuzbai_app.engines.batch.compiling import as_object, compiler
from fuzbai_app.engines.batch.records import Records
from fuzbai_app.learning.batch.learned_kernels import LEARNED, IntArray
from fuzbai_app.learning.training import critic

compiled = compiler(*LEARNED, critic)


@compiled
def describe_truth(twins: Records, referees: Records, cabinets: Records, numbers: Float32Array) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(twins)):
        critic.describe_truth(cabinet, as_object(twins[index]), as_object(referees[index]), numbers[index])


@compiled
def score_gradients(
    scores: Float32Array,
    odds: Float32Array,
    heads: IntArray,
    choices: IntArray,
    chances: Float32Array,
    advantages: Float32Array,
    clip: float,
    curiosity: float,
) -> None:
    """Replace lowered scores by the gradient of the clipped loss, less `curiosity` times the entropy.

    Each head is clipped on its own.
    """
    share = np.float32(1 / len(scores))
    for row in range(len(scores)):
        for head in range(len(heads) - 1):
            total = weighted = np.float32(0.0)
            for column in range(heads[head], heads[head + 1]):
                total += odds[row, column]
                weighted += odds[row, column] * scores[row, column]
            mean_score, chosen = weighted / total, heads[head] + choices[row, head]
            ratio, advantage = odds[row, chosen] / total / chances[row, head], advantages[row]
            clipped = ratio > 1 + clip if advantage > 0 else not 1 - clip < ratio < 3
            pull = np.float32(0.0 if clipped else ratio * advantage * share)
            spread, each = np.float32(curiosity * share), np.float32(1.0) / total
            for column in range(heads[head], heads[head + 1]):
                scores[row, column] = odds[row, column] * each * (pull + spread * (scores[row, column] - mean_score))
            scores[row, chosen] -= pull
