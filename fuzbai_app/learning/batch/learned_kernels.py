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
_BELOW_ONE = np.float32(1 - 1e-6)  # so that rounding never makes a draw as large as the total


@kernel
def ask(
    states: Records,
    tactics: Records,
    senses: Records,
    questions: Records,
    cabinets: Records,
    team: int,
    rows: Floats,
    describes_all: bool,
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
            if describes_all or question.about_ball or question.about_guard:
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
            own, total = odds[row, heads[head] : heads[head + 1]], np.float32(0.0)
            for column in range(len(own)):
                total += own[column]
            # The choice is the number of running sums that the draw exceeds. Counting them needs no branch.
            drawn, running, chosen = uniform[row, head] * total * _BELOW_ONE, np.float32(0.0), 0
            for column in range(len(own)):
                running += own[column]
                chosen += running <= drawn
            chosen = min(chosen, len(own) - 1)
            choices[row, head], probabilities[row, head] = chosen, own[chosen] / total


@kernel
def shift_scores(scores: Float32Array, heads: IntArray, allowed: Mask) -> None:
    """Make each head's best score 0, so that none overflows, and give what isn't allowed no chance."""
    for row in range(len(scores)):
        for head in range(len(heads) - 1):
            own, is_allowed = scores[row, heads[head] : heads[head + 1]], allowed[row, heads[head] : heads[head + 1]]
            best = lowest = np.float32(-1e30)
            for column in range(len(own)):
                score = own[column]
                best = max(best, score if is_allowed[column] else lowest)
            for column in range(len(own)):
                gap = max(np.float32(-30.0), own[column] - best)
                own[column] = gap if is_allowed[column] else np.float32(-200.0)
