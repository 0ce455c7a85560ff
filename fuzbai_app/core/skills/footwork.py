"""Bringing a foot to one side of a slow ball without touching it on the way, and then touching it.

A ball that meets a foot rolls on at about the foot's speed. So a still foot stops it, and a creeping one moves it.
The touches need a hand's speed and an exact view of the ball, so only a person's assist calls them.
"""

import math

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.sliding import lead_time
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.table import Table

BEHIND, IN_FRONT = 1.0, -1.0  # the side of the ball that a foot is on
CLEARANCE = 0.003  # m beside the ball at which a foot may turn past it
SQUEEZE_OFFSET = 0.017  # m; a foot's corner squeezes out a ball that its flat would only pin
STEP_ASIDE, _HAND_STEP_ASIDE = 0.015, 0.01  # m beside the ball that a foot steps: with motors, and in a hand
_TURNING_PAST = 0.04  # s that a foot needs to turn past the ball, or to stand still in its way
_RAISED, _JUST_RAISED, _ON_SIDE = 0.25, 0.01, -0.07  # rad from touching the ball
_STAND_OFF, _PUSH_ROOM = 0.002, 0.008  # m from the ball before a touch, and m of travel that a push needs
_PINNED = 0.041  # m from the rod, beyond which the flat of a foot only pins the ball
_SQUEEZE_SPEED = 0.2  # m/s
_NEXT = 0.02  # s until a command has taken effect


def _offset_soon(drive: Drive, ball: BallTrajectory) -> float:
    return drive.rod.beside(drive.slide.place + drive.slide.speed * _TURNING_PAST, ball.y_after(_TURNING_PAST))


def is_clear(drive: Drive, ball: BallTrajectory, margin: float) -> bool:
    """Whether the feet can turn past the ball, with that many metres to spare."""
    now, soon = drive.rod.beside(drive.slide.place, ball.y), _offset_soon(drive, ball)
    return min(abs(now), abs(soon)) > drive.rod.side_reach + margin and now * soon > 0


def position_aside(drive: Drive, ball: BallTrajectory, step: float) -> float:
    """Where to slide so that the feet can turn past the ball: away from it, unless an end stop is in the way."""
    rod, place, soon = drive.rod, drive.slide.place, _offset_soon(drive, ball)
    side = math.copysign(rod.side_reach + step, rod.beside(place, ball.y_after(0.15)))
    position = place + (soon - side) / rod.travel
    return position if -0.02 < position < 1.02 else place + (soon + side) / rod.travel


def touching_angle(table: Table, ahead: float, side: float) -> float:
    """The angle at which a foot touches the ball from that side, by the law of cosines."""
    figure, away = table.figure, math.hypot(ahead, table.rod_height - table.ball_radius)
    apart = table.ball_radius + figure.foot_depth / 2
    cosine = (away * away + figure.toe**2 - apart * apart) / (2 * away * figure.toe)
    return table.bearing(ahead) + side * math.acos(min(1.0, cosine))


def _lift(drive: Drive, ball: BallTrajectory, side: float) -> float:
    """The angle by which the feet are short of touching the ball from that side."""
    return (drive.turn.place - touching_angle(ball.table, ball.x - drive.rod.x, side)) * side


def is_on_side(drive: Drive, ball: BallTrajectory, side: float) -> bool:
    return _lift(drive, ball, side) > _ON_SIDE


def _short_of_ball(drive: Drive, ball: BallTrajectory, position: float, angle: float) -> Command:
    """The command, but with a turn that ends before it would strike the ball."""
    rod, place = drive.rod, drive.turn.place
    if not is_clear(drive, ball, 0.0):
        ahead = ball.x - rod.x
        side = BEHIND if place > ball.table.bearing(ahead) else IN_FRONT
        coming = min(0.0, side * ball.vx) * 0.03
        touching = touching_angle(ball.table, ahead + side * (coming - 0.0005), side)
        angle = side * max(side * angle, min(side * place, side * touching))
    return Command(rod.role, position, angle, 1.0, 1.0)


def _slide_past(drive: Drive, ball: BallTrajectory, side: float, y: float, angle: float) -> Command:
    """A foot that is low would brush the ball on its way to y, so it is raised until it is nearly there."""
    rod, slide = drive.rod, drive.slide
    position = rod.position_for(y, slide.place)
    way = abs(position - slide.place) * rod.travel
    if way > 0.005 + abs(ball.vy) * _NEXT:
        touching = touching_angle(ball.table, ball.x - rod.x + ball.vx * _NEXT, side)
        angle = side * max(side * angle, side * touching + _RAISED / 2)
    if way > 0.015 and _lift(drive, ball, side) <= _JUST_RAISED:
        position = slide.place
    return _short_of_ball(drive, ball, position, angle)


