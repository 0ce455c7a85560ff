"""A swing at the ball: how long it takes, where it meets the ball, and keeping it up once it has begun."""

import math
from typing import NamedTuple

from fuzbai_app.core.physics.drives import Axis, Drive
from fuzbai_app.core.skills import sliding
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command

LIFTED = 1.3  # rad; the feet are out of a shot's way, and ready to kick
WOUND = 1.9  # rad; the feet are wound up for the hardest kick
FULLY_WOUND = 3.0  # rad; feet beyond this are on their way over the top
FOLLOW_THROUGH = -0.95  # rad; from here to a catch is just short of a spin foul
CONTACT = 0.3  # rad between a foot and the ball's centre when they meet
DEEPEST_KICK = -0.038  # m ahead; a ball further back can't be kicked cleanly
PASS_POWER = 0.22  # share of the top turning speed
_RUN_UP = 0.55  # rad that a foot must be behind the ball's centre for a kick
_SETTLED = 25  # rad/s; a rod that turns faster is still winding up
_SLIDE_MARGIN = 0.85  # the share of the slide's range that a kick counts on


class Meeting(NamedTuple):
    """How a kick that began now would meet the ball."""

    seconds: float
    ahead: float
    y: float
    position: float  # the middle of the positions that the rod can reach by then
    offset: float  # of the ball, with the rod at that position
    leeway: float  # m by which the slide can still change that offset
    possible: bool


def swing_time(turn: Axis, bearing: float, power: float) -> float:
    """Seconds until feet that are at rest meet a ball at that bearing. `power` is a share of the top turning speed."""
    way, top = max(0.1, min(turn.place, FULLY_WOUND) - bearing - CONTACT), turn.top_speed * power
    if 2 * way * turn.acceleration < top * top:
        return math.sqrt(2 * way / turn.acceleration)
    return way / top + top / (2 * turn.acceleration)


def meeting(drive: Drive, ball: BallTrajectory, power: float) -> Meeting:
    rod, turn, ahead = drive.rod, drive.turn, ball.x - drive.rod.x
    bearing = ball.table.bearing(ahead + ball.vx * swing_time(turn, ball.table.bearing(ahead), power))
    seconds = swing_time(turn, bearing, power)
    then, y = ahead + ball.vx * seconds, ball.y_after(seconds)
    low, high = sliding.span(drive, seconds)
    wound = bearing + _RUN_UP < turn.place < FULLY_WOUND and abs(turn.speed) < _SETTLED
    middle, leeway = (low + high) / 2, (high - low) / 2 * rod.travel * _SLIDE_MARGIN
    return Meeting(seconds, then, y, middle, rod.beside(middle, y), leeway, wound and DEEPEST_KICK < then < rod.reach)


def correction(met: Meeting, offset: float) -> float:
    """The metres that the rod slides during the swing, to come as near to that offset as it can."""
    return min(met.leeway, max(-met.leeway, met.offset - offset))


class Swing:
    """A kick under way. Its command stands until its ticks have run out, whatever the cameras say."""

    def __init__(self) -> None:
        self.ticks_left = self._drive = 0
        self._position = self._angle = self._slide_speed = self._turn_speed = 0.0

    def start(self, command: Command, ticks: int) -> Command:
        self._drive, self._position, self._angle, self._slide_speed, self._turn_speed = command
        self.ticks_left = ticks
        return command

    def go_on(self) -> Command:
        self.ticks_left -= 1
        return Command(self._drive, self._position, self._angle, self._slide_speed, self._turn_speed)
