"""Where a kick goes, by where on the foot the ball lies. A slope is metres toward +y for each metre forward."""

import math

import numpy as np

from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rod import Rod

STEEPEST = 0.45
# Measured in the twin. The flat of the foot sends the ball straight and its corner aside, less so behind the rod.
_OFFSETS = np.array((0.009, 0.014, 0.016, 0.019))
_SLOPES_BEHIND, _SLOPES_AHEAD = np.array((0.0, 0.135, 0.31, 0.58)), np.array((0.0, 0.24, 0.355, 0.52))
_BEHIND, _AHEAD = -0.008, 0.011  # m from the rod
_STRAIGHT = 0.004
_CARRIED = 0.65  # what a kicked ball keeps of its speed along the rod


def _slopes(ahead: float) -> Floats:
    front = min(1.0, max(0.0, (ahead - _BEHIND) / (_AHEAD - _BEHIND)))
    return np.asarray(_SLOPES_BEHIND + front * (_SLOPES_AHEAD - _SLOPES_BEHIND))


def offset_for(slope: float, ahead: float, vy: float, speed: float) -> float:
    """How far beside the foot's middle the ball must lie, for a kick of that speed."""
    slope -= _CARRIED * vy / speed
    if abs(slope) < _STRAIGHT:
        return 0.0
    return math.copysign(float(np.interp(abs(slope), _slopes(ahead), _OFFSETS)), slope)


def possible_slope(slope: float, rod: Rod, ball: BallTrajectory) -> float:
    """The nearest to `slope` that the rod's travel allows."""
    slope = min(STEEPEST, max(-STEEPEST, slope))
    ahead = ball.x - rod.x
    wanted = offset_for(slope, ahead, 0.0, 1.0)
    offset = rod.beside(rod.position_for(ball.y - wanted, 0.5), ball.y)
    if abs(offset - wanted) < 1e-6:
        return slope
    nearest = rod.beside(rod.position_for(ball.y, 0.5), ball.y)
    offsets = (offset, nearest) if abs(offset) < _OFFSETS[-1] else (nearest,)
    slopes = (math.copysign(float(np.interp(abs(o), _OFFSETS, _slopes(ahead))), o) for o in offsets)
    return min(slopes, key=lambda possible: abs(possible - slope))


def marker(ball: BallTrajectory, slope: float) -> tuple[tuple[float, float], ...]:
    """From the ball to the far end, or to the side wall if that comes first."""
    table, way = ball.table, ball.table.length - ball.x
    if slope:
        wall = table.width - table.ball_radius if slope > 0 else table.ball_radius
        way = min(way, max(0.0, (wall - ball.y) / slope))
    return (ball.x, ball.y), (ball.x + way, ball.y + slope * way)
