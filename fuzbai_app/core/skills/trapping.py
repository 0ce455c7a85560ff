"""Stopping a ball. Tilted feet wedge it against the floor: tilted back to trap it, and forward to catch a pass."""

import math

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills import footwork, sliding
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.teams import Role

TRAP, HAND_TRAP = 0.75, 0.77  # rad, for a ball from in front: with motors, and in a person's hand
FIRM_TRAP = 0.62  # rad; a hard shot would force its way under a deeper wedge
CATCH = math.tau - 0.78  # rad, for a ball from behind. Going over the top keeps the way back to a kick clear
OVER_THE_TOP = 4  # rad; feet that are sent beyond this are going to catch
WEDGE = 0.025  # m from the rod at which a wedge meets the ball
INCOMING = -0.22  # m/s; a ball that comes faster must be trapped before it can be played
_SLOWEST_CATCH, _FASTEST_CATCH = 0.7, 2.9  # m/s
_PASS_HORIZON, _SHOT_HORIZON = 0.5, 0.8  # s for which the ball's course is trusted
_LAST_CATCH, _LAST_TRAP = 0.036, -0.026  # m ahead, beyond which a ball that rolls away is lost
_TURNING_OVER = 0.06  # s that wound feet need to go over the top
STOPPED = 0.02  # m/s
_HARD_SHOT, TOO_FAST = 2.0, 3.0  # m/s; nobody lines up with a ball that is faster than the second
RECEIVING = 0.35  # s before a ball arrives, from which a person's rod lines up with it


def time_to_catch(rod: Rod, ball: BallTrajectory) -> float:
    return ball.time_to(rod.x + WEDGE, _PASS_HORIZON)


def y_at_trap(rod: Rod, ball: BallTrajectory) -> float:
    """Where along the rod a ball from in front will meet the wedge."""
    return ball.y_after(ball.time_to(rod.x - WEDGE, _SHOT_HORIZON) if ball.x > rod.x - WEDGE else 0.0)


def can_catch(drive: Drive, ball: BallTrajectory, arrival: float) -> bool:
    """Whether a ball from behind is slow enough, and the feet can go over the top in the seconds until it arrives."""
    in_time = drive.turn.target > OVER_THE_TOP or 0.1 < arrival < _PASS_HORIZON
    return in_time and _SLOWEST_CATCH < ball.vx < _FASTEST_CATCH


def can_stop(drive: Drive, ball: BallTrajectory, forward: float, backward: float) -> bool:
    """Whether a wedge can still stop a ball that leaves the rod within so many seconds, forward or backward."""
    ahead = ball.x - drive.rod.x
    if ball.vx > 0.03:
        return _TURNING_OVER < (_LAST_CATCH - ahead) / ball.vx < forward and drive.turn.place > 1.2
    return INCOMING < ball.vx < -STOPPED and 0.0 < (_LAST_TRAP - ahead) / ball.vx < backward


def stop(drive: Drive, ball: BallTrajectory, way: float) -> Command:
    """Wedge a ball that rolls forward if `way` is 1, and backward if it is -1."""
    at_foot = (ball.x - drive.rod.x) * way > 0.03  # the prediction runs on through a foot that slows the ball
    y, vy = (ball.y - ball.vy * 0.02, ball.vy / 2) if at_foot else (ball.y, ball.vy)
    return sliding.follow(drive, y, vy, CATCH if way > 0 else TRAP)


def trap_angle(rod: Rod, ball: BallTrajectory) -> float:
    """Near the goal, the deeper wedge is only for a ball that is known to come slowly."""
    return HAND_TRAP if rod.role > Role.DEFENCE or -_HARD_SHOT < ball.vx < -0.05 else FIRM_TRAP


def receive(drive: Drive, ball: BallTrajectory, position: float, snap: float) -> Command:
    """Wait at `position` with a wedge toward the ball, and line up if its course is within `snap` metres."""
    rod, ahead = drive.rod, ball.x - drive.rod.x
    within = abs(ahead) < rod.reach
    from_behind = ball.vx > 0 if within else ahead < 0
    arrival = ball.time_to(rod.x + (WEDGE if from_behind else -WEDGE), RECEIVING)
    y = ball.y_after(0.03 if within and arrival == RECEIVING else arrival)
    if (within or arrival < RECEIVING) and abs(ball.vx) < TOO_FAST and abs(rod.beside(drive.slide.place, y)) < snap:
        position = rod.position_for(y, drive.slide.place)
    angle = CATCH - math.tau if from_behind and rod.role != Role.GOALKEEPER else trap_angle(rod, ball)
    side = footwork.IN_FRONT if angle < 0 else footwork.BEHIND
    if abs(ahead + ball.vx * 0.05) < rod.reach and not footwork.is_on_side(drive, ball, side):
        angle = drive.turn.target  # turning now would strike the ball
    return Command(rod.role, position, angle, 1.0, 1.0)
