"""A rod without the ball: it traps what comes at it, catches passes, and lets shots through."""

import math

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.teams import Role
from fuzbai_app.core.tactics.pro.style import Style

_WEDGE = 0.025  # m from the rod at which a trap meets the ball


def stance(style: Style, drive: Drive, ball: BallTrajectory, seen_x: float) -> Command:
    """`seen_x` is where the cameras last had the ball: a prediction runs on through a foot that has stopped it."""
    table, rod, place = ball.table, drive.rod, drive.slide.place
    if drive.turn.place < -0.5 and ball.vx < -0.3 and -rod.reach < ball.x - rod.x < 0.1:
        return Command(
            rod.role, place, drive.turn.target, 1.0, 1.0
        )  # coming back from a kick would strike a rebound homeward
    if rod.role == Role.GOALKEEPER:
        post = table.goal_width / 2 - table.ball_radius - 0.01
        y = min(table.middle + post, max(table.middle - post, _in_the_way(style, rod, ball)))
        return Command(1, rod.position_for(y, place), style.keeper_trap, 1.0, 1.0)
    if max(ball.x, seen_x) > rod.x - rod.reach and not (seen_x < rod.x + rod.reach and ball.vx > 0.3):
        behind = min(ball.x, seen_x) < rod.x - 0.035 and drive.turn.place > 1.0  # coming down would pin it
        return Command(
            rod.role,
            rod.position_for(_in_the_way(style, rod, ball), place),
            style.wound if behind else style.trap,
            1.0,
            1.0,
        )
    arrival = ball.time_to(rod.x + _WEDGE, 0.5)
    position = rod.position_for(ball.y_after(arrival if ball.vx > 0.1 else 0.1), place)
    # The same wedge for a ball from behind. It is reached over the top, so the way back to a kick is clear too.
    catches = 0.7 < ball.vx < style.catches_up_to and (drive.turn.target > 4 or 0.1 < arrival < 0.5)
    return Command(rod.role, position, math.tau - style.catch if catches else style.wound, 1.0, 1.0)


def _in_the_way(style: Style, rod: Rod, ball: BallTrajectory) -> float:
    if ball.vx < -0.3 and (ball.vx < -1.2 or ball.x < rod.x + 0.11):
        return ball.y_after(ball.time_to(rod.x - _WEDGE, 0.8) if ball.x > rod.x - _WEDGE else 0.0)
    table, y = ball.table, ball.y_after(0.15)
    aim = min(table.middle + style.aim, max(table.middle - style.aim, y))
    line = aim + (y - aim) * (rod.x - _WEDGE) / max(ball.x, rod.x)
    if rod.role > Role.DEFENCE:
        return y + (line - y) * style.shade
    if ball.x < table.own_rods[1].x + 0.07:
        return line if rod.role == Role.GOALKEEPER else y
    # The defence shuts the near side of the line and the goalkeeper the far side.
    outward = math.copysign(1.0, y - table.middle)
    return line + outward * (style.defence_cover if rod.role == Role.DEFENCE else -style.keeper_cover)
