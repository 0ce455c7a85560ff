"""Where rods stand while they don't have the ball."""

import math

from fuzbai_app.agents.path import Path
from fuzbai_app.table import geometry as g
from fuzbai_app.table.drives import Drive
from fuzbai_app.table.teams import Role

LIFTED = 1.3  # feet up and back: out of a shot's way, and ready to kick
_MIDDLE = g.WIDTH / 2
_POST = g.GOAL_WIDTH / 2 - g.BALL_RADIUS
_SHOT = 0.35  # m/s toward the goal, above which a rod goes for the path rather than the angle
_FACE = g.FOOT_DEPTH / 2 + g.BALL_RADIUS


def guard_position(drive: Drive, ball: Path, cover: float) -> float:
    """Where to slide. `cover` is how far goalkeeper and defence stand to either side of the likely shot."""
    rod = drive.rod
    if ball.x < rod.x:
        y = ball.y_after(ball.time_to(rod.x, 0.5) if ball.vx > 0.1 else 0.1)
    elif rod.role > Role.DEFENCE:
        y = ball.y_after(ball.time_to(rod.x + _FACE, 0.6) if ball.vx < -_SHOT else 0.15)
    elif ball.vx < -_SHOT and (ball.vx < -1.5 or ball.x < rod.x + 0.1):
        y = ball.y_after(ball.time_to(rod.x + _FACE, 1.0))
    else:
        y = _on_shooting_line(rod, ball, cover)
    if rod.role is Role.GOALKEEPER:
        y = min(_MIDDLE + _POST - 0.008, max(_MIDDLE - _POST + 0.008, y))
    return rod.position_for(y, drive.slide.place)


def _on_shooting_line(rod: g.Rod, ball: Path, cover: float) -> float:
    y = ball.y_after(0.15)
    aim = min(_MIDDLE + 0.05, max(_MIDDLE - 0.05, y))
    line = aim + (y - aim) * rod.x / max(ball.x, rod.x)
    if ball.x < g.OWN_RODS[1].x:
        return line
    # The defence shuts the near side of the line and the goalkeeper the far side.
    outward = math.copysign(cover, y - _MIDDLE)
    return line + outward / 3 if rod.role is Role.DEFENCE else line - outward


def guard_angle(drive: Drive, ball: Path) -> float:
    """Feet down while the ball is in front, and up while it is behind."""
    ahead = ball.x - drive.rod.x
    if ahead < -g.REACH and drive.rod.role is not Role.GOALKEEPER:
        return LIFTED
    # Coming down on a ball that is just leaving would hit it again, or pin it.
    if ahead < g.REACH and (ball.vx > 0.3 or ahead < -0.02):
        return g.wrap_angle(drive.turn.target)
    return 0.0
