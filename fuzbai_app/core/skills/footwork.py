"""Bringing a foot to one side of a slow ball without touching it on the way, and then touching it."""

import math

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.trajectory import BallTrajectory

CLEARANCE = 0.003  # m beside the ball at which a foot may turn past it
SQUEEZE_OFFSET = 0.017  # m; a foot's corner squeezes out a ball that its flat would only pin
_STEP_ASIDE = 0.012  # m beyond the clearance
_TURNING_PAST = 0.04  # s


def _offset_soon(drive: Drive, ball: BallTrajectory) -> float:
    return drive.rod.beside(drive.slide.place + drive.slide.speed * _TURNING_PAST, ball.y_after(_TURNING_PAST))


def is_clear(drive: Drive, ball: BallTrajectory, margin: float) -> bool:
    """Whether the feet can turn past the ball, with that many metres to spare."""
    now, soon = drive.rod.beside(drive.slide.place, ball.y), _offset_soon(drive, ball)
    return min(abs(now), abs(soon)) > drive.rod.side_reach + margin and now * soon > 0


def position_aside(drive: Drive, ball: BallTrajectory) -> float:
    """Where to slide so that the feet can turn past the ball: away from it, unless an end stop is in the way."""
    rod, place, soon = drive.rod, drive.slide.place, _offset_soon(drive, ball)
    side = math.copysign(rod.side_reach + CLEARANCE + _STEP_ASIDE, rod.beside(place, ball.y_after(0.15)))
    position = place + (soon - side) / rod.travel
    return position if -0.02 < position < 1.02 else place + (soon + side) / rod.travel
