"""One of a person's hands, on one rod."""

import math
from dataclasses import dataclass, replace

from fuzbai_app.agents.guard import LIFTED, guard_angle
from fuzbai_app.agents.levels import heading_to_goal
from fuzbai_app.agents.path import Path
from fuzbai_app.agents.striker import FOLLOW_THROUGH, Kick, Striker, is_playable
from fuzbai_app.table.commands import Command
from fuzbai_app.table.drives import Drive
from fuzbai_app.table.frames import TICK

_TAP_SPEED, _HOLD_SPEED = 0.12, 1.3  # m/s
_HOLD_AFTER = 0.3  # s
_KEY_TURN = 9.0  # rad/s
_STICK_ANGLE = 1.5
_SOFT = 0.1  # share of the turning speed
_SNAP = 0.05  # m beside the ball, within which a kick lines itself up
_KICK_WAITS = 45  # ticks for which a kick waits for its moment
_ANGLED = 0.4  # rad, of a kick made while sliding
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


class Hand:
    def __init__(self, rod: int, assisted: bool) -> None:
        self.rod = rod
        self._assisted = assisted
        self._grip = Grip()
        self._tapped: Grip | None = None
        self._sliding = 0.0  # seconds, signed
        self._striker = Striker()
        self._waiting = self._since_kick = 0
        self._soft = self._plain = False
        self._since_turn = _LINGER

    @property
    def busy(self) -> bool:
        return self._waiting > 0 or self._plain or self._striker.swinging()

    def take(self, rod: int) -> None:
        if rod != self.rod:
            self.rod, self._striker, self._waiting, self._plain = rod, Striker(), 0, False
            self._since_turn = _LINGER

    def hold(self, grip: Grip) -> None:
        self._grip = grip
        if not grip.analogue and (grip.slide or grip.turn):
            self._tapped = grip  # a tap shorter than a tick still counts

    def kick(self, soft: bool) -> None:
        if not self._striker.swinging():
            self._waiting, self._soft = _KICK_WAITS, soft

    def command(self, drive: Drive, ball: Path | None) -> Command:
        grip = self._grip
        if self._tapped and not (grip.slide or grip.turn):
            grip = replace(grip, slide=self._tapped.slide, turn=self._tapped.turn)
        self._tapped = None
        position = self._slide(drive, grip)
        power = _SOFT if self._soft else 1.0

        if ball is not None and (self._striker.swinging() or (self._waiting and self._can_play(drive, ball))):
            self._waiting = 0 if self._striker.swinging() else self._waiting - 1
            heading = _ANGLED * grip.slide if grip.slide else 0.0 if self._soft else heading_to_goal(ball)
            return self._striker.play(drive, ball, Kick(heading, power, tolerance=0.004 + 0.008 * abs(ball.vx)))
        if self._waiting and not self._plain:
            self._plain, self._since_kick = True, 0
        self._waiting = 0
        if self._plain:
            return self._plain_swing(drive, position, power)
        return Command(drive.rod.role, position, self._angle(drive, grip, ball))

    def _can_play(self, drive: Drive, ball: Path) -> bool:
        rod = drive.rod
        near = abs(rod.beside(drive.slide.place, ball.y_after(0.05))) < _SNAP
        return self._assisted and near and not self._plain and is_playable(rod, ball, fastest=3.0)

    def _plain_swing(self, drive: Drive, position: float, power: float) -> Command:
        """Back and through, wherever the ball may be."""
        self._since_kick += 1
        if self._since_kick <= 4 and drive.turn.place < 0.7:
            return Command(drive.rod.role, position, 0.9)
        self._since_kick = max(self._since_kick, 5)
        self._plain = self._since_kick < (24 if self._soft else 13)
        return Command(drive.rod.role, position, FOLLOW_THROUGH if self._plain else 0.0, 1.0, power)

    def _slide(self, drive: Drive, grip: Grip) -> float:
        rod, slide = drive.rod, drive.slide
        if not grip.slide:
            self._sliding = 0.0
            return slide.target if grip.point is None else rod.position_for(grip.point, slide.place)
        if grip.slide * self._sliding <= 0:
            self._sliding, slide.target = 0.0, slide.place
        self._sliding += math.copysign(TICK, grip.slide)
        effort = abs(grip.slide) if grip.analogue else min(1.0, abs(self._sliding) / _HOLD_AFTER)
        least = 0.0 if grip.analogue else _TAP_SPEED
        speed = least + (_HOLD_SPEED - least) * effort * effort
        return slide.target + math.copysign(speed * TICK / rod.travel, grip.slide)

    def _angle(self, drive: Drive, grip: Grip, ball: Path | None) -> float:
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
        if self._since_turn < _LINGER or not self._assisted:
            return drive.turn.target
        return 0.0 if ball is None else guard_angle(drive, ball)
