"""What the networks are shown: the game as the agent believes it to be, in numbers near 1.

Each divisor is the usual size of what it divides, in the same unit.
A change to what any of these means makes old weights wrong, and so needs a new version of the weights file.
"""

import math

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.core.skills.aiming import FLAT, KEPT_SIDEWAYS, SHOT_SPEED, WIDEST_OFFSET, corner_gain, slope_for
from fuzbai_app.core.skills.control import HARD_NUDGE, SOFT_NUDGE, can_nudge
from fuzbai_app.core.skills.kicking import PASS_POWER, Meeting, meeting
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.skills.trapping import can_stop
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.core.table.rod import RIVAL_INDICES, Rod
from fuzbai_app.core.tactics.learned import handling
from fuzbai_app.core.tactics.learned.guarding import likely_shot
from fuzbai_app.core.tactics.learned.handling import OFFSETS, USES
from fuzbai_app.core.tactics.learned.tactic import LearnedTactic, inward

Float32Array = NDArray[np.float32]
Mask = NDArray[np.uint8]  # Numba has no booleans in a record's array
SITUATION = 96  # numbers about the whole game
KICK = 16  # numbers about the kick at each offset
_HOLDER = 80  # where the numbers about the rod with the ball begin

_STOP_FORWARD, _STOP_BACKWARD = 0.25, 0.2  # s before a ball rolls out of reach, from which it may be stopped
_BANK = 0.6  # of its slope, which a shot keeps off a wall
_WIDE = 0.045  # m; a gap wider than this is simply open


def put(numbers: Float32Array, at: int, values: tuple[float, ...]) -> int:
    for value in values:
        numbers[at] = 4.0 if value > 4.0 else value if value > -4.0 else -4.0
        at += 1
    return at


def squashed(value: float) -> float:
    """Like the value near 0, and never beyond ±2."""
    return 2 * value / (2 + abs(value))


def describe(tactic: LearnedTactic, ball: BallTrajectory, numbers: Float32Array) -> None:
    table, estimator, rivals, side = ball.table, tactic.estimator, tactic.rivals, inward(ball)
    nearest, lag = table.nearest_rod(ball.x), estimator.lag * TICK
    ahead, vy, off_middle = ball.x - nearest.x, ball.vy * side, abs(ball.y - table.middle)
    for at in range(SITUATION):
        numbers[at] = 0.0
    numbers[nearest.index] = 2.0
    at = put(
        numbers, 8, (4 * ball.x / table.length - 2, 4 * off_middle / table.middle - 2, min(off_middle / 0.05, 3.0))
    )
    at = put(numbers, at, (ahead / 0.035, ball.vx / 2, vy, squashed(ball.vx / 0.1), squashed(vy / 0.1)))
    at = put(numbers, at, (estimator.unseen / 5, estimator.lag / 2 - 2, tactic.kept / 300))
    # A rival's foot beside the ball tells where its kick would go.
    aim = 0.0
    if nearest.team:
        offset = nearest.beside(rivals.position(nearest, lag), ball.y)
        aim = slope_for(offset, corner_gain(-ahead)) if abs(offset) < WIDEST_OFFSET else 0.0
    at = put(numbers, at, (4 * aim * side,))
    for k in range(4):
        drive = estimator.drives[k]
        rod, place, angle = drive.rod, drive.slide.place, drive.turn.place
        line = rod.beside(place, likely_shot(rod, ball, 0.0)) * side
        threat = rod.beside(place, ball.y + aim * max(0.0, ball.x - rod.x)) * side
        speed = drive.slide.speed * rod.travel * side
        at = put(numbers, at, (line / 0.03, squashed(threat / 0.025), (place - 0.5) * 3 * side, speed / 0.25))
        at = put(numbers, at, (math.sin(angle), math.cos(angle), tactic.guards[k].shift * side / 0.04))
    for index in RIVAL_INDICES:
        rod = table.rods[index]
        place, angle = rivals.position(rod, lag), rivals.angle(rod)
        angle = 0.0 if math.isnan(angle) else angle
        beside = rod.beside(place, ball.y) * side
        share = min(1.0, (table.length - rod.x) / max(0.05, table.length - ball.x))
        to_goal = rod.beside(place, table.middle + (ball.y - table.middle) * share) * side
        at = put(numbers, at, (beside / 0.05, squashed(beside / 0.01), squashed(to_goal / 0.025)))
        at = put(numbers, at, ((place - 0.5) * 3 * side, rivals.velocity(rod) * side / 0.25))
        at = put(numbers, at, (math.sin(angle), math.cos(angle), 1.0 if rivals.is_up(rod) else 0.0))
    if tactic.holder >= 0:
        _describe_holder(tactic, ball, numbers)


