"""One tick of one table. While nothing can be touched, time passes in long stretches and in closed form."""

import math

from fuzbai_app.core.physics.ball import ROOM_FLOOR
from fuzbai_app.core.physics.drives import Axis
from fuzbai_app.core.physics.motion import advance
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.engines.batch.contacts import TOUCHING, length, touch_figure
from fuzbai_app.engines.batch.memory import stack_floats
from fuzbai_app.engines.batch.solver import hold_rod, release_rod, step_alone, step_with_rod
from fuzbai_app.engines.batch.state import Cabinet, TableState

# Time within a tick is counted in these units. A step is four of them, as in Bullet, or fewer for a very fast ball.
_UNITS = 40
_AXES = 2 * ROD_COUNT
_UNIT = TICK / _UNITS
_LONGEST_WAY = 0.012  # m in a step; a ball must not get its centre into a foot or a wall
_RAMP_WAY = 0.0012  # m in a step, for a slow ball on a ramp or at a wall
_POCKET_WAY = 0.005  # for one that has dropped into a goal
_LONGEST_STEP = 20  # units
_QUICKENING = 0.1  # m/s that gravity or the floor may add within a tick


def tick(cabinet: Cabinet, state: TableState) -> None:
    ball, now = state.ball, 0
    state.touched = 0
    while now < _UNITS and ball.z > ROOM_FLOOR:
        now += _stretch(cabinet, state, now)
    if now < _UNITS:  # out of play, or fallen off the table
        ball.vx = ball.vy = ball.vz = ball.z * 0.0
    release_rod(state)
    _finish_drives(state)
    state.ticks += 1


def _finish_drives(state: TableState) -> None:
    """Catches every drive up to the tick's end.

    The axes are copied into columns, so that the processor advances several at once, without a branch.
    """
    places, speeds, targets = stack_floats(_AXES), stack_floats(_AXES), stack_floats(_AXES)
    limits, accelerations, seconds = stack_floats(_AXES), stack_floats(_AXES), stack_floats(_AXES)
    for index in range(ROD_COUNT):
        for turns in range(2):
            axis, at = state.drives[index].turn if turns else state.drives[index].slide, 2 * index + turns
            places[at], speeds[at], targets[at] = axis.place, axis.speed, axis.target
            limits[at], accelerations[at] = axis.top_speed * axis.share, axis.acceleration
            seconds[at] = (_UNITS - state.advanced[index]) * _UNIT
    for at in range(_AXES):
        place, speed = places[at], speeds[at]
        places[at], speeds[at] = advance(place, speed, targets[at], limits[at], accelerations[at], seconds[at])
    for index in range(ROD_COUNT):
        drive = state.drives[index]
        drive.slide.arrive(places[2 * index], speeds[2 * index])
        drive.turn.arrive(places[2 * index + 1], speeds[2 * index + 1])
        drive.meet_end_stops()
        state.advanced[index] = 0


def _catch_up(state: TableState, index: int, now: int) -> None:
    if now > state.advanced[index]:
        state.drives[index].advance((now - state.advanced[index]) * _UNIT)
        state.advanced[index] = now


def _stretch(cabinet: Cabinet, state: TableState, now: int) -> int:
    """Advance the ball as far as one step or one closed form goes, and tell by how many units."""
    table, ball = cabinet.table, state.ball
    left, speed = _UNITS - now, length(ball.vx, ball.vy, ball.vz)
    step = min(left, max(1, min(4, int(_LONGEST_WAY / _UNIT / (speed + 1.0)))))
    on_floor = table.ball_radius - 5e-4 < ball.z < table.ball_radius + 1e-5 and abs(ball.vz) < 0.01
    clearance = table.clearance(ball.x, ball.y) if on_floor else 0.0
    rolls = clearance > (speed + _QUICKENING) * step * _UNIT

    free, touching = left * _UNIT, False
    if cabinet.has_rods:
        nearest = table.nearest_rod(ball.x).index
        near = state.settings.figure.foot_bottom + table.ball_radius + (speed + _QUICKENING) * free
        for index in range(max(0, nearest - 1), min(ROD_COUNT, nearest + 2)):
            if abs(ball.x - state.drives[index].rod.x) > near:
                continue
            seconds = _time_to_figure(cabinet, state, index, now, speed, rolls)
            if seconds < 0.0:
                hold_rod(state, index)
                touching = True
                break
            free = min(free, seconds)
    if state.held.index >= 0:
        if step_with_rod(cabinet, state, touching, step * _UNIT):
            state.touched |= 1 << state.held.index
        state.advanced[state.held.index] = now + step
        return step

    # A contact is noticed at the start of a step, so the step in which one may begin is still free.
    units = min(left, (int(free / (step * _UNIT)) + 1) * step)
    if rolls:
        units = min(units, int(clearance / ((speed + _QUICKENING) * step * _UNIT)) * step)
        state.settings.rolling.roll(ball, units * _UNIT)
        return units
    return _steps_alone(cabinet, state, speed, step, units)


