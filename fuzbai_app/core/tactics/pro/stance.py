"""A rod without the ball: it traps what comes at it, catches passes, and lets its own side's shots through."""

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills import guard, trapping
from fuzbai_app.core.skills.kicking import WOUND
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.teams import Role
from fuzbai_app.core.tactics.pro.style import Style

_INSIDE_POST = 0.01  # m
_COVERS_FROM = 0.07  # m in front of the defence, from where goalkeeper and defence share the goal


def stance(style: Style, drive: Drive, ball: BallTrajectory, seen_x: float) -> Command:
    rod, place = drive.rod, drive.slide.place
    if guard.is_rebounding(drive, ball):
        return Command(rod.role, place, drive.turn.target, 1.0, 1.0)
    if rod.role == Role.GOALKEEPER:
        y, angle = guard.between_posts(rod, ball, _in_the_way(style, rod, ball), _INSIDE_POST), trapping.FIRM_TRAP
    elif guard.must_block(rod, ball, seen_x):
        stays_up = drive.turn.place > 1.0 and guard.is_under_heel(rod, ball, seen_x)
        y, angle = _in_the_way(style, rod, ball), WOUND if stays_up else style.trap
    else:
        arrival = trapping.time_to_catch(rod, ball)
        y = ball.y_after(arrival if ball.vx > 0.1 else 0.1)
        angle = trapping.CATCH if trapping.can_catch(drive, ball, arrival) else WOUND
    return Command(rod.role, rod.position_for(y, place), angle, 1.0, 1.0)


def _in_the_way(style: Style, rod: Rod, ball: BallTrajectory) -> float:
    if guard.is_incoming(rod, ball):
        return trapping.y_at_trap(rod, ball)
    y = ball.y_after(guard.ANTICIPATION)
    line = guard.shot_line(ball, y, rod.x - trapping.WEDGE, rod, style.aim)
    if rod.role > Role.DEFENCE:
        return y + (line - y) * style.shade
    if ball.x < ball.table.own_rods[1].x + _COVERS_FROM:
        return line if rod.role == Role.GOALKEEPER else y
    return line + guard.cover_shift(rod, ball, y, style.defence_cover, style.keeper_cover)
