"""One frame out of two cameras."""

import math

import numpy as np

from fuzbai_app.table.frames import Frame, Observation
from fuzbai_app.table.geometry import BALL_RADIUS, CAMERA_HEIGHT, CAMERA_X, CAMERA_Y

_BASELINE = CAMERA_X[1] - CAMERA_X[0]
# The cameras disagree by more than noise explains only about a ball in the air.
_LEAST_PARALLAX, _MOST_PARALLAX = 0.008, 0.25

Sighting = tuple[float, float, float, float, float]  # x, y, z, vx, vy


def merge_ball(first: list[float], second: list[float]) -> Sighting | None:
    """Where the ball is, by two rows that start x, y, vx, vy, size. None if neither camera sees it."""
    x0, y0, vx0, vy0, size0 = first[:5]
    x1, y1, vx1, vy1, size1 = second[:5]
    sees0, sees1 = size0 > 0 and math.isfinite(x0 + y0), size1 > 0 and math.isfinite(x1 + y1)
    if not (sees0 and sees1):
        return (x0, y0, BALL_RADIUS, vx0, vy0) if sees0 else (x1, y1, BALL_RADIUS, vx1, vy1) if sees1 else None
    share = size1 * size1 / (size0 * size0 + size1 * size1)
    x, y, z = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share, BALL_RADIUS
    if _LEAST_PARALLAX < x0 - x1 < _MOST_PARALLAX:
        scale = 1.0 + (x0 - x1) / _BASELINE
        above = CAMERA_X[0] + _BASELINE * share
        x, y = above + (x - above) / scale, CAMERA_Y + (y - CAMERA_Y) / scale
        z = CAMERA_HEIGHT - (CAMERA_HEIGHT - BALL_RADIUS) / scale
    return x, y, z, vx0 + (vx1 - vx0) * share, vy0 + (vy1 - vy0) * share


def merge(seen: Observation) -> Frame:
    """The best guess at the table. Each rod is taken from the camera above it, or else from the other."""
    x, y, z, vx, vy = merge_ball(*seen.rows.tolist()) or (math.nan,) * 5
    rods = seen.rows[:, 5:]
    near, far = np.where(_UNDER_FIRST, rods, rods[::-1])
    rods = np.where(np.isfinite(near), near, far)
    return Frame(seen.time, np.array([x, y, z]), np.array([vx, vy, z * 0.0]), rods[:8], rods[8:])


_UNDER_FIRST = np.tile(np.arange(8) < 4, 2)