def stand_at(drive: Drive, ball: BallTrajectory, side: float, angle: float, offset: float) -> Command:
    """Bring the feet to `angle` on that side of the ball, and the ball to that offset."""
    if is_on_side(drive, ball, side):
        return _slide_past(drive, ball, side, ball.y + ball.vy * lead_time(drive, ball) - offset, angle)
    rod, place, aside = drive.rod, drive.slide.place, position_aside(drive, ball, _HAND_STEP_ASIDE)
    if is_clear(drive, ball, _STAND_OFF):
        is_far = abs(rod.beside(place, ball.y)) > rod.side_reach + _HAND_STEP_ASIDE
        return Command(rod.role, place if is_far else aside, angle, 1.0, 1.0)
    waiting = drive.turn.place
    if is_on_side(drive, ball, -side):
        waiting = touching_angle(ball.table, ball.x - rod.x + ball.vx * _NEXT, -side) - side * _RAISED / 2
    return Command(rod.role, aside, waiting, 1.0, 1.0)


def block(drive: Drive, ball: BallTrajectory, side: float, ahead: float) -> Command:
    """Stand still on that side, where the ball will be when it is so far ahead."""
    angle = touching_angle(ball.table, ahead, side)
    if not is_on_side(drive, ball, side):
        return stand_at(drive, ball, side, angle, 0.0)
    return _slide_past(drive, ball, side, ball.y_after(ball.time_to(drive.rod.x + ahead, 0.2)), angle)


def push_across(drive: Drive, ball: BallTrajectory, side: float, speed: float) -> Command:
    """Push the ball from behind or from in front, at `speed` m/s."""
    table, rod, turn = ball.table, drive.rod, drive.turn
    ahead, toe = ball.x - rod.x, table.figure.toe
    offset = math.copysign(SQUEEZE_OFFSET, table.middle - ball.y) if -side * ahead > _PINNED else 0.0
    position = rod.position_for(ball.y + ball.vy * _NEXT - offset, drive.slide.place)
    lined_up = abs(position - drive.slide.place) * rod.travel < (0.002 if offset else 0.006)
    if lined_up and -0.012 < _lift(drive, ball, side) * toe < 2 * _STAND_OFF:
        speed = max(speed, _SQUEEZE_SPEED) if offset else speed
        return Command(rod.role, position, turn.place - side * 0.2, 1.0, speed / toe / turn.top_speed)
    return stand_at(drive, ball, side, touching_angle(table, ahead, side) + side * _STAND_OFF / toe, offset)


def place_beside(drive: Drive, ball: BallTrajectory, way: float, pushes: bool) -> float:
    """The nearest position from which a foot can push the ball that way along the rod, or stop it. Infinite if none."""
    rod, slide, best = drive.rod, drive.slide, math.inf
    coming = max(0.0, -way * ball.vy) / rod.travel
    for figure in range(rod.figures):
        beside = (ball.y - way * (rod.side_reach + _STAND_OFF) - rod.figure_y(0.0, figure)) / rod.travel
        sliding = 2 * math.sqrt(abs(beside - way * coming * _TURNING_PAST - slide.place) / slide.acceleration)
        place = beside - way * coming * (_TURNING_PAST + sliding)
        has_room = not pushes or 0.0 <= beside + way * _PUSH_ROOM / rod.travel <= 1.0
        if has_room and 0.0 <= place <= 1.0 and abs(place - slide.place) < abs(best - slide.place):
            best = place
    return best


def step_beside(drive: Drive, ball: BallTrajectory, way: float, position: float, angle: float) -> Command | None:
    """Go toward that position and angle, over the ball if it is in the way. It gives None once the foot is there."""
    rod, slide, turn = drive.rod, drive.slide, drive.turn
    left = (position - slide.place) * rod.travel * way  # toward the ball
    gap = way * rod.beside(slide.place, ball.y) - rod.side_reach
    closing = max(0.0, slide.speed * rod.travel * way)
    braking = closing / (slide.acceleration * rod.travel) * (closing / 2 + max(0.0, -way * ball.vy))
    if gap > braking - _STAND_OFF and -0.03 < left < gap + _STAND_OFF:  # nothing is in the way
        slack = _STAND_OFF + abs(ball.vy) * 0.07
        if -slack < left < slack + _STAND_OFF and abs(turn.place - angle) < 0.1 and closing < 0.1:
            return None
        if gap > 0.0:
            return Command(rod.role, position, angle, 1.0, 1.0)
        return _short_of_ball(drive, ball, position, angle)
    ahead = ball.x - rod.x
    side = IN_FRONT if turn.place < ball.table.bearing(ahead) - 0.15 else BEHIND
    raised = touching_angle(ball.table, ahead + ball.vx * _TURNING_PAST, side) + side * _RAISED
    if _lift(drive, ball, side) > _JUST_RAISED:
        return Command(rod.role, position, raised, 1.0, 1.0)
    if is_on_side(drive, ball, side) or abs(rod.beside(slide.place, ball.y)) > rod.side_reach - 2 * _STAND_OFF:
        return Command(rod.role, slide.place, raised, 1.0, 1.0)
    return stand_at(drive, ball, side, raised, 0.0)
