"""Bringing a foot to one side of a slow ball without touching it on the way, and then touching it.

A ball that meets a foot rolls on at about the foot's speed. So a still foot stops it, and a creeping one moves it.
"""

import math

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.table import Table

BEHIND, IN_FRONT = 1.0, -1.0  # the sign of a foot's angle from the ball's
_CLEAR = 0.002  # m beside a ball at which a foot may turn past it
_STEP_ASIDE = 0.01
_RAISED = 0.25  # rad beyond touching, at which a foot may slide past the ball
_STAND_OFF, _PUSH_ROOM = 0.002, 0.008  # m
_PLANTING = 0.04  # s that a foot needs to stand still in a ball's way
# Further from the rod than this, the flat of a foot only pins the ball. Its corner squeezes it out.
_PINNED, _SQUEEZE, _SQUEEZE_SPEED = 0.041, 0.0165, 0.2  # m, m, m/s


def touching_angle(table: Table, ahead: float, side: float) -> float:
    """The angle at which a foot touches a ball `ahead` of the rod, from that side."""
    figure, away = table.figure, math.hypot(ahead, table.rod_height - table.ball_radius)
    apart = table.ball_radius + figure.foot_depth / 2
    cosine = (away * away + figure.toe**2 - apart * apart) / (2 * away * figure.toe)
    return table.bearing(ahead) + side * math.acos(min(1.0, cosine))


def is_on_side(drive: Drive, ball: BallTrajectory, side: float) -> bool:
    """Whether the feet have turned past the ball, to that side of it."""
    return (drive.turn.place - touching_angle(ball.table, ball.x - drive.rod.x, side)) * side > -0.07


def _is_raised(drive: Drive, ball: BallTrajectory, side: float) -> bool:
    return (drive.turn.place - touching_angle(ball.table, ball.x - drive.rod.x, side)) * side > 0.01


def _is_clear(drive: Drive, ball: BallTrajectory, margin: float = _CLEAR) -> bool:
    rod, slide = drive.rod, drive.slide
    now = rod.beside(slide.place, ball.y)
    soon = rod.beside(slide.place + slide.speed * 0.02, ball.y + ball.vy * 0.04)
    return min(abs(now), abs(soon)) > rod.side_reach + margin


def _lead(drive: Drive, ball: BallTrajectory) -> float:
    """Seconds by which to send a slide ahead of the ball, since a drive aims to stop at its target."""
    return abs(ball.vy) / (2 * drive.slide.acceleration * drive.rod.travel) + 0.01


def _short_of_ball(drive: Drive, ball: BallTrajectory, position: float, angle: float) -> Command:
    """The command, but with a turn that ends before it would strike the ball."""
    rod, place = drive.rod, drive.turn.place
    if not _is_clear(drive, ball, 0.0):
        ahead = ball.x - rod.x
        side = BEHIND if place > ball.table.bearing(ahead) else IN_FRONT
        coming = min(0.0, side * ball.vx) * 0.03
        touching = touching_angle(ball.table, ahead + side * (coming - 0.0005), side)
        angle = side * max(side * angle, min(side * place, side * touching))
    return Command(rod.role, position, angle)


def _slide_past(drive: Drive, ball: BallTrajectory, side: float, position: float, angle: float) -> Command:
    """A foot that is low would brush the ball on its way, so it is raised until it is nearly there."""
    rod, slide = drive.rod, drive.slide
    way = abs(position - slide.place) * rod.travel
    if way > 0.005 + abs(ball.vy) * 0.02:
        touching = touching_angle(ball.table, ball.x - rod.x + ball.vx * 0.02, side)
        angle = side * max(side * angle, side * touching + _RAISED / 2)
    if way > 0.015 and not _is_raised(drive, ball, side):
        position = slide.place
    return _short_of_ball(drive, ball, position, angle)


def stand_at(drive: Drive, ball: BallTrajectory, side: float, angle: float, offset: float = 0.0) -> Command:
    """Toward `angle` on that side of the ball, with the ball `offset` beside the foot's middle."""
    rod, place = drive.rod, drive.slide.place
    ahead = ball.x - rod.x
    if is_on_side(drive, ball, side):
        y = ball.y + ball.vy * _lead(drive, ball) - offset
        return _slide_past(drive, ball, side, rod.position_for(y, place), angle)
    beside = rod.beside(place, ball.y)
    away = math.copysign(1.0, beside if abs(beside) > 0.012 or abs(ball.vy) < 0.03 else ball.vy)
    aside = place + (beside - away * (rod.side_reach + _STEP_ASIDE)) / rod.travel
    if not 0.0 <= aside + away * (_STEP_ASIDE - 2 * _CLEAR) / rod.travel <= 1.0:
        aside = place + (beside + away * (rod.side_reach + _STEP_ASIDE)) / rod.travel
    if _is_clear(drive, ball):
        return Command(rod.role, place if abs(beside) > rod.side_reach + _STEP_ASIDE else aside, angle)
    if is_on_side(drive, ball, -side):
        return Command(rod.role, aside, touching_angle(ball.table, ahead + ball.vx * 0.02, -side) - side * 0.12)
    return Command(rod.role, aside, drive.turn.place)


