"""A rod that has stopped the ball: it holds it, moves it, aims, and kicks when told."""

import math

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills import kicking
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.play.seats.person import aiming, footwork
from fuzbai_app.play.seats.person.footwork import BEHIND
from fuzbai_app.play.seats.person.holding import Holder

PASS_SHARE = 0.2  # of the turning speed
_TAP_SHARE, _FULL_SHARE = 0.3, 0.62
_SPEED = 9.5  # m/s of the ball, for the whole turning speed
_READY, _WOUND = 1.25, 1.9  # rad
_THROUGH = -0.95
_SETTLED = 0.16  # m/s
_CLEAN = -0.028, 0.058  # m ahead of the rod
_FURTHEST = 0.056  # m from the rod, beyond which no foot brings the ball back
_CONTACT = 0.002  # s from the first touch to the middle of the blow
_PATIENCE = 50  # ticks that a kick waits for the foot to be just right


def can_carry(rod: Rod, ball: BallTrajectory) -> bool:
    ahead = ball.x - rod.x
    stays = abs(ahead) < rod.reach and abs(ahead + ball.vx * 0.05) < _FURTHEST
    return stays and abs(ball.vx) < 0.45 and abs(ball.vy) < 1.3 and rod.covers(ball.y)


def has_lost(rod: Rod, ball: BallTrajectory) -> bool:
    ahead = ball.x - rod.x
    return min(abs(ahead), abs(ahead + ball.vx * 0.2)) > _FURTHEST + 0.002 or not rod.covers(ball.y)


def share_for(power: float) -> float:
    return _TAP_SHARE + power * (_FULL_SHARE - _TAP_SHARE)


class BallCarry:
    def __init__(self) -> None:
        self.holder = Holder()
        self.slope = 0.0
        self.holding = False  # the ball has been slow once
        self._waited = 0

    def keep(self, drive: Drive, ball: BallTrajectory, power: float) -> Command:
        """Wind up for `power`, whenever the ball needs no touch."""
        self.holding = self.holding or math.hypot(ball.vx, ball.vy) < _SETTLED
        return self.holder.command(drive, ball) or self._line_up(drive, ball, power, share_for(power), 0.0)

    def kick(self, drive: Drive, ball: BallTrajectory, power: float, share: float) -> tuple[Command, bool]:
        """The next command, and whether it is the swing."""
        rod, turn = drive.rod, drive.turn
        self._waited += 1
        self.holder.goal = None
        bearing = ball.table.bearing(ball.x - rod.x)
        seconds = kicking.swing_time(turn, bearing, share) + _CONTACT
        ahead = ball.x - rod.x + ball.vx * seconds
        late = self._waited > _PATIENCE
        if not (_CLEAN[0] < ahead < _CLEAN[1] or self._waited > 2 * _PATIENCE):
            return self.keep(drive, ball, power), False
        command = self._line_up(drive, ball, power, share, seconds)
        near = abs(command.position - drive.slide.place) * rod.travel < 0.001 + 0.5 * _sweep(drive, seconds)
        wound = footwork.is_on_side(drive, ball, BEHIND) and turn.place > command.angle - 0.3
        if wound and (late or (near and abs(drive.slide.speed) * rod.travel < 0.25 + abs(ball.vy))):
            return command._replace(angle=_THROUGH, turn_speed=share), True
        return command, False

    def _line_up(self, drive: Drive, ball: BallTrajectory, power: float, share: float, seconds: float) -> Command:
        rod = drive.rod
        met = BallTrajectory(ball.table, ball.x + ball.vx * seconds, ball.y + ball.vy * seconds, ball.vx, ball.vy)
        slope = aiming.possible_slope(self.slope, rod, met)
        offset = aiming.offset_for(slope, met.x - rod.x, ball.vy, _SPEED * share)
        command = footwork.stand_at(drive, ball, BEHIND, _READY + power * (_WOUND - _READY), offset)
        if seconds and footwork.is_on_side(drive, ball, BEHIND) and drive.turn.place > 0.9:
            return command._replace(position=rod.position_for(met.y - offset, drive.slide.place))
        return command


def _sweep(drive: Drive, seconds: float) -> float:
    """Metres that a slide can go from rest to rest in that time."""
    return drive.slide.acceleration * drive.rod.travel * seconds * seconds / 4
