"""Where rods stand while they don't have the ball."""

import math

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.teams import Role

LIFTED = 1.3  # feet up and back: out of a shot's way, and ready to kick
_SHOT = 0.35  # m/s toward the goal, above which a rod goes for the path rather than the angle


def guard_position(drive: Drive, ball: BallTrajectory, cover: float) -> float:
    """Where to slide. `cover` is how far goalkeeper and defence stand to either side of the likely shot."""
    rod, table = drive.rod, ball.table
    face = rod.x + (table.figure.foot_depth / 2 + table.ball_radius)
    if ball.x < rod.x:
        y = ball.y_after(ball.time_to(rod.x, 0.5) if ball.vx > 0.1 else 0.1)
    elif rod.role > Role.DEFENCE:
        y = ball.y_after(ball.time_to(face, 0.6) if ball.vx < -_SHOT else 0.15)
    elif ball.vx < -_SHOT and (ball.vx < -1.5 or ball.x < rod.x + 0.1):
        y = ball.y_after(ball.time_to(face, 1.0))
    else:
        y = _on_shooting_line(rod, ball, cover)
    if rod.role == Role.GOALKEEPER:
        post = table.goal_width / 2 - table.ball_radius
        y = min(table.middle + post - 0.008, max(table.middle - post + 0.008, y))
    return rod.position_for(y, drive.slide.place)


def _on_shooting_line(rod: Rod, ball: BallTrajectory, cover: float) -> float:
    table, y = ball.table, ball.y_after(0.15)
    aim = min(table.middle + table.goal_width / 4, max(table.middle - table.goal_width / 4, y))
    line = aim + (y - aim) * rod.x / max(ball.x, rod.x)
    if ball.x < table.own_rods[1].x:
        return line
    # The defence shuts the near side of the line and the goalkeeper the far side.
    outward = math.copysign(cover, y - table.middle)
    return line + outward / 3 if rod.role == Role.DEFENCE else line - outward


def guard_angle(drive: Drive, ball: BallTrajectory) -> float:
    """Feet down while the ball is in front, and up while it is behind."""
    rod = drive.rod
    ahead = ball.x - rod.x
    if ahead < -rod.reach and rod.role != Role.GOALKEEPER:
        return LIFTED
    # Coming down on a ball that is just leaving would hit it again, or pin it.
    if ahead < rod.reach and (ball.vx > 0.3 or ahead < -0.02):
        return wrap_angle(drive.turn.target)
    return 0.0