def block(drive: Drive, ball: BallTrajectory, side: float, ahead: float) -> Command:
    """Stand still on that side, where the ball will be when it is `ahead` of the rod."""
    rod = drive.rod
    angle = touching_angle(ball.table, ahead, side)
    if not is_on_side(drive, ball, side):
        return stand_at(drive, ball, side, angle)
    y = ball.y_after(ball.time_to(rod.x + ahead, 0.2))
    return _slide_past(drive, ball, side, rod.position_for(y, drive.slide.place), angle)


def push_across(drive: Drive, ball: BallTrajectory, side: float, speed: float) -> Command:
    """Push the ball from behind or in front."""
    table, rod, turn = ball.table, drive.rod, drive.turn
    ahead = ball.x - rod.x
    offset = math.copysign(_SQUEEZE, table.middle - ball.y) if -side * ahead > _PINNED else 0.0
    touching = touching_angle(table, ahead, side)
    position = rod.position_for(ball.y + ball.vy * 0.02 - offset, drive.slide.place)
    lined_up = abs(position - drive.slide.place) * rod.travel < (0.002 if offset else 0.006)
    gap = (turn.place - touching) * side * table.figure.toe
    if lined_up and -0.012 < gap < 2 * _STAND_OFF:
        speed = max(speed, _SQUEEZE_SPEED) if offset else speed
        return Command(rod.role, position, turn.place - side * 0.2, 1.0, speed / table.figure.toe / turn.top_speed)
    return stand_at(drive, ball, side, touching + side * _STAND_OFF / table.figure.toe, offset)


def place_beside(drive: Drive, ball: BallTrajectory, way: float, pushes: bool) -> float | None:
    """The position from which a foot can push the ball that way along the rod, or stop it coming, if there is one."""
    rod, slide = drive.rod, drive.slide
    coming = max(0.0, -way * ball.vy) / rod.travel
    first = (ball.y - way * (rod.side_reach + _STAND_OFF) - rod.first) / rod.travel
    possible = []
    for figure in range(rod.figures):
        beside = first - figure * rod.spacing / rod.travel
        seconds = _PLANTING + 2 * math.sqrt(abs(beside - way * coming * _PLANTING - slide.place) / slide.acceleration)
        place = beside - way * coming * seconds
        if 0.0 <= place <= 1.0 and (not pushes or 0.0 <= beside + way * _PUSH_ROOM / rod.travel <= 1.0):
            possible.append(place)
    return min(possible, key=lambda place: abs(place - slide.place), default=None)


def step_beside(drive: Drive, ball: BallTrajectory, way: float, position: float, angle: float) -> Command | None:
    """Toward that position and angle, over the ball if it is in the way. None once the foot is there."""
    rod, slide, turn = drive.rod, drive.slide, drive.turn
    left = (position - slide.place) * rod.travel * way  # toward the ball
    gap = way * rod.beside(slide.place, ball.y) - rod.side_reach
    closing = max(0.0, slide.speed * rod.travel * way)
    braking = closing / (slide.acceleration * rod.travel) * (closing / 2 + max(0.0, -way * ball.vy))
    if gap > braking - 0.002 and -0.03 < left < gap + 0.002:  # nothing is in the way
        there = -0.002 - abs(ball.vy) * 0.07 < left < 0.004 + abs(ball.vy) * 0.07 and abs(turn.place - angle) < 0.1
        if there and closing < 0.1:
            return None
        return Command(rod.role, position, angle) if gap > 0.0 else _short_of_ball(drive, ball, position, angle)
    ahead = ball.x - rod.x
    side = IN_FRONT if turn.place < ball.table.bearing(ahead) - 0.15 else BEHIND
    raised = touching_angle(ball.table, ahead + ball.vx * 0.04, side) + side * _RAISED
    if _is_raised(drive, ball, side):
        return Command(rod.role, position, raised)
    if is_on_side(drive, ball, side) or abs(rod.beside(slide.place, ball.y)) > rod.side_reach - 0.004:
        return Command(rod.role, slide.place, raised)
    return stand_at(drive, ball, side, raised)
