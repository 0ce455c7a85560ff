"""How a run of the twin starts, and how a drive follows recorded orders, in either engine."""

import math

from fuzbai_app.core.physics.ball import Ball
from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.table.frames import TICK, Floats
from fuzbai_app.core.table.table import Table

# A ball's start: its place, velocity and slip; its spin about z, and the time at which it has that; and then the one
# rod that takes part. That slides steadily, and from a whole tick on it swings to a target, with limits of its own.
X, Y, VX, VY, SLIP_X, SLIP_Y, SPIN, SPIN_TIME, POSITION, SLIDING, ANGLE = range(11)
TURNING, SWING_TIME, SWING_TARGET, SWING_SPEED, SWING_ACCELERATION = range(11, 16)
START_SIZE = 16
NO_ROD = -1
_FAR = 9.0  # a target that no run reaches


def lay_ball(ball: Ball, table: Table, start: Floats) -> None:
    radius = table.ball_radius
    ball.x = min(table.length - radius, max(radius, float(start[X])))
    ball.y = min(table.width - radius, max(radius, float(start[Y])))
    ball.z = table.resting_height(ball.x, ball.y)
    ball.vx, ball.vy, ball.vz = float(start[VX]), float(start[VY]), 0.0
    ball.wx = (float(start[SLIP_Y]) - ball.vy) / radius
    ball.wy = (ball.vx - float(start[SLIP_X])) / radius
    ball.wz = 0.0


def spin_ball(ball: Ball, start: Floats, ticks: int) -> None:
    """Spin matters only at a contact, and given at the start the floor would have worn it off by then."""
    if ticks == int(start[SPIN_TIME] / TICK):
        ball.wz = float(start[SPIN])


def set_rod(drive: Drive, rod: int, start: Floats) -> None:
    """All but that rod hold their feet out of the way."""
    if drive.rod.index != rod:
        drive.put(0.5, math.pi / 2)
        return
    drive.put(min(1.0, max(0.0, float(start[POSITION]))), float(start[ANGLE]))
    slide, speed = drive.slide, float(start[SLIDING])
    if speed:
        slide.target, slide.speed, slide.moving = math.copysign(_FAR, speed), speed, True
        slide.share = abs(speed) / slide.top_speed


def swing_rod(drive: Drive, start: Floats, ticks: int) -> None:
    if ticks == int(start[SWING_TIME] / TICK + 0.5):
        turn = drive.turn
        turn.target, turn.speed, turn.moving = float(start[SWING_TARGET]), float(start[TURNING]), True
        turn.top_speed, turn.acceleration = float(start[SWING_SPEED]), float(start[SWING_ACCELERATION])


def follow_orders(
    drive: Drive, turns: bool, start: Floats, orders: Floats, times: Floats, lag: float, path: Floats
) -> None:
    """Fills `path` with the axis's place at each time, and the share of its top speed at which it cruises, if any.

    `start` is its place and speed. An order is its time, and then what a drive is told.
    """
    drive.put(0.5, 0.0)
    axis = drive.turn if turns else drive.slide
    axis.put(start[0])
    axis.speed = start[1]
    now, taken = times[0] - lag, 0
    for index in range(len(times)):
        then = times[index] - lag
        while taken < len(orders) and orders[taken, 0] <= then:
            if orders[taken, 0] > now:
                axis.advance(orders[taken, 0] - now)
                now = orders[taken, 0]
            drive.order(orders[taken, 1], orders[taken, 2], orders[taken, 3], orders[taken, 4])
            taken += 1
        axis.advance(then - now)
        drive.meet_end_stops()
        now = then
        cruises = abs(abs(axis.speed) - axis.top_speed * axis.share) < 1e-9
        path[index, 0], path[index, 1] = axis.place, axis.share if cruises else 0.0
