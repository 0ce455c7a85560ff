"""Where a kick goes. The flat of a foot sends the ball straight ahead, and its corner sends it aside.

A slope is the metres that the ball goes toward +y for each metre forward.
"""

import math

from fuzbai_app.core.skills.trajectory import BallTrajectory, near_middle
from fuzbai_app.core.table.rod import Rod

FLAT = 0.009  # m of offset within which the flat of the foot meets the ball
WIDEST_OFFSET = 0.022  # m; beyond it a kick only grazes the ball
SHOT_SPEED = 6.0  # m/s
KEPT_SIDEWAYS = 0.65  # the share of its speed along the rod that a kicked ball keeps
_BEHIND, _TRANSITION = -0.013, 0.02  # m ahead at which the corner's gain begins to rise, and m over which it rises
_GAIN_BEHIND, _GAIN_IN_FRONT = 27, 52  # slope per metre of offset beyond the flat
STEEPEST = 0.45  # the slope that a person can aim
_EXACTLY_STRAIGHT, _RELIABLE_OFFSET = 0.004, 0.019  # a slope, and m


def frontness(ahead: float) -> float:
    """0 for a ball that the foot meets behind the rod, rising to 1 for one that it meets in front."""
    return min(1.0, max(0.0, (ahead - _BEHIND) / _TRANSITION))


def corner_gain(ahead: float) -> float:
    """A foot's corner turns a ball more when it meets it in front of the rod."""
    return _GAIN_BEHIND + (_GAIN_IN_FRONT - _GAIN_BEHIND) * frontness(ahead)


def slope_for(offset: float, gain: float) -> float:
    return math.copysign(gain * max(0.0, abs(offset) - FLAT), offset)


def offset_for(slope: float, gain: float, straight: float) -> float:
    """The inverse of `slope_for`. A slope under `straight` is kicked with the middle of the foot."""
    return 0.0 if abs(slope) < straight else math.copysign(min(FLAT + abs(slope) / gain, WIDEST_OFFSET), slope)


def _steep_gain(slope: float, ahead: float) -> float:
    """Behind the rod, the corner's gain also rises with the slope. Only a person aims steeply from there."""
    return max(corner_gain(ahead), min(_GAIN_IN_FRONT, 16 + 80 * abs(slope)))


def offset_for_shot(slope: float, ahead: float, vy: float, speed: float) -> float:
    """The offset that sends a ball along that slope at `speed` m/s, although it rolls along the rod at `vy`."""
    slope -= KEPT_SIDEWAYS * vy / speed
    return offset_for(slope, _steep_gain(slope, ahead), _EXACTLY_STRAIGHT)


def reachable_slope(slope: float, rod: Rod, y: float, ahead: float) -> float:
    """The nearest to `slope` that the rod's travel allows, for a ball at y."""
    gain = _steep_gain(slope, ahead)
    wanted = offset_for(slope, gain, _EXACTLY_STRAIGHT)
    offset = rod.beside(rod.position_for(y - wanted, 0.5), y)
    if abs(offset - wanted) < 1e-6:
        return slope
    nearest = min(_RELIABLE_OFFSET, max(-_RELIABLE_OFFSET, rod.beside(rod.position_for(y, 0.5), y)))
    is_better = abs(offset) < _RELIABLE_OFFSET and abs(offset - wanted) <= abs(nearest - wanted)
    return slope_for(offset if is_better else nearest, gain)


def heading_to_goal(ball: BallTrajectory) -> float:
    """Straight ahead if that is on target, and otherwise just inside the near post."""
    table = ball.table
    return math.atan2(near_middle(table, ball.y, table.goal_width / 5) - ball.y, table.length - ball.x)
