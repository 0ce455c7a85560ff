"""What the critic is shown besides the agent's own view: the truth. It is compiled, and never plays."""

import math

from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.tactics.learned.features import Float32Array, put, squashed
from fuzbai_app.engines.batch.state import Cabinet, TableState
from fuzbai_app.learning.batch.referee import BatchReferee

TRUTH = 48
RIVAL_KINDS = 4  # the last of those numbers say which kind of rival it is


def describe_truth(cabinet: Cabinet, twin: TableState, referee: BatchReferee, numbers: Float32Array) -> None:
    """For red, with the ball on one half only, as the agent has it."""
    table, ball = cabinet.table, twin.ball
    for at in range(TRUTH - RIVAL_KINDS):
        numbers[at] = 0.0
    if math.isnan(ball.x):
        numbers[0] = 2.0
        return
    side, nearest = 1.0 if ball.y <= table.middle else -1.0, table.nearest_rod(ball.x)
    drive, flying = twin.drives[nearest.index], min(1.0, abs(ball.vx))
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
    at = put(numbers, at, (referee.still, referee.held / 4))
    # How the ball's line passes each rod ahead of it, and the goal's mouth.
    way = (table.length if ball.vx > 0 else 0.0) - ball.x
    narrowest = mouth = table.goal_width / 2 - table.ball_radius - abs(ball.y + slope * way - table.middle)
    for index in range(ROD_COUNT):
        drive = twin.drives[index]
        way = drive.rod.x - ball.x
        if way * ball.vx > 0 and flying > 0.05:
            place = drive.slide.place + drive.slide.speed * min(0.1, way / ball.vx)
            gap = abs(drive.rod.beside(place, ball.y + slope * way)) - drive.rod.side_reach
            down = math.cos(drive.turn.place) > 0.55
            narrowest = min(narrowest, gap) if down else narrowest
            put(numbers, at + 2 * index, (flying * squashed(gap / 0.008), flying if down else 0.0))
    danger = squashed(ball.vx)
    at = put(numbers, at + 2 * ROD_COUNT, (flying * squashed(mouth / 0.02), flying * squashed(narrowest / 0.008)))
    put(numbers, at, (danger * (2 + squashed(narrowest / 0.004)) / 2, twin.settings.lag / 2 - 2))
