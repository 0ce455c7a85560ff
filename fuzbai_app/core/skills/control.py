"""The moves of a rod that has the ball. A tactic begins one, and it runs on over the following ticks."""

import math
from typing import NamedTuple

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills import sliding, trapping
from fuzbai_app.core.skills.kicking import FOLLOW_THROUGH, FULLY_WOUND, LIFTED, WOUND, Meeting, correction
from fuzbai_app.core.skills.striker import Kick, Striker
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command

_SHOT_TICKS, _PASS_TICKS, _STOP_TICKS, _APPROACH_TICKS, _PUSH_TICKS = 9, 14, 45, 50, 20  # the most that each takes
_OUTGOING, _TOO_FAST_OUT, _TOO_FAST_IN = 0.2, 2.0, -1.2  # m/s forward
_NUDGEABLE_SPEED, _NUDGEABLE_AHEAD = 0.12, 0.05  # m/s and m, either way
_IN_PLACE, _FOOT_DOWN = 0.004, 0.3  # m and rad from where a nudge starts


class Nudge(NamedTuple):
    """The foot comes down beside the ball and moves it along the rod, to be met by this figure or the next."""

    run_up: float  # m between the foot and the ball
    distance: float  # m for which the foot pushes
    speed: float  # m/s


SOFT_NUDGE, HARD_NUDGE = Nudge(0.005, 0.011, 0.17), Nudge(0.016, 0.014, 0.45)


def has_ball(drive: Drive, ball: BallTrajectory, seen_x: float) -> bool:
    """Whether the ball is in this rod's reach, or about to be. `seen_x` is where the cameras last had it."""
    rod, ahead = drive.rod, ball.x - drive.rod.x
    if ball.vx < trapping.INCOMING:
        within = ball.vx > _TOO_FAST_IN and ahead > -0.01 and ahead + 0.1 * ball.vx < rod.reach and seen_x > rod.x
    elif ball.vx > _OUTGOING:
        being_caught = drive.turn.target > trapping.OVER_THE_TOP and seen_x < rod.x + 0.04 and ball.vx > 0.4
        within = -rod.reach - 0.2 * ball.vx < ahead < rod.reach and ball.vx < _TOO_FAST_OUT and not being_caught
    else:
        within = ahead > -rod.reach - 0.002 and ahead + 0.1 * ball.vx < rod.reach
    return within and rod.covers(ball.y)


def can_nudge(drive: Drive, ball: BallTrajectory, way: float, nudge: Nudge) -> bool:
    """Whether the ball lies still enough, and the rod has the travel. `way` is 1 toward +y, and -1 toward -y."""
    rod, ahead = drive.rod, ball.x - drive.rod.x + 0.3 * ball.vx
    still = abs(ball.vy) < _NUDGEABLE_SPEED and abs(ball.vx) < _NUDGEABLE_SPEED
    if not (still and abs(ahead) < _NUDGEABLE_AHEAD and drive.turn.place < FULLY_WOUND):
        return False
    start = rod.position_for(ball.y - way * (rod.side_reach + nudge.run_up), drive.slide.place)
    return 0.0 < start < 1.0 and 0.0 < start + way * (nudge.run_up + nudge.distance) / rod.travel < 1.0


def line_up(drive: Drive, ball: BallTrajectory, offset: float) -> Command:
    """Keep the ball at that offset with the feet wound up, or ready to trap it while it comes in fast."""
    return sliding.follow(drive, ball.y - offset, ball.vy, trapping.TRAP if ball.vx < trapping.INCOMING else WOUND)


class BallControl(Striker):
    def __init__(self) -> None:
        super().__init__()
        self._way = self._run_up = self._stroke = self._speed = 0.0
        self._pushed_from = math.nan  # the position at which the foot came down
        self.let_go()

    def let_go(self) -> None:
        self.stopping = self.nudging = 0  # ticks left

    def busy(self) -> bool:
        return self._swing.ticks_left > 0 or self.nudging > 0 or self.stopping > 0

    def begin_kick(self, drive: Drive, met: Meeting, offset: float, power: float) -> Command:
        position = met.position + correction(met, offset) / drive.rod.travel
        swing = sliding.swing_through(drive, position, met.seconds, FOLLOW_THROUGH, power)
        return self._swing.start(swing, _SHOT_TICKS if power == 1.0 else _PASS_TICKS)

    def begin_stop(self, ball: BallTrajectory) -> None:
        self.stopping, self._way = _STOP_TICKS, math.copysign(1.0, ball.vx)

    def begin_nudge(self, way: float, nudge: Nudge) -> None:
        self.nudging, self._way, self._pushed_from = _APPROACH_TICKS, way, math.nan
        self._run_up, self._stroke, self._speed = nudge.run_up, nudge.run_up + nudge.distance, nudge.speed

    def go_on(self, drive: Drive, ball: BallTrajectory) -> Command:
        """The next command of the move that it is busy with."""
        if self._swing.ticks_left > 0:
            return self._swing.go_on()
        if self.nudging:
            return self._nudge(drive, ball)
        self.stopping = self.stopping - 1 if ball.vx * self._way > trapping.STOPPED else 0
        return trapping.stop(drive, ball, self._way)

    def dig_out(self, drive: Drive, ball: BallTrajectory, may_kick: bool) -> Command:
        """Get behind a ball that is too far back for a clean kick, and kick it straight ahead if it may."""
        return self.play(drive, ball, Kick(0.0, 1.0, 0.008, 1.0), may_kick)

    def _nudge(self, drive: Drive, ball: BallTrajectory) -> Command:
        rod, slide, way = drive.rod, drive.slide, self._way
        bearing = ball.table.bearing(ball.x - rod.x)
        self.nudging -= 1
        if not math.isnan(self._pushed_from):
            if (slide.place - self._pushed_from) * way * rod.travel > self._stroke:
                self.nudging = 0
            return sliding.push(drive, way, self._speed, bearing)
        position = rod.position_for(ball.y_after(0.05) - way * (rod.side_reach + self._run_up), slide.place)
        there = abs(position - slide.place) * rod.travel < _IN_PLACE
        if there and abs(drive.turn.place - bearing) < _FOOT_DOWN:
            self._pushed_from, self.nudging = slide.place, _PUSH_TICKS
        return Command(rod.role, position, bearing if there else LIFTED, 1.0, 1.0)
