"""Where a rod stands while it doesn't have the ball.

`seen_x` is where the cameras last had the ball. It matters because a prediction runs on through a foot that stopped it.
"""

import math

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.kicking import LIFTED
from fuzbai_app.core.skills.trajectory import BallTrajectory, near_middle
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.teams import Role

ROLLING = 0.3  # m/s along the table, above which a ball is on its way to another rod
ANTICIPATION = 0.15  # s by which a guard stands ahead of a slow ball
_SHOT, _NEAR = 1.2, 0.11  # m/s and m: a ball that is faster or nearer is met on its course


def shot_line(ball: BallTrajectory, y: float, x: float, rod: Rod, spread: float) -> float:
    """Where a shot from the ball, if it lay at `y`, would cross `x`. It goes within `spread` of the goal's middle."""
    aim = near_middle(ball.table, y, spread)
    return aim + (y - aim) * (x / max(ball.x, rod.x))


def between_posts(rod: Rod, ball: BallTrajectory, y: float, margin: float) -> float:
    """A goalkeeper stays `margin` inside the posts. Any other rod goes to y."""
    table = ball.table
    return (
        near_middle(table, y, table.goal_width / 2 - table.ball_radius - margin) if rod.role == Role.GOALKEEPER else y
    )


def is_incoming(rod: Rod, ball: BallTrajectory) -> bool:
    return ball.vx < -ROLLING and (ball.vx < -_SHOT or ball.x < rod.x + _NEAR)


def is_rebounding(drive: Drive, ball: BallTrajectory) -> bool:
    """Whether feet that came back from a kick now would strike the ball toward their own goal."""
    return drive.turn.place < -0.5 and ball.vx < -ROLLING and -drive.rod.reach < ball.x - drive.rod.x < 0.1


def must_block(rod: Rod, ball: BallTrajectory, seen_x: float) -> bool:
    """Whether the ball is in front of the rod, and not just passing it on its way forward."""
    passing = seen_x < rod.x + rod.reach and ball.vx > ROLLING
    return rod.role == Role.GOALKEEPER or (max(ball.x, seen_x) > rod.x - rod.reach and not passing)


def is_under_heel(rod: Rod, ball: BallTrajectory, seen_x: float) -> bool:
    """Whether feet that came down would pin the ball, and feet that leant back would knock it toward their goal."""
    return rod.x - rod.reach < max(ball.x, seen_x) and min(ball.x, seen_x) < rod.x - 0.035


def guard_position(drive: Drive, ball: BallTrajectory, cover: float) -> float:
    """Where upright feet block best. `cover` is how far goalkeeper and defence stand beside the likely shot."""
    rod, table = drive.rod, ball.table
    face, incoming = rod.x + (table.figure.foot_depth / 2 + table.ball_radius), ball.vx < -0.35
    if ball.x < rod.x:
        y = ball.y_after(ball.time_to(rod.x, 0.5) if ball.vx > 0.1 else 0.1)
    elif rod.role > Role.DEFENCE:
        y = ball.y_after(ball.time_to(face, 0.6) if incoming else ANTICIPATION)
    elif incoming and (ball.vx < -1.5 or ball.x < rod.x + 0.1):
        y = ball.y_after(ball.time_to(face, 1.0))
    else:
        soon = ball.y_after(ANTICIPATION)
        y = shot_line(ball, soon, rod.x, rod, table.goal_width / 4)
        if ball.x >= table.own_rods[1].x:
            y += cover_shift(rod, ball, soon, cover / 3, cover)
    return rod.position_for(between_posts(rod, ball, y, 0.008), drive.slide.place)


def cover_shift(rod: Rod, ball: BallTrajectory, y: float, defence: float, goalkeeper: float) -> float:
    """The defence shuts the near side of a shot from `y` and the goalkeeper the far side, each by so many metres."""
    return math.copysign(1.0, y - ball.table.middle) * (defence if rod.role == Role.DEFENCE else -goalkeeper)


def guard_angle(drive: Drive, ball: BallTrajectory) -> float:
    """The feet are down while the ball is in front, and up while it is behind."""
    rod = drive.rod
    ahead = ball.x - rod.x
    if ahead < -rod.reach and rod.role != Role.GOALKEEPER:
        return LIFTED
    # Coming down on a ball that is just leaving would hit it again, or pin it.
    if ahead < rod.reach and (ball.vx > ROLLING or ahead < -0.02):
        return wrap_angle(drive.turn.target)
    return 0.0
