"""What one camera makes of the ball: perspective, and what rods and figures hide."""

import math

from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.frames import CLEAR_VIEW, Row
from fuzbai_app.core.table.table import Table

_LEAST_VISIBLE = 0.1
BLUR = 2.0  # ours: a ball that is all but hidden has three times the noise


def see_ball(
    table: Table, camera: int, truth: Row, noise: Row, offset: Row, last: Row
) -> tuple[float, float, float, float, float]:
    """x, y, vx, vy and size, from a packed frame. A camera that sees no ball repeats its `last` report.

    The two cameras disagree by `offset`, of which each has half.
    """
    x, y, z, vx, vy, vz = truth[0], truth[1], truth[2], truth[3], truth[4], truth[5]
    if math.isnan(x):
        return math.nan, math.nan, math.nan, math.nan, 0.0
    camera_x = table.camera_x[camera]
    visible = _visible(table, camera_x, truth)
    if visible < _LEAST_VISIBLE:
        return last[0], last[1], last[2], last[3], 0.0
    # The cameras are calibrated for a ball on the floor: a higher one appears further out.
    depth = table.camera_height - z
    scale = (table.camera_height - table.ball_radius) / depth
    dx, dy = x - camera_x, y - table.middle
    blur = 1.0 + BLUR * (1.0 - visible)
    return (
        x + dx * (scale - 1.0) + noise[0] * blur + offset[0] * (camera - 0.5),
        y + dy * (scale - 1.0) + noise[1] * blur + offset[1] * (camera - 0.5),
        (vx + dx * vz / depth) * scale + noise[2] * blur,
        (vy + dy * vz / depth) * scale + noise[3] * blur,
        CLEAR_VIEW * visible,
    )


def _visible(table: Table, camera_x: float, truth: Row) -> float:
    """The share of the ball that no rod or figure hides from this camera."""
    x, y, z = truth[0], truth[1], truth[2]
    radius, figure = table.ball_radius, table.figure
    if not (-radius < x < table.length + radius and 0.0 < y < table.width and z < 0.8 * table.camera_height):
        return 0.0
    if z > table.rod_height or not table.has_rods:
        return 1.0
    # Where the line of sight crosses the plane of the rods.
    shrink = (table.camera_height - table.rod_height) / (table.camera_height - z)
    sight_x, sight_y = camera_x + (x - camera_x) * shrink, table.middle + (y - table.middle) * shrink
    rod = table.nearest_rod(sight_x)
    axis = rod.x - sight_x
    by_bar = _overlap(axis - table.rod_radius, axis + table.rod_radius, radius)
    beside = rod.beside(truth[at.FRAME_FIRST_POSITION + rod.index], sight_y)
    if abs(beside) > figure.shoulder_width / 2.0 + radius:
        return 1.0 - by_bar
    back, front = axis - figure.shoulder_depth / 2.0, axis + figure.shoulder_depth / 2.0
    by_body = _overlap(back, front, radius) - by_bar
    foot = axis - figure.foot_bottom * math.sin(truth[at.FRAME_FIRST_ANGLE + rod.index])
    by_leg = _overlap(foot, back, radius) + _overlap(front, foot, radius)
    return 1.0 - (
        by_bar
        + by_body * _overlap(beside - figure.shoulder_width / 2.0, beside + figure.shoulder_width / 2.0, radius)
        + by_leg * _overlap(beside - figure.leg_width / 2.0, beside + figure.leg_width / 2.0, radius)
    )


def _overlap(low: float, high: float, radius: float) -> float:
    """The share of the ball's width that lies between two offsets from its centre."""
    span = (high if high < radius else radius) - (low if low > -radius else -radius)
    return span / (2.0 * radius) if span > 0.0 else 0.0