def _steps_alone(cabinet: Cabinet, state: TableState, speed: float, step: int, free: int) -> int:
    """Step a ball that flies, or touches the cabinet, for the `free` units in which no figure can reach it.

    That time holds only while the ball is little faster than `speed`. Returns the units that passed.
    """
    ball, fastest, units = state.ball, speed + _QUICKENING, 0
    spin = 0.3 * cabinet.table.ball_radius * length(ball.wx, ball.wy, ball.wz)
    way = _RAMP_WAY if ball.z > 0 else _POCKET_WAY
    step = min(_LONGEST_STEP, max(1, int(way / ((max(speed, spin) + 0.01) * step * _UNIT))) * step)
    while units < free:
        taken = min(step, free - units)
        step_alone(cabinet, state, taken * _UNIT)
        units += taken
        if ball.vx * ball.vx + ball.vy * ball.vy + ball.vz * ball.vz > fastest * fastest:
            break
    return units


def _fastest(axis: Axis, seconds: float) -> float:
    return abs(axis.speed) + axis.acceleration * seconds if axis.moving else 0.0


def _time_to_figure(cabinet: Cabinet, state: TableState, index: int, now: int, speed: float, rolls: bool) -> float:
    """Seconds in which no figure of this rod can touch the ball. Negative if one does: its contacts say where."""
    table, ball, drive = cabinet.table, state.ball, state.drives[index]
    rod, left = drive.rod, (_UNITS - now) * _UNIT
    figure, extra_reach = state.settings.figure, state.settings.extra_reach
    ahead, sweep = ball.x - rod.x, figure.foot_bottom + table.ball_radius
    if rolls:
        outside, closing = abs(ahead) - rod.reach - extra_reach, abs(ball.vx) + _QUICKENING
    else:
        outside, closing = length(ahead, table.rod_height - ball.z) - sweep, speed + _QUICKENING
    if outside > 0.001:
        return outside / closing

    _catch_up(state, index, now)
    held = state.held
    position, angle = (held.position, held.angle) if held.index == index else (drive.slide.place, drive.turn.place)
    beside, sliding = rod.beside(position, ball.y), _fastest(drive.slide, left) * rod.travel
    aside = abs(beside) - (rod.side_reach + extra_reach if rolls else figure.shoulder_width / 2 + table.ball_radius)
    passing = aside / ((abs(ball.vy) if rolls else speed) + _QUICKENING + sliding)
    if passing >= left:
        return passing
    gap = touch_figure(table, state, rod, beside, angle)
    if gap <= TOUCHING:
        return -1.0
    turning = _fastest(drive.turn, left) * figure.foot_bottom
    return max(passing, gap / (speed + _QUICKENING + sliding + turning))


def lay_ball(cabinet: Cabinet, state: TableState, x: float, y: float, vx: float, vy: float) -> None:
    """On the floor, rolling. NaN takes the ball out of play."""
    table, ball = cabinet.table, state.ball
    ball.x, ball.y, ball.z = x, y, math.nan if math.isnan(x) else table.resting_height(x, y)
    ball.vx, ball.vy, ball.vz = vx, vy, vx * 0.0
    ball.wx, ball.wy, ball.wz = -vy / table.ball_radius, vx / table.ball_radius, 0.0
