"""One frame out of two cameras."""

import math

import numpy as np

from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.frames import Frame, Observation, Row
from fuzbai_app.core.table.table import Table

# The cameras disagree by more than noise explains only about a ball in the air.
_LEAST_PARALLAX, _MOST_PARALLAX = 0.008, 0.25

Sighting = tuple[float, float, float, float, float]  # x, y, z, vx, vy


def merge_ball(table: Table, first: Row, second: Row) -> Sighting | None:
    """Where the ball is, by two rows that start x, y, vx, vy, size. None if neither sees it."""
    x0, y0, vx0, vy0, size0 = first[0], first[1], first[2], first[3], first[4]
    x1, y1, vx1, vy1, size1 = second[0], second[1], second[2], second[3], second[4]
    sees0, sees1 = size0 > 0 and math.isfinite(x0 + y0), size1 > 0 and math.isfinite(x1 + y1)
    z = table.ball_radius
    if not sees1:
        return (x0, y0, z, vx0, vy0) if sees0 else None
    if not sees0:
        return x1, y1, z, vx1, vy1
    share = size1 * size1 / (size0 * size0 + size1 * size1)
    x, y = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
    if _LEAST_PARALLAX < x0 - x1 < _MOST_PARALLAX:
        baseline = table.camera_x[1] - table.camera_x[0]
        scale = 1.0 + (x0 - x1) / baseline
        above = table.camera_x[0] + baseline * share
        x, y = above + (x - above) / scale, table.middle + (y - table.middle) / scale
        z = table.camera_height - (table.camera_height - table.ball_radius) / scale
    return x, y, z, vx0 + (vx1 - vx0) * share, vy0 + (vy1 - vy0) * share


def merge(table: Table, seen: Observation) -> Frame:
    """The best guess at the table. Each rod is taken from the camera above it, or else from the other."""
    x, y, z, vx, vy = merge_ball(table, *seen.rows.tolist()) or (math.nan,) * 5
    rods = seen.rows[:, at.SEEN_RODS]
    near, far = np.where(_UNDER_FIRST, rods, rods[::-1])
    rods = np.where(np.isfinite(near), near, far)
    return Frame(seen.time, np.array([x, y, z]), np.array([vx, vy, z * 0.0]), *rods.reshape(2, at.ROD_COUNT))


_UNDER_FIRST = np.tile(np.arange(at.ROD_COUNT) < at.ROD_COUNT / 2, 2)
