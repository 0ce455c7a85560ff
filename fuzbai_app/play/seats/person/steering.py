"""A rod under a person's own keys, stick or mouse."""

import math
from dataclasses import dataclass

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.guard import guard_angle
from fuzbai_app.core.skills.kicking import LIFTED
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.frames import TICK

_TAP_SPEED, _HOLD_SPEED = 0.12, 1.3  # m/s
_HOLD_AFTER = 0.3  # s after which a key slides at full speed
_KEY_TURN = 9.0  # rad/s
_STICK_ANGLE = 1.5  # rad, with the stick at its end
_LINGER = 40  # ticks that a rod stays as it was turned


@dataclass(frozen=True, slots=True)
class Grip:
    """What a hand is holding down."""

    slide: float = 0.0  # -1 to 1, toward +y
    turn: float = 0.0  # -1 to 1, feet forward
    lift: bool = False
    analogue: bool = False  # a stick sets speed and angle outright; a key gathers them
    point: float | None = None  # y under the mouse
    stop: bool = False  # stops the ball; a held ball goes along with the slide
    wind: bool = False  # the kick's button is down: a held ball is kicked when it is let go, the later the harder


class Steering:
    def __init__(self, rights_itself: bool) -> None:
        self._rights_itself = rights_itself
        self._sliding = 0.0  # seconds, signed
        self._since_turn = _LINGER

    def forget_turn(self) -> None:
        self._since_turn = _LINGER

    def step(self, grip: Grip) -> float:
        """Metres to slide in this tick: a tap is fine, and a hold is fast."""
        if grip.slide * self._sliding <= 0:
            self._sliding = 0.0
        if not grip.slide:
            return 0.0
        self._sliding += math.copysign(TICK, grip.slide)
        effort = abs(grip.slide) if grip.analogue else min(1.0, abs(self._sliding) / _HOLD_AFTER)
        least = 0.0 if grip.analogue else _TAP_SPEED
        return math.copysign((least + (_HOLD_SPEED - least) * effort * effort) * TICK, grip.slide)

    def position(self, drive: Drive, grip: Grip) -> float:
        rod, slide = drive.rod, drive.slide
        begins = grip.slide * self._sliding <= 0
        if step := self.step(grip):
            return (slide.place if begins else slide.target) + step / rod.travel
        return slide.target if grip.point is None else rod.position_for(grip.point, slide.place)

    def angle(self, drive: Drive, grip: Grip, ball: BallTrajectory | None) -> float:
        self._since_turn += 1
        if grip.lift or (grip.turn and grip.analogue):
            self._since_turn = -1
            return LIFTED if grip.lift else -grip.turn * _STICK_ANGLE
        if grip.turn:
            self._since_turn = 1
            return drive.turn.target - grip.turn * _KEY_TURN * TICK
        if self._since_turn == 0:  # lift and stick spring back
            self._since_turn = _LINGER
            return 0.0
        if self._since_turn < _LINGER or not self._rights_itself:
            return drive.turn.target
        return 0.0 if ball is None else guard_angle(drive, ball)
