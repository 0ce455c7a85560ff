"""Which rod touched the ball between two frames, judged from the frames alone."""

import math

from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table

# A smaller change of velocity is within what noise, sliding and ramps do in one frame.
LEAST_JOLT = 0.06  # m/s
MAX_FRAME_GAP = 0.06  # s
_NEAR = 0.004
_SAMPLES = (0.0, 0.25, 0.5, 0.75, 1.0)


def jolt(before: Frame, after: Frame) -> float:
    """How much the ball's velocity along the floor changed. NaN if it isn't known."""
    vx0, vy0, _ = before.ball_velocity.tolist()
    vx1, vy1, _ = after.ball_velocity.tolist()
    return math.hypot(vx1 - vx0, vy1 - vy0)


def toucher(table: Table, before: Frame, after: Frame) -> int | None:
    """The rod that had a figure at the ball while its velocity jumped."""
    seconds = after.time - before.time
    if not (jolt(before, after) > LEAST_JOLT and 0 < seconds <= MAX_FRAME_GAP):
        return None
    x0, y0, z0 = before.ball_position.tolist()
    x1, y1, z1 = after.ball_position.tolist()
    vx0, vy0, _ = before.ball_velocity.tolist()
    vx1, vy1, _ = after.ball_velocity.tolist()
    if not math.isfinite(x0 + y0 + x1 + y1):
        return None

    # The paths in and out cross at the moment of the touch.
    dvx, dvy = vx0 - vx1, vy0 - vy1
    when = ((x1 - x0 - vx1 * seconds) * dvx + (y1 - y0 - vy1 * seconds) * dvy) / (dvx * dvx + dvy * dvy)
    when = min(seconds, max(0.0, when))
    x, y, z = x0 + vx0 * when, y0 + vy0 * when, (z0 + z1) / 2
    rod = table.nearest_rod(x)
    p0, p1 = float(before.rod_position[rod.index]), float(after.rod_position[rod.index])
    angle = float(before.rod_angle[rod.index])
    turned = wrap_angle(float(after.rod_angle[rod.index]) - angle)
    if not math.isfinite(p0 + p1 + turned + z):
        return None

    near = _NEAR + 0.001 * math.hypot(vx0, vy0)
    half_width = table.figure.shoulder_width / 2 if z > 0.05 else table.figure.foot_width / 2
    for share in _SAMPLES:
        across = max(0.0, table.swing_gap(x - rod.x, z, angle + turned * share) + table.ball_radius)
        along = max(0.0, abs(rod.beside(p0 + (p1 - p0) * share, y)) - half_width)
        if math.hypot(across, along) < table.ball_radius + near + abs(turned) * table.figure.foot_bottom / 8:
            return rod.index
    return None
