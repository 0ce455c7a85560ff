"""A rod's two drives: their targets, limits and dead band, in red's view."""

import math

from fuzbai_app.core.config.params import Drives
from fuzbai_app.core.physics.motion import advance
from fuzbai_app.core.table.rod import Rod

TORQUE = 2.1  # N·m
MOTOR_FORCE = 13.0  # N
HUMAN_FORCE = 80.0


class Axis:
    """One direction of motion: a slide in shares of travel, or a turn in radians."""

    __slots__ = ("acceleration", "moving", "place", "share", "speed", "target", "top_speed")

    def __init__(self, place: float) -> None:
        self.top_speed = self.acceleration = self.share = 1.0
        self.put(place)

    def put(self, place: float) -> None:
        self.place = self.target = place
        self.speed = 0.0
        self.moving = False

    def advance(self, seconds: float) -> None:
        target, share = self.target, self.share
        place, speed = advance(self.place, self.speed, target, self.top_speed * share, self.acceleration, seconds)
        self.place, self.speed, self.moving = place, speed, speed != 0.0 or (place != target and share > 0.0)

    def arrive(self, place: float, speed: float) -> None:
        """Take on what `motion.advance` gave. The bitwise operators spare compiled code a branch."""
        self.place, self.speed = place, speed
        self.moving = (speed != 0.0) | ((place != self.target) & (self.share > 0.0))

    def stray(self, seconds: float) -> float:
        """No more than this can it move in that time."""
        if not self.moving:
            return 0.0
        speed = abs(self.speed)
        way = abs(self.target - self.place) + speed * speed / self.acceleration
        return min(way, (speed + self.acceleration * seconds / 2) * seconds)


class Drive:
    def __init__(self, rod: Rod, params: Drives) -> None:
        self.rod = rod
        self.slide, self.turn = Axis(0.5), Axis(0.0)
        self._direction = 0.0
        self.configure(params, human=False)

    def configure(self, params: Drives, human: bool) -> None:
        limits = params.human if human else params.motor(self.rod.role)
        self.human = human
        self.force = HUMAN_FORCE if human else MOTOR_FORCE
        self.slide.top_speed = limits.slide_speed / self.rod.travel
        self.slide.acceleration = limits.slide_acceleration / self.rod.travel
        self.turn.top_speed, self.turn.acceleration = limits.turn_speed, limits.turn_acceleration
        self._dead_band = 0.0 if human else params.dead_band
        self._zero_speed = 0.0 if human or params.zero_speed_holds else 1.0

    def put(self, position: float, angle: float) -> None:
        self.slide.put(position)
        self.turn.put(angle)
        self.slide.share = self.turn.share = 1.0
        self._direction = 0.0

    def order(self, position: float, angle: float, slide_speed: float, turn_speed: float) -> None:
        """Values out of range are clamped, as on the real table."""
        slide, turn = self.slide, self.turn
        position = 0.0 if position < 0.0 else 1.0 if position > 1.0 else position
        change = position - slide.target
        if change and (change * self._direction >= 0.0 or abs(change) > self._dead_band):
            slide.target, self._direction = position, change
        turn.target = angle if self.human or abs(angle) < math.tau else math.copysign(math.tau, angle)
        slide.share = 1.0 if slide_speed >= 1.0 else slide_speed if slide_speed > 0.0 else self._zero_speed
        turn.share = 1.0 if turn_speed >= 1.0 else turn_speed if turn_speed > 0.0 else self._zero_speed
        slide.moving = slide.moving or slide.target != slide.place
        turn.moving = turn.moving or turn.target != turn.place

    def halt(self) -> None:
        """Brake both axes and stay until the next order."""
        self.slide.share = self.turn.share = 0.0

    def advance(self, seconds: float) -> None:
        slide = self.slide
        if slide.moving:
            slide.advance(seconds)
            if not 0.0 <= slide.place <= 1.0:
                self.meet_end_stops()
        if self.turn.moving:
            self.turn.advance(seconds)

    def meet_end_stops(self) -> None:
        slide = self.slide
        if not 0.0 <= slide.place <= 1.0:
            slide.place, slide.speed = min(1.0, max(0.0, slide.place)), 0.0
