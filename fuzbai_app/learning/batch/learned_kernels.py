"""The compiled loops that seat a learned agent at a batch's tables. Its networks run between `ask` and `answer`."""

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.tactics.learned import features
from fuzbai_app.core.tactics.learned.features import Float32Array, Mask
from fuzbai_app.engines.batch.compiler import as_object, kernel
from fuzbai_app.engines.batch.memory import prefetch_next
from fuzbai_app.engines.batch.records import Records
from fuzbai_app.engines.batch.seating import look, order

IntArray = NDArray[np.int64]


@kernel
def ask(
    states: Records, tactics: Records, senses: Records, questions: Records, cabinets: Records, team: int, rows: Floats
) -> None:
    """The first half of a learned tactic's `act`, on a tick at which it may choose."""
    cabinet = as_object(cabinets[0])
    for index in range(len(states)):
        prefetch_next(tactics, index)
        seated, question = as_object(tactics[index]), questions[index]
        ball = look(cabinet, as_object(states[index]), team, seated, as_object(senses[index]), rows)
        question.sees_ball = question.about_ball = question.about_guard = False
        if ball is not None:
            question.sees_ball = True
            question.x, question.y, question.vx, question.vy = ball.x, ball.y, ball.vx, ball.vy
            question.about_ball, question.about_guard = seated.asks_about_ball(), seated.asks_about_guard()
            known = BallTrajectory(cabinet.table, ball.x, ball.y, ball.vx, ball.vy)
            features.describe(seated, known, question.situation)
            if question.about_ball:
                features.describe_kicks(seated, known, question.kicks, question.allowed)


@kernel
def answer(
    states: Records, tactics: Records, senses: Records, questions: Records, cabinets: Records, team: int
) -> None:
    """The second half, once the networks have chosen."""
    cabinet = as_object(cabinets[0])
    for index in range(len(states)):
        seated, question = as_object(tactics[index]), questions[index]
        ball = BallTrajectory(cabinet.table, question.x, question.y, question.vx, question.vy)
        if question.about_ball:
            seated.handle(ball, question.ball_choice[0])
        if question.about_guard:
            seated.stand(ball, question.guard_choices)
        order(as_object(states[index]), team, seated, as_object(senses[index]), ball if question.sees_ball else None)


@kernel
def sample(
    odds: Float32Array, heads: IntArray, uniform: Float32Array, choices: IntArray, probabilities: Float32Array
) -> None:
    """For each row and head, a choice in proportion to the odds, and its probability."""
    for row in range(len(odds)):
        for head in range(len(heads) - 1):
            total = np.float32(0.0)
            for column in range(heads[head], heads[head + 1]):
                total += odds[row, column]
            left, chosen = uniform[row, head] * total, heads[head]
            for column in range(heads[head], heads[head + 1]):
                if odds[row, column] > 0.0 and left >= 0.0:
                    left, chosen = left - odds[row, column], column
            choices[row, head], probabilities[row, head] = chosen - heads[head], odds[row, chosen] / total


@kernel
def shift_scores(scores: Float32Array, heads: IntArray, allowed: Mask) -> None:
    """Make each head's best score 0, so that none overflows, and give what isn't allowed no chance."""
    for row in range(len(scores)):
        for head in range(len(heads) - 1):
            best = np.float32(-1e30)
            for column in range(heads[head], heads[head + 1]):
                best = max(best, scores[row, column] if allowed[row, column] else best)
            for column in range(heads[head], heads[head + 1]):
                gap = max(np.float32(-30.0), scores[row, column] - best)
                scores[row, column] = gap if allowed[row, column] else np.float32(-200.0)
