"""What a person's inputs mean while their rod has the ball."""

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.play.seats.person import aiming
from fuzbai_app.play.seats.person.carrying import PASS_SHARE, BallCarry, share_for
from fuzbai_app.play.seats.person.steering import Grip

_FULL_POWER = 40  # ticks
_AIM_PER_METRE = 1.0  # of slope, for the way that the rod would have slid
_KEY_LEAD = 0.06  # m ahead of the ball that a key keeps its goal
_DRAG = 0.012  # m that the mouse must go with Stop down, before the ball follows it
_MOVED = 0.06  # m
_AIMED = 0.03  # of slope
_THROUGH = -0.7  # rad, at which a swing is over
_LONGEST_SWING = 60  # ticks


class HeldBall:
    def __init__(self, grip: Grip) -> None:
        self._carrier = BallCarry()
        self.soft = self.moved = self.over = False
        self._wound = 0  # ticks
        self._pressed = self._released = False
        self._swing: Command | None = None
        self._swung = 0
        self._from_y: float | None = None
        self._pointed = grip.point
        # A slide that brought the rod to the ball must not go on to move or aim it.
        self._stale_slide = 0.0 if grip.analogue else grip.slide
        self._sliding = False

    @property
    def holding(self) -> bool:
        return self._carrier.holding and not self.swinging

    @property
    def swinging(self) -> bool:
        return self._swing is not None

    @property
    def slope(self) -> float:
        return self._carrier.slope

    @property
    def aimed(self) -> bool:
        return abs(self.slope) > _AIMED

    @property
    def power(self) -> float:
        return min(1.0, self._wound / _FULL_POWER)

    def press(self, soft: bool) -> None:
        if not self._released:
            self._pressed, self.soft = True, soft

    def command(self, drive: Drive, ball: BallTrajectory, grip: Grip, step: float) -> Command:
        """`step` is how far the person's slide would have moved the rod."""
        if self._swing:
            self._swung += 1
            self.over = (drive.turn.place < _THROUGH and self._swung > 2) or self._swung > _LONGEST_SWING
            return self._swing
        if grip.slide != self._stale_slide:
            self._stale_slide = 0.0
        if self.holding and not self._released and not self._stale_slide:
            if grip.stop:
                self._move(ball, grip)
            else:
                self._aim(ball, grip, step)
        if self._pressed and not self._released:
            self._wound += 1
            self._released = self.soft or not grip.wind
        if not self._released:
            return self._carrier.keep(drive, ball, self.power)
        power = 0.0 if self.soft else self.power
        command, swings = self._carrier.kick(drive, ball, power, PASS_SHARE if self.soft else share_for(power))
        self._swing = command if swings else None
        return command

    def _move(self, ball: BallTrajectory, grip: Grip) -> None:
        holder = self._carrier.holder
        if grip.slide:
            holder.goal = ball.y + grip.slide * _KEY_LEAD
        elif self._sliding:
            holder.goal = None
        elif grip.point is not None and (self._pointed is None or abs(grip.point - self._pointed) > _DRAG):
            holder.goal = self._pointed = grip.point
        self._sliding = bool(grip.slide)
        if self._from_y is None and holder.goal is not None:
            self._from_y = ball.y
        self.moved = self.moved or (self._from_y is not None and abs(ball.y - self._from_y) > _MOVED)

    def _aim(self, ball: BallTrajectory, grip: Grip, step: float) -> None:
        carrier, self._pointed = self._carrier, grip.point
        if self._sliding:  # Stop was let go first
            carrier.holder.goal, self._sliding, self._stale_slide = None, False, 0.0 if grip.analogue else grip.slide
            return
        slope = carrier.slope + step * _AIM_PER_METRE
        if grip.point is not None:
            slope = (grip.point - ball.y) / (ball.table.length - ball.x)
        carrier.slope = min(aiming.STEEPEST, max(-aiming.STEEPEST, slope))
