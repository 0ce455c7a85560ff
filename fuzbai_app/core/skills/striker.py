"""Kicking a ball wherever it lies and however it rolls: getting behind it, lining up, and swinging."""

import math
from typing import NamedTuple

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills import aiming, footwork, sliding
from fuzbai_app.core.skills.kicking import CONTACT, FOLLOW_THROUGH, LIFTED, Swing
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.teams import Role

_NEAREST, _FURTHEST = -0.034, 0.05  # m ahead, between which the flat of a foot kicks the ball
_DEEPEST = -0.057  # m ahead; as far back as this, a foot's corner squeezes the ball out forward and aside
_SQUEEZE_TOLERANCE = 0.003  # m
_SQUEEZE_POWER, _TAP_POWER = 0.12, 0.07  # shares of the top turning speed
_GAIN, _STRAIGHT = 50, 0.06  # as in `aiming`: it doesn't know yet where it will meet the ball
_HALF_WOUND = 0.65  # rad; a foot that is wound no further still stops a ball that arrives early


class Kick(NamedTuple):
    heading: float  # rad from straight ahead, toward +y
    power: float  # share of the top turning speed
    tolerance: float  # m of misalignment at which to kick anyway
    slide_speed: float  # share of the top sliding speed


def comes_in_reach(rod: Rod, ball: BallTrajectory, seconds: float) -> bool:
    """Whether the ball is under the rod at some time from now until then."""
    ahead = ball.x - rod.x
    soon = ahead + ball.vx * seconds
    return min(ahead, soon) < rod.reach and max(ahead, soon) > -rod.reach


class Striker:
    def __init__(self) -> None:
        self._swing = Swing()

    def swinging(self) -> bool:
        return self._swing.ticks_left > 0

    def play(self, drive: Drive, ball: BallTrajectory, kick: Kick, may_kick: bool) -> Command:
        """The next tick's command for a rod that has the ball."""
        if self._swing.ticks_left > 0:
            return self._swing.go_on()
        rod, angle = drive.rod, drive.turn.place
        ahead = ball.x - rod.x
        bearing = ball.table.bearing(ahead)
        if ahead < _DEEPEST and abs(ball.vx) < 0.03 and rod.role != Role.GOALKEEPER:
            return self._tap_back(drive, ball, kick)
        if angle < bearing and ahead > -rod.reach - 0.004:
            return _get_behind(drive, ball, kick, bearing)

        way = max(0.05, angle - bearing - CONTACT)
        seconds = max(math.sqrt(2 * way / drive.turn.acceleration), way / (drive.turn.top_speed * kick.power))
        then = ahead + ball.vx * seconds
        squeezes = then < _NEAREST and ball.vx < 0.08
        offset = aiming.offset_for(kick.heading, _GAIN, _STRAIGHT)
        if squeezes:  # the goalkeeper squeezes toward the near wall, so that a slip can't cross the goal
            inward = (ball.table.middle - ball.y) * (-1 if rod.role == Role.GOALKEEPER else 1)
            offset = math.copysign(footwork.SQUEEZE_OFFSET, inward)
        position, miss = _line_up(drive, ball, offset, seconds)
        at_end_stop = position in (0.0, 1.0) and abs(position - drive.slide.place) < 0.01
        if at_end_stop and abs(ball.vy) < 0.05 and abs(miss + offset) < 0.024:  # the rod can get no nearer
            miss = 0.0

        wound = _HALF_WOUND if ball.vx < -0.3 else min(1.45, max(1.0, bearing + 0.8))
        in_range = (_DEEPEST - _SQUEEZE_TOLERANCE if squeezes else _NEAREST) < then < _furthest(rod, ball.vx)
        ready = angle > min(wound - 0.1, bearing + CONTACT + 0.7)
        if may_kick and in_range and ready and abs(miss) < (_SQUEEZE_TOLERANCE if squeezes else kick.tolerance):
            power = min(kick.power, _SQUEEZE_POWER) if squeezes else kick.power
            return self._start(Command(rod.role, position, FOLLOW_THROUGH, kick.slide_speed, power), drive)
        return Command(rod.role, position, wound, kick.slide_speed, 1.0)

    def _start(self, swing: Command, drive: Drive) -> Command:
        """The swing stands for 70% of the time that the whole turn takes, and five ticks more."""
        way = abs(swing.angle - drive.turn.place)
        return self._swing.start(swing, 5 + round(70 * way / (drive.turn.top_speed * swing.turn_speed)))

    def _tap_back(self, drive: Drive, ball: BallTrajectory, kick: Kick) -> Command:
        """The ball is too far behind to bring forward, and a soft tap backward is better than a foul."""
        rod = drive.rod
        position, miss = _line_up(drive, ball, 0.0, 0.05)
        if drive.turn.place > 0.45:  # the feet must first come down beside the ball
            clear = abs(miss) > rod.side_reach + footwork.CLEARANCE
            aside = rod.position_for(ball.y + math.copysign(0.045, ball.table.middle - ball.y), drive.slide.place)
            return Command(rod.role, aside, 0.0 if clear else drive.turn.place, kick.slide_speed, 1.0)
        if abs(miss) < 0.005:
            return self._start(Command(rod.role, position, LIFTED, kick.slide_speed, _TAP_POWER), drive)
        return Command(rod.role, position, 0.0, kick.slide_speed, 1.0)


def _get_behind(drive: Drive, ball: BallTrajectory, kick: Kick, bearing: float) -> Command:
    """The foot is in front of the ball, so it steps aside before it winds up."""
    rod = drive.rod
    if footwork.is_clear(drive, ball, footwork.CLEARANCE):
        return Command(rod.role, drive.slide.place, LIFTED, kick.slide_speed, 1.0)
    angle = min(0.0, bearing - CONTACT - 0.15)
    return Command(rod.role, footwork.position_aside(drive, ball, footwork.STEP_ASIDE), angle, kick.slide_speed, 1.0)


def _furthest(rod: Rod, vx: float) -> float:
    """How far ahead a ball may be for a kick. A ball that is coming nearer is worth waiting for."""
    return 0.035 if vx < -0.06 else _FURTHEST if vx < -0.015 else rod.reach - 0.002


def _line_up(drive: Drive, ball: BallTrajectory, offset: float, seconds: float) -> tuple[float, float]:
    """The position to order, and by how much a foot would miss its spot if it struck in `seconds`."""
    rod, slide = drive.rod, drive.slide
    miss = rod.beside(slide.place + slide.speed * seconds, ball.y_after(seconds) - offset)
    lead, arrival = sliding.lead_time(drive, ball), ball.time_to(rod.x + math.copysign(0.03, -ball.vx), 0.3)
    if arrival < 0.3:
        lead = max(lead, arrival)
    return rod.position_for(ball.y_after(lead) - offset, slide.place), miss