def _describe_holder(tactic: LearnedTactic, ball: BallTrajectory, numbers: Float32Array) -> None:
    drive, side = tactic.estimator.drives[tactic.holder], inward(ball)
    met, rod = meeting(drive, ball, 1.0), drive.rod
    lagging = (ball.vy - drive.slide.speed * rod.travel) * side
    numbers[_HOLDER + tactic.holder] = 2.0
    at = put(numbers, _HOLDER + 4, (met.ahead / 0.025, squashed((met.ahead + 0.003) / 0.005), met.seconds / 0.02 - 2))
    at = put(numbers, at, (met.offset * side / 0.015, squashed(lagging / 0.08), 1.0 if met.possible else -1.0))
    at = put(numbers, at, (drive.turn.place - 1.5, drive.turn.speed / 25, (ball.x - rod.x + 0.15 * ball.vx) / 0.03))
    put(numbers, at, (tactic.handlers[tactic.holder].offset * side / 0.015, abs(ball.vx) / 0.2, abs(ball.vy) / 0.2))


def _crossing(ball: BallTrajectory, y: float, slope: float, way: float) -> float:
    """The y of a shot after that far along the table, off one wall at most."""
    table = ball.table
    straight, edge = y + slope * way, table.ball_radius
    if straight < edge:
        return edge + (edge - straight) * _BANK
    far = table.width - edge
    return far - (straight - far) * _BANK if straight > far else straight


def _gap(tactic: LearnedTactic, ball: BallTrajectory, met: Meeting, x: float, slope: float, rod: Rod) -> float:
    """By how much a shot from x would miss this rival rod's nearest figure."""
    way = rod.x - x
    if way <= 0.0:
        return _WIDE
    position = tactic.rivals.position(rod, tactic.estimator.lag * TICK + met.seconds + way / SHOT_SPEED)
    return min(_WIDE, abs(rod.beside(position, _crossing(ball, met.y, slope, way))) - rod.side_reach)


def describe_kicks(tactic: LearnedTactic, ball: BallTrajectory, kicks: Float32Array, allowed: Mask) -> None:
    """For the rod that has the ball: a row of `kicks` for each offset, and which choices are open."""
    table, drive, side = ball.table, tactic.estimator.drives[tactic.holder], inward(ball)
    shot, soft, rod = meeting(drive, ball, 1.0), meeting(drive, ball, PASS_POWER), drive.rod
    x, receiver = rod.x + min(rod.reach, max(-0.04, shot.ahead)), tactic.estimator.drives[min(3, tactic.holder + 1)]
    next_rival = table.rods[RIVAL_INDICES[max(0, tactic.holder - 1)]]
    for number in range(len(OFFSETS)):
        offset, row = OFFSETS[number] * side, kicks[number]
        slope = slope_for(offset, corner_gain(shot.ahead)) + KEPT_SIDEWAYS * ball.vy / SHOT_SPEED
        first = _gap(tactic, ball, shot, x, slope, next_rival)
        midfield = _gap(tactic, ball, shot, x, slope, table.rods[4])
        defence = _gap(tactic, ball, shot, x, slope, table.rods[6])
        keeper = _gap(tactic, ball, shot, x, slope, table.rods[7])
        end = _crossing(ball, shot.y, slope, table.length - x)
        mouth = table.goal_width / 2 - table.ball_radius - abs(end - table.middle)
        narrowest = min(first, midfield, defence, keeper, mouth)
        banks = 1.0 if end != shot.y + slope * (table.length - x) else 0.0
        landing = _crossing(ball, shot.y, slope, receiver.rod.x + 0.03 - x)
        unmet = abs(receiver.rod.beside(receiver.slide.place, landing)) if tactic.holder < 3 else 0.0
        beyond = abs(rod.beside(rod.position_for(shot.y - offset, shot.position), shot.y - offset))
        away = abs(shot.offset - offset)
        at = put(row, 0, (squashed(first / 0.008), squashed(midfield / 0.015), squashed(defence / 0.008)))
        at = put(row, at, (squashed(keeper / 0.012), squashed(mouth / 0.025), squashed(narrowest / 0.008)))
        at = put(row, at, (1.0 if narrowest > 0.0 else 0.0, banks, squashed(3 * slope * side)))
        at = put(row, at, (OFFSETS[number] / 0.012, abs(offset) / 0.007 - 1.7, 1.0 if abs(offset) < FLAT else 0.0))
        at = put(row, at, (squashed(away / 0.004), squashed(unmet / 0.02), squashed(beyond / 0.003)))
        put(row, at, ((end - table.middle) * side / 0.15,))
        allowed[number * USES + handling.LINE_UP] = True
        allowed[number * USES + handling.SHOOT] = shot.possible and away < shot.leeway + 0.001
        allowed[number * USES + handling.PASS] = soft.possible and abs(soft.offset - offset) < soft.leeway + 0.001
    allowed[handling.DIG_OUT] = abs(ball.vx) < 0.2 and (not shot.possible or shot.ahead < -0.03)
    allowed[handling.STOP] = can_stop(drive, ball, _STOP_FORWARD, _STOP_BACKWARD)
    for choice, nudge in ((handling.NUDGE_IN, SOFT_NUDGE), (handling.PUSH_IN, HARD_NUDGE)):
        allowed[choice], allowed[choice + 1] = can_nudge(drive, ball, side, nudge), can_nudge(drive, ball, -side, nudge)
