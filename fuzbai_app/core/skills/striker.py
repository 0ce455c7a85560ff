"""Playing the ball with one rod: getting behind it, lining up, and kicking."""

import math
from typing import NamedTuple

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.swing import Swing
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.teams import Role

FOLLOW_THROUGH = -0.95
# Found in the twin, by how far ahead of the rod the ball lies.
_KICKABLE = -0.034, 0.05
_SQUEEZABLE = -0.057  # behind the kickable range, a foot's corner presses the ball out forward and aside
_SQUEEZE_OFFSET = 0.017
_CLEAR = 0.003  # m beyond a foot's reach to the side
_TOUCH = 0.3  # rad between a foot and the ball's centre when they meet


class Kick(NamedTuple):
    heading: float = 0.0  # rad from straight ahead, toward +y
    power: float = 1.0  # share of the turning speed
    tolerance: float = 0.006  # m of misalignment at which to kick anyway
    slide_speed: float = 1.0


def foot_offset(heading: float) -> float:
    """How far beside the ball's centre to strike it. The flat of the foot sends it straight, its corner aside."""
    size = abs(heading)
    return 0.0 if size < 0.06 else math.copysign(min(0.009 + size / 50, 0.022), heading)


def is_playable(rod: Rod, ball: BallTrajectory, fastest: float) -> bool:
    """Whether the ball is in this rod's reach, or about to be, and slow enough to play."""
    ahead = ball.x - rod.x
    soon = ahead + ball.vx * 0.15
    return (
        min(ahead, soon) < rod.reach and max(ahead, soon) > -rod.reach and abs(ball.vx) < fastest and rod.covers(ball.y)
    )


class Striker:
    def __init__(self) -> None:
        self._swing = Swing()

    def swinging(self) -> bool:
        return self._swing.left > 0

    def play(self, drive: Drive, ball: BallTrajectory, kick: Kick, may_kick: bool = True) -> Command:
        """The next tick's command for a rod that has the ball."""
        if self._swing.left > 0:
            return self._swing.go_on()
        rod, angle = drive.rod, drive.turn.place
        ahead = ball.x - rod.x
        bearing = ball.table.bearing(ahead)
        if ahead < _SQUEEZABLE and abs(ball.vx) < 0.03 and rod.role != Role.GOALKEEPER:
            return self._tap_back(drive, ball, kick)
        if angle < bearing and ahead > -rod.reach - 0.004:
            return self._get_behind(drive, ball, kick, bearing)

        seconds = _swing_time(drive, bearing, kick.power)
        then = ahead + ball.vx * seconds
        deep = then < _KICKABLE[0] and ball.vx < 0.08
        offset = foot_offset(kick.heading)
        if deep:
            # Toward the near wall from the goalkeeper, so that a slip can't cross the goal.
            inward = (ball.table.middle - ball.y) * (-1 if rod.role == Role.GOALKEEPER else 1)
            offset = math.copysign(_SQUEEZE_OFFSET, inward)
        position, miss = _line_up(drive, ball, offset, seconds)
        if abs(ball.vy) < 0.05 and position in (0.0, 1.0):  # the rod can get no nearer
            miss = 0.0 if abs(position - drive.slide.place) < 0.01 and abs(miss + offset) < 0.024 else miss

        # A foot wound no further than this still stops a ball that arrives early.
        wound = 0.65 if ball.vx < -0.3 else min(1.45, max(1.0, bearing + 0.8))
        in_range = (_SQUEEZABLE - 0.003 if deep else _KICKABLE[0]) < then < _latest(rod, ball.vx)
        ready = angle > min(wound - 0.1, bearing + _TOUCH + 0.7)
        if may_kick and in_range and ready and abs(miss) < (0.003 if deep else kick.tolerance):
            power = min(kick.power, 0.12) if deep else kick.power
            return self._start(Command(rod.role, position, FOLLOW_THROUGH, kick.slide_speed, power), drive)
        return Command(rod.role, position, wound, kick.slide_speed, 1.0)

    def _start(self, swing: Command, drive: Drive) -> Command:
        way = abs(swing.angle - drive.turn.place)
        return self._swing.start(swing, 5 + round(70 * way / (drive.turn.top_speed * swing.turn_speed)))

    def _get_behind(self, drive: Drive, ball: BallTrajectory, kick: Kick, bearing: float) -> Command:
        """The foot is in front of the ball: step aside, and only then wind up."""
        rod, slide = drive.rod, drive.slide
        now = rod.beside(slide.place, ball.y)
        soon = rod.beside(slide.place + slide.speed * 0.04, ball.y_after(0.04))
        if min(abs(now), abs(soon)) > rod.side_reach + _CLEAR and now * soon > 0:
            return Command(rod.role, slide.place, 1.3, kick.slide_speed, 1.0)
        side = math.copysign(rod.side_reach + _CLEAR + 0.012, rod.beside(slide.place, ball.y_after(0.15)))
        position = slide.place + (soon - side) / rod.travel
        if not -0.02 < position < 1.02:
            position = slide.place + (soon + side) / rod.travel
        return Command(rod.role, position, min(0.0, bearing - _TOUCH - 0.15), kick.slide_speed, 1.0)

    def _tap_back(self, drive: Drive, ball: BallTrajectory, kick: Kick) -> Command:
        """The ball is too far behind to bring forward: a soft tap is better than a foul."""
        rod = drive.rod
        position, miss = _line_up(drive, ball, 0.0, 0.05)
        if drive.turn.place > 0.45:
            clear = abs(miss) > rod.side_reach + _CLEAR
            aside = rod.position_for(ball.y + math.copysign(0.045, ball.table.middle - ball.y), drive.slide.place)
            return Command(rod.role, aside, 0.0 if clear else drive.turn.place, kick.slide_speed, 1.0)
        if abs(miss) < 0.005:
            return self._start(Command(rod.role, position, 1.3, kick.slide_speed, 0.07), drive)
        return Command(rod.role, position, 0.0, kick.slide_speed, 1.0)


def _latest(rod: Rod, vx: float) -> float:
    """How far ahead a ball may be for a kick: one that is coming is worth waiting for."""
    return 0.035 if vx < -0.06 else _KICKABLE[1] if vx < -0.015 else rod.reach - 0.002


def _swing_time(drive: Drive, bearing: float, power: float) -> float:
    way = max(0.05, drive.turn.place - bearing - _TOUCH)
    return max(math.sqrt(2 * way / drive.turn.acceleration), way / (drive.turn.top_speed * power))


def _line_up(drive: Drive, ball: BallTrajectory, offset: float, seconds: float) -> tuple[float, float]:
    """The position to order, and by how much a foot would miss its spot if it struck in `seconds`."""
    rod, slide = drive.rod, drive.slide
    miss = rod.beside(slide.place + slide.speed * seconds, ball.y_after(seconds) - offset)
    # A drive aims to stop at its target, so to keep up with the ball it must be sent ahead of it.
    acceleration = slide.acceleration * rod.travel
    lead = abs(ball.vy) / (2 * acceleration) + 0.01
    arrival = ball.time_to(rod.x + math.copysign(0.03, -ball.vx), 0.3)
    if arrival < 0.3:
        lead = max(lead, arrival)
    return rod.position_for(ball.y_after(lead) - offset, slide.place), miss
