"""Training's compiled loops."""

import math

import numpy as np

from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.tactics.learned.features import Float32Array, put, squashed
from fuzbai_app.engines.batch.compiler import as_object, kernel
from fuzbai_app.engines.batch.match import BatchMatch
from fuzbai_app.engines.batch.records import Records
from fuzbai_app.engines.batch.state import Cabinet, TableState
from fuzbai_app.learning.batch.learned_kernels import IntArray

TRUTH = 48
RIVAL_KINDS = 4  # the last of those numbers say which kind of rival it is


def _describe_truth(cabinet: Cabinet, state: TableState, match: BatchMatch, numbers: Float32Array) -> None:
    """What the critic is shown besides the agent's own view. It is mirrored as that view is."""
    table, ball = cabinet.table, state.ball
    for at in range(TRUTH - RIVAL_KINDS):
        numbers[at] = 0.0
    if match.waiting:
        numbers[0] = 2.0
        return
    side, nearest = 1.0 if ball.y <= table.middle else -1.0, table.nearest_rod(ball.x)
    drive, flying = state.drives[nearest.index], min(1.0, abs(ball.vx))
    slope = ball.vy / ball.vx if abs(ball.vx) > 0.05 else 0.0
    numbers[1 + nearest.index] = 2.0
    at = put(
        numbers,
        9,
        (4 * ball.x / table.length - 2, abs(ball.y - table.middle) / 0.1 - 1, (ball.z - table.ball_radius) / 0.02),
    )
    at = put(numbers, at, (ball.vx / 2, squashed(ball.vx / 0.15), squashed(ball.vy * side / 0.2)))
    at = put(numbers, at, ((ball.x - nearest.x) / 0.035, nearest.beside(drive.slide.place, ball.y) * side / 0.02))
    at = put(numbers, at, (math.sin(drive.turn.place), math.cos(drive.turn.place), drive.turn.speed / 30))
    at = put(numbers, at, (match.rally.rest.still, match.rally.possession.held / 4))
    # How the ball's line passes each rod ahead of it, and the goal's mouth.
    way = (table.length if ball.vx > 0 else 0.0) - ball.x
    narrowest = mouth = table.goal_width / 2 - table.ball_radius - abs(ball.y + slope * way - table.middle)
    for index in range(ROD_COUNT):
        drive = state.drives[index]
        way = drive.rod.x - ball.x
        if way * ball.vx > 0 and flying > 0.05:
            place = drive.slide.place + drive.slide.speed * min(0.1, way / ball.vx)
            gap = abs(drive.rod.beside(place, ball.y + slope * way)) - drive.rod.side_reach
            down = math.cos(drive.turn.place) > 0.55
            narrowest = min(narrowest, gap) if down else narrowest
            put(numbers, at + 2 * index, (flying * squashed(gap / 0.008), flying if down else 0.0))
    danger = squashed(ball.vx)
    at = put(numbers, at + 2 * ROD_COUNT, (flying * squashed(mouth / 0.02), flying * squashed(narrowest / 0.008)))
    put(numbers, at, (danger * (2 + squashed(narrowest / 0.004)) / 2, state.settings.lag / 2 - 2))


@kernel
def describe_truth(states: Records, matches: Records, cabinets: Records, numbers: Float32Array) -> None:
    cabinet = as_object(cabinets[0])
    for index in range(len(states)):
        _describe_truth(cabinet, as_object(states[index]), as_object(matches[index]), numbers[index])


@kernel
def surrogate_gradients(
    scores: Float32Array,
    odds: Float32Array,
    heads: IntArray,
    choices: IntArray,
    old_probabilities: Float32Array,
    advantages: Float32Array,
    clip: float,
    dual_clip: float,
    entropy_coefficient: float,
) -> None:
    """Replaces shifted scores by the gradient of PPO's loss (Schulman and others, 2017, equations 7 and 9).

    The loss is the clipped surrogate objective and an entropy bonus, negated. Each head is clipped on its own.
    """
    share = np.float32(1 / len(scores))
    for row in range(len(scores)):
        for head in range(len(heads) - 1):
            total = weighted = np.float32(0.0)
            for column in range(heads[head], heads[head + 1]):
                total += odds[row, column]
                weighted += odds[row, column] * scores[row, column]
            mean_score, chosen = weighted / total, heads[head] + choices[row, head]
            ratio, advantage = odds[row, chosen] / total / old_probabilities[row, head], advantages[row]
            clipped = ratio > 1 + clip if advantage > 0 else not 1 - clip < ratio < dual_clip
            pull = np.float32(0.0 if clipped else ratio * advantage * share)
            spread, each = np.float32(entropy_coefficient * share), np.float32(1.0) / total
            for column in range(heads[head], heads[head + 1]):
                scores[row, column] = odds[row, column] * each * (pull + spread * (scores[row, column] - mean_score))
            scores[row, chosen] -= pull
