"""What a person's inputs mean while their rod has the ball."""

import math

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills import aiming, footwork, kicking
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.play.seats.person.holding import Holder
from fuzbai_app.play.seats.person.steering import Grip

_PASS_SHARE, _TAP_SHARE, _FULL_SHARE = 0.2, 0.3, 0.62  # of a hand's top turning speed
_BALL_SPEED = 9.5  # m/s, after a kick at the whole of that speed
_FULL_POWER, _PATIENCE, _LONGEST_SWING = 40, 50, 60  # ticks to wind up, to get the foot just right, and to swing
_FASTEST_ACROSS, _FASTEST_ALONG, _SETTLED = 0.45, 1.3, 0.16  # m/s of a ball that can be held, and of one that is
_FURTHEST = 0.056  # m from the rod, beyond which no foot brings the ball back
_CLEAN = -0.028, 0.058  # m ahead of the rod, between which a kick goes where it is aimed
_KEY_LEAD = 0.06  # m ahead of the ball that a key keeps its goal
_DRAG = 0.012  # m that the mouse must go with Stop down, before the ball follows it
_MOVED, _AIMED = 0.06, 0.03  # the metres and the slope that count as moving and aiming the ball
_SWUNG = -0.7  # rad at which a swing is over


def can_hold(rod: Rod, ball: BallTrajectory) -> bool:
    ahead = ball.x - rod.x
    stays = abs(ahead) < rod.reach and abs(ahead + ball.vx * 0.05) < _FURTHEST
    return stays and abs(ball.vx) < _FASTEST_ACROSS and abs(ball.vy) < _FASTEST_ALONG and rod.covers(ball.y)


def has_lost(rod: Rod, ball: BallTrajectory) -> bool:
    ahead = ball.x - rod.x
    return min(abs(ahead), abs(ahead + ball.vx * 0.2)) > _FURTHEST + 0.002 or not rod.covers(ball.y)


class HeldBall:
    def __init__(self, grip: Grip) -> None:
        self._holder, self._slope, self._settled = Holder(), 0.0, False
        self.soft = self.moved = self.over = False
        self._wound = self._waited = self._swung = 0  # ticks
        self._pressed = self._released = False
        self._swing: Command | None = None
        self._from_y: float | None = None
        self._pointed = grip.point
        # A slide that brought the rod to the ball must not go on to move or aim it.
        self._stale_slide = 0.0 if grip.analogue else grip.slide
        self._sliding = False

    @property
    def holding(self) -> bool:
        return self._settled and not self.swinging

    @property
    def swinging(self) -> bool:
        return self._swing is not None

    @property
    def aimed(self) -> bool:
        return abs(self._slope) > _AIMED

    @property
    def power(self) -> float:
        return min(1.0, self._wound / _FULL_POWER)

    def marker(self, rod: Rod, ball: BallTrajectory) -> tuple[tuple[float, float], ...]:
        """A kick's line from the ball to the far end, or to the side wall if that comes first."""
        table, way = ball.table, ball.table.length - ball.x
        if slope := aiming.reachable_slope(self._slope, rod, ball.y, ball.x - rod.x):
            wall = table.width - table.ball_radius if slope > 0 else table.ball_radius
            way = min(way, max(0.0, (wall - ball.y) / slope))
        return (ball.x, ball.y), (ball.x + way, ball.y + slope * way)

    def press(self, soft: bool) -> None:
        if not self._released:
            self._pressed, self.soft = True, soft

    def command(self, drive: Drive, ball: BallTrajectory, grip: Grip, step: float) -> Command:
        """`step` is how far the person's slide would have moved the rod."""
        if self._swing:
            self._swung += 1
            self.over = (drive.turn.place < _SWUNG and self._swung > 2) or self._swung > _LONGEST_SWING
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
        return self._kick(drive, ball) if self._released else self._keep(drive, ball)

    def _keep(self, drive: Drive, ball: BallTrajectory) -> Command:
        """It winds up whenever the ball needs no touch."""
        self._settled = self._settled or math.hypot(ball.vx, ball.vy) < _SETTLED
        if touch := self._holder.command(drive, ball):
            return touch
        return self._wind_up(drive, ball, self._offset(drive.rod, ball.y, ball.x - drive.rod.x, ball.vy))

    def _kick(self, drive: Drive, ball: BallTrajectory) -> Command:
        """It swings once the foot is wound up and all but still, since a hand's fast slide drags the ball aside."""
        rod, slide = drive.rod, drive.slide
        self._waited += 1
        self._holder.goal = None
        met = kicking.meeting(drive, ball, self._share())
        if not (_CLEAN[0] < met.ahead < _CLEAN[1] or self._waited > 2 * _PATIENCE):
            return self._keep(drive, ball)
        offset = self._offset(rod, met.y, met.ahead, ball.vy)
        command = self._wind_up(drive, ball, offset)
        if not (footwork.is_on_side(drive, ball, footwork.BEHIND) and drive.turn.place > command.angle - 0.3):
            return command
        command = command._replace(position=rod.position_for(met.y - offset, slide.place))
        rest_to_rest = slide.acceleration * rod.travel * met.seconds**2 / 4
        near = abs(command.position - slide.place) * rod.travel < 0.001 + rest_to_rest / 2
        if self._waited > _PATIENCE or (near and abs(slide.speed) * rod.travel < 0.25 + abs(ball.vy)):
            command = self._swing = command._replace(angle=kicking.FOLLOW_THROUGH, turn_speed=self._share())
        return command

    def _share(self) -> float:
        return _PASS_SHARE if self.soft else _TAP_SHARE + self.power * (_FULL_SHARE - _TAP_SHARE)

    def _offset(self, rod: Rod, y: float, ahead: float, vy: float) -> float:
        slope = aiming.reachable_slope(self._slope, rod, y, ahead)
        return aiming.offset_for_shot(slope, ahead, vy, _BALL_SPEED * self._share())

    def _wind_up(self, drive: Drive, ball: BallTrajectory, offset: float) -> Command:
        angle = kicking.LIFTED + (0.0 if self.soft else self.power) * (kicking.WOUND - kicking.LIFTED)
        return footwork.stand_at(drive, ball, footwork.BEHIND, angle, offset)

    def _move(self, ball: BallTrajectory, grip: Grip) -> None:
        holder = self._holder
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
        self._pointed = grip.point
        if self._sliding:  # Stop was let go first
            self._holder.goal, self._sliding, self._stale_slide = None, False, 0.0 if grip.analogue else grip.slide
            return
        slope = self._slope + step  # a metre of sliding turns the aim by a slope of 1
        if grip.point is not None:
            slope = (grip.point - ball.y) / (ball.table.length - ball.x)
        self._slope = min(aiming.STEEPEST, max(-aiming.STEEPEST, slope))
