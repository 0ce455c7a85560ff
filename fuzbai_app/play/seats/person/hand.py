"""One of a person's hands, on one rod: it decides which skill their inputs ask for."""

from dataclasses import replace

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills import trapping
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.play.seats.person.assist import AssistSettings
from fuzbai_app.play.seats.person.first_time import FirstTimeKick
from fuzbai_app.play.seats.person.hand_state import Deeds, HandState
from fuzbai_app.play.seats.person.held_ball import HeldBall, can_hold, has_lost
from fuzbai_app.play.seats.person.recovery import Recovery
from fuzbai_app.play.seats.person.steering import Grip, Steering

__all__ = ["Grip", "Hand"]

_STOP_LASTS = 60  # ticks, after a tap
_ARRIVING = 0.175  # s before an awaited ball, from which the hand stays on its rod
_KICKED_SPEED, _KICKED_GAIN = 0.2, 0.15  # m/s that a ball must have, and must have gained, for a kick to count
_HARD_TURN = 0.6  # of a stick; less is a slip of the thumb while aiming


class Hand:
    def __init__(self, rod: int, settings: AssistSettings, rights_itself: bool) -> None:
        self.rod, self.deeds = rod, Deeds()
        self._settings, self._steering = settings, Steering(rights_itself)
        self._grip = Grip()
        self._tapped: Grip | None = None
        self._pressed: bool | None = None  # a kick's press, as whether it is soft
        self._since_press, self._hasty = settings.calm, False
        self._stopping = 0  # ticks left
        self._held: HeldBall | None = None
        self._kick: FirstTimeKick | None = None
        self._met = False  # whether the kick under way has met the ball
        self._ball: BallTrajectory | None = None
        self._receiving = False  # the ball that it waits for is about to arrive

    @property
    def busy(self) -> bool:
        return self._kick is not None or self._held is not None or self._pressed is not None or self._receiving

    @property
    def stopping(self) -> bool:
        return self._stopping > 0

    def state(self, drive: Drive, recovery: Recovery) -> HandState:
        held, ball, index = self._held, self._ball, drive.rod.index
        if held and ball and held.holding:
            line = held.marker(drive.rod, ball)
            return HandState(index, holding=True, marker=line, power=held.power, deeds=self.deeds)
        stopping = self._stopping > 0 and not recovery.share_left
        return HandState(index, stopping, recovering=recovery.share_left, deeds=self.deeds)

    def take(self, rod: int) -> None:
        if rod != self.rod:
            self.rod, self._held, self._kick, self._pressed = rod, None, None, None
            self._steering.forget_turn()

    def hold(self, grip: Grip) -> None:
        self._grip = grip
        if grip.stop:
            self.expect_ball(_STOP_LASTS)
        if not grip.analogue and (grip.slide or grip.turn):
            self._tapped = grip  # a tap shorter than a tick still counts

    def expect_ball(self, ticks: int) -> None:
        self._stopping = max(self._stopping, ticks)

    def kick(self, soft: bool) -> None:
        self._pressed, self._hasty, self._since_press = soft, self._since_press < self._settings.calm, 0

    def command(self, drive: Drive, ball: BallTrajectory | None, recovery: Recovery) -> Command:
        grip = self._grip
        if self._tapped and not (grip.slide or grip.turn):
            grip = replace(grip, slide=self._tapped.slide, turn=self._tapped.turn)
        pressed, before = self._pressed, self._ball
        self._tapped, self._pressed, self._ball = None, None, ball
        self._since_press += 1
        self._stopping = max(self._stopping - 1, int(grip.stop))
        self._receiving = bool(self._stopping and ball and _is_arriving(drive.rod, ball))
        if recovery.share_left:
            return Command(drive.rod.role, self._steering.position(drive, grip), 0.0)
        if ball and before and abs(before.x - drive.rod.x) < drive.rod.reach + 0.03:
            self._met = self._met or ball.vx > max(_KICKED_SPEED, before.vx + _KICKED_GAIN)
        self._take_or_lose_ball(drive, ball, grip)
        if pressed is not None and self._kick is None:
            self._press(drive, ball, pressed)
        if self._held and ball:
            return self._play_held(self._held, drive, ball, grip, recovery)
        position = self._steering.position(drive, grip)
        if kick := self._kick:
            command = kick.command(drive, ball, position, grip.slide)
            if kick.over:
                self._kicked(kick.soft, recovery)
            return command
        if self._stopping and not _turns(grip):
            if ball is None:
                return Command(drive.rod.role, position, trapping.HAND_TRAP)
            return trapping.receive(drive, ball, position, self._settings.stop_snap)
        return Command(drive.rod.role, position, self._steering.angle(drive, grip, ball))

    def _take_or_lose_ball(self, drive: Drive, ball: BallTrajectory | None, grip: Grip) -> None:
        rod, held = drive.rod, self._held
        if ball is None or (held and not held.swinging and (has_lost(rod, ball) or _turns(grip))):
            self._held = None
        elif self._settings.holds and self._stopping and not (held or self._kick or _turns(grip)):
            near = abs(rod.beside(drive.slide.place, ball.y)) < max(self._settings.stop_snap, rod.side_reach + 0.005)
            self._held = HeldBall(grip) if near and can_hold(rod, ball) else None

    def _press(self, drive: Drive, ball: BallTrajectory | None, soft: bool) -> None:
        self._stopping = 0
        if self._held:
            self._held.press(soft)
        else:
            self._kick, self._met = FirstTimeKick(drive, ball, self._settings, soft, self._hasty), False

    def _play_held(self, held: HeldBall, drive: Drive, ball: BallTrajectory, grip: Grip, recovery: Recovery) -> Command:
        was_holding, had_moved = held.holding, held.moved
        self._met = self._met and held.swinging
        command = held.command(drive, ball, grip, self._steering.step(grip))
        if held.holding and not was_holding and not held.swinging:
            self._count("stops")
        if held.moved and not had_moved:
            self._count("moves")
        if held.over:
            if self._met and held.aimed:
                self._count("aimed")
            self._kicked(held.soft, recovery)
        return command

    def _kicked(self, soft: bool, recovery: Recovery) -> None:
        self._held = self._kick = None
        self._stopping = 0
        if self._met:
            self._count("passes" if soft else "shots")
        else:
            self._count("misses")
            recovery.begin(self._settings.recovery)

    def _count(self, deed: str) -> None:
        self.deeds = self.deeds._replace(**{deed: getattr(self.deeds, deed) + 1})


def _is_arriving(rod: Rod, ball: BallTrajectory) -> bool:
    return abs(ball.x - rod.x) < rod.reach or ball.time_to(rod.x, _ARRIVING) < _ARRIVING


def _turns(grip: Grip) -> bool:
    return grip.lift or abs(grip.turn) > max(_HARD_TURN, abs(grip.slide) if grip.analogue else 0.0)
