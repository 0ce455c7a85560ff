"""Which rod touched the ball between two frames, judged from the frames alone."""

import math

from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Frame, Row
from fuzbai_app.core.table.rows import FRAME_FIRST_ANGLE, FRAME_FIRST_POSITION
from fuzbai_app.core.table.table import Table

# A smaller change of velocity is within what noise, sliding and ramps do in one frame.
LEAST_JOLT = 0.06  # m/s
MAX_FRAME_GAP = 0.06  # s
NO_ROD = -1
_NEAR = 0.004  # m between the ball and a figure that count as touching
_TIMING_ERROR = 0.001  # s, by which the moment of a touch may be off
_SHOULDER_HEIGHT = 0.05  # m; a ball above this meets a figure's body, not its foot
_STEPS = 4  # into which a rod's movement between two frames is divided


def jolt(before: Frame, after: Frame) -> float:
    """How much the ball's velocity along the floor changed. NaN if it isn't known."""
    vx0, vy0, _ = before.ball_velocity.tolist()
    vx1, vy1, _ = after.ball_velocity.tolist()
    return math.hypot(vx1 - vx0, vy1 - vy0)


def toucher(table: Table, before: Frame, after: Frame) -> int | None:
    rod = touching_rod(table, before.as_list(), after.as_list(), after.time - before.time)
    return None if rod == NO_ROD else rod


def touching_rod(table: Table, before: Row, after: Row, seconds: float) -> int:
    """The rod that had a figure at the ball while its velocity jumped between two packed frames."""
    x0, y0, vx0, vy0 = before[0], before[1], before[3], before[4]
    x1, y1, vx1, vy1 = after[0], after[1], after[3], after[4]
    dvx, dvy = vx0 - vx1, vy0 - vy1
    jolt_squared = dvx * dvx + dvy * dvy
    if not (jolt_squared > LEAST_JOLT**2 and 0 < seconds <= MAX_FRAME_GAP and math.isfinite(x0 + y0 + x1 + y1)):
        return NO_ROD

    # The paths in and out cross at the moment of the touch.
    when = ((x1 - x0 - vx1 * seconds) * dvx + (y1 - y0 - vy1 * seconds) * dvy) / jolt_squared
    when = min(seconds, max(0.0, when))
    x, y, z = x0 + vx0 * when, y0 + vy0 * when, (before[2] + after[2]) / 2
    rod = table.nearest_rod(x)
    position, angle = before[FRAME_FIRST_POSITION + rod.index], before[FRAME_FIRST_ANGLE + rod.index]
    slid = after[FRAME_FIRST_POSITION + rod.index] - position
    turned = wrap_angle(after[FRAME_FIRST_ANGLE + rod.index] - angle)
    if not math.isfinite(slid + turned + z):
        return NO_ROD

    half_step = abs(turned) * table.figure.foot_bottom / (2 * _STEPS)  # of the foot's way
    touching = table.ball_radius + _NEAR + _TIMING_ERROR * math.hypot(vx0, vy0) + half_step
    half_width = table.figure.shoulder_width / 2 if z > _SHOULDER_HEIGHT else table.figure.foot_width / 2
    for step in range(_STEPS + 1):
        share = step / _STEPS
        across = max(0.0, table.swing_gap(x - rod.x, z, angle + turned * share) + table.ball_radius)
        along = max(0.0, abs(rod.beside(position + slid * share, y)) - half_width)
        if math.hypot(across, along) < touching:
            return rod.index
    return NO_ROD
