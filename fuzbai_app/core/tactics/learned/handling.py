"""A rod with the ball: it carries out what was chosen, and says what can be chosen now."""

import math
from typing import NamedTuple

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills import sliding
from fuzbai_app.core.skills.striker import FOLLOW_THROUGH, Kick, Striker
from fuzbai_app.core.skills.swing import Swing
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.tactics.learned.guarding import CATCH, WOUND

# m from the foot's middle to the ball. The flat of the foot sends it straight, and beyond 9 mm its corner aside.
_ASIDE = (0.005, 0.0085, 0.0098, 0.0108, 0.0119, 0.013, 0.0143, 0.0158, 0.0175, 0.0195, 0.022)
OFFSETS = (*(-offset for offset in reversed(_ASIDE)), 0.0, *_ASIDE)
# What can be done at each offset, and then what has none.
LINE_UP, SHOOT, PASS, USES = 0, 1, 2, 3
FIRST_MOVE = len(OFFSETS) * USES
DIG_OUT, STOP, NUDGE_IN, NUDGE_OUT, PUSH_IN, PUSH_OUT, CHOICES = range(FIRST_MOVE, FIRST_MOVE + 7)

PASS_POWER = 0.22
_NEAREST = -0.038  # m ahead of the rod, behind which no kick is clean
_TRAP = 0.75  # rad
_COMING = -0.22  # m/s; a ball that comes faster is trapped while the rod waits
# For a nudge and a push along the rod: the run-up in m, the way through the ball, and the speed in m/s.
_RUN_UPS, _THROUGH, _SPEEDS = (0.005, 0.016), (0.011, 0.014), (0.17, 0.45)


class Meeting(NamedTuple):
    """How a kick that began now would meet the ball."""

    seconds: float
    ahead: float  # of the rod
    y: float
    position: float  # the middle of those that the rod can get to by then
    offset: float  # of the ball, at that position
    play: float  # m by which the slide can still change that
    possible: bool


def meeting(drive: Drive, ball: BallTrajectory, power: float) -> Meeting:
    rod, turn, ahead = drive.rod, drive.turn, ball.x - drive.rod.x
    seconds = sliding.swing_time(turn, min(turn.place, 3.0) - ball.table.bearing(ahead) - 0.3, power)
    bearing = ball.table.bearing(ahead + ball.vx * seconds)
    seconds = sliding.swing_time(turn, min(turn.place, 3.0) - bearing - 0.3, power)
    then, y = ahead + ball.vx * seconds, ball.y_after(seconds)
    low, high = sliding.span(drive, seconds)
    possible = bearing + 0.55 < turn.place < 3.0 and _NEAREST < then < rod.reach and abs(turn.speed) < 25
    middle, play = (low + high) / 2, (high - low) / 2 * rod.travel * 0.85
    return Meeting(seconds, then, y, middle, rod.beside(middle, y), play, possible)


def has_ball(drive: Drive, ball: BallTrajectory, seen_x: float) -> bool:
    rod, ahead = drive.rod, ball.x - drive.rod.x
    if ball.vx < _COMING:
        within = ball.vx > -1.2 and ahead > -0.01 and ahead + 0.1 * ball.vx < rod.reach and seen_x > rod.x
    elif ball.vx > 0.2:
        being_caught = drive.turn.target > 4 and seen_x < rod.x + 0.04 and ball.vx > 0.4
        within = -rod.reach - 0.2 * ball.vx < ahead < rod.reach and ball.vx < 2.0 and not being_caught
    else:
        within = ahead > -rod.reach - 0.002 and ahead + 0.1 * ball.vx < rod.reach
    return within and rod.covers(ball.y)


def can_stop(drive: Drive, ball: BallTrajectory) -> bool:
    """Whether there is time to bring a wedge round before the ball leaves."""
    ahead = ball.x - drive.rod.x
    if ball.vx > 0.03:
        return 0.06 < (0.036 - ahead) / ball.vx < 0.25 and drive.turn.place > 1.2
    return _COMING < ball.vx < -0.02 and 0.0 < (-0.026 - ahead) / ball.vx < 0.2


def can_push(drive: Drive, ball: BallTrajectory, way: float, hard: int) -> bool:
    rod, ahead = drive.rod, ball.x - drive.rod.x + 0.3 * ball.vx
    if not (abs(ball.vy) < 0.12 and abs(ball.vx) < 0.12 and -0.05 < ahead < 0.05 and drive.turn.place < 3):
        return False
    start = rod.position_for(ball.y - way * (rod.side_reach + _RUN_UPS[hard]), drive.slide.place)
    return 0.0 < start < 1.0 and 0.0 < start + way * (_RUN_UPS[hard] + _THROUGH[hard]) / rod.travel < 1.0


class Handler:
    def __init__(self) -> None:
        self._swing, self._digger = Swing(), Striker()  # the second is for a ball behind the foot
        self.let_go()

    def let_go(self) -> None:
        self.offset, self._digging = 0.0, False
        self._stopping = self._pushing = self._hard = 0  # the first two in ticks left
        self._way, self._pushed_from = 0.0, math.nan

    def busy(self) -> bool:
        return self._swing.left > 0 or self._pushing > 0 or self._stopping > 0 or self._digger.swinging()

    def begin(self, drive: Drive, ball: BallTrajectory, choice: int, inward: float) -> None:
        """`inward` is the sign of y toward the field's middle."""
        self._digging = choice == DIG_OUT
        if choice < FIRST_MOVE:
            self.offset = OFFSETS[choice // USES] * inward
            if choice % USES != LINE_UP:
                self._kick(drive, ball, 1.0 if choice % USES == SHOOT else PASS_POWER)
        elif choice == STOP:
            self._stopping, self._way = 45, math.copysign(1.0, ball.vx)
        elif choice != DIG_OUT:
            self._hard, outward = divmod(choice - NUDGE_IN, 2)
            self._pushing, self._way, self._pushed_from = 50, -inward if outward else inward, math.nan

    def _kick(self, drive: Drive, ball: BallTrajectory, power: float) -> None:
        met = meeting(drive, ball, power)
        position = met.position + min(met.play, max(-met.play, met.offset - self.offset)) / drive.rod.travel
        swing = sliding.swing_through(drive, position, met.seconds, FOLLOW_THROUGH, power)
        self._swing.start(swing, 9 if power == 1.0 else 14)

    def command(self, drive: Drive, ball: BallTrajectory) -> Command:
        if self._swing.left > 0:
            return self._swing.go_on()
        ahead = ball.x - drive.rod.x
        bearing = ball.table.bearing(ahead)
        if self._pushing:
            return self._push(drive, ball, bearing)
        if self._stopping:
            return self._stop(drive, ball, ahead)
        if self._digging or self._digger.swinging() or (drive.turn.place < bearing and ball.vx > _COMING):
            return self._digger.play(drive, ball, Kick(0.0, 1.0, 0.008, 1.0), self._digging)
        return sliding.follow(drive, ball.y - self.offset, ball.vy, _TRAP if ball.vx < _COMING else WOUND)

    def _stop(self, drive: Drive, ball: BallTrajectory, ahead: float) -> Command:
        way = self._way
        self._stopping = self._stopping - 1 if ball.vx * way > 0.02 else 0
        held_up = ahead * way > 0.03  # a prediction runs on through the foot
        y, vy = (ball.y - ball.vy * 0.02, ball.vy / 2) if held_up else (ball.y, ball.vy)
        return sliding.follow(drive, y, vy, CATCH if way > 0 else _TRAP)

    def _push(self, drive: Drive, ball: BallTrajectory, bearing: float) -> Command:
        """The foot comes down beside the ball and moves it along the rod, to be met by this figure or the next."""
        rod, slide, way, run_up = drive.rod, drive.slide, self._way, _RUN_UPS[self._hard]
        self._pushing -= 1
        if not math.isnan(self._pushed_from):
            if (slide.place - self._pushed_from) * way * rod.travel > run_up + _THROUGH[self._hard]:
                self._pushing = 0
            speed = _SPEEDS[self._hard] / (slide.top_speed * rod.travel)
            return Command(rod.role, self._pushed_from + way, bearing, speed, 1.0)
        position = rod.position_for(ball.y_after(0.05) - way * (rod.side_reach + run_up), slide.place)
        there = abs(position - slide.place) * rod.travel < 0.004
        if there and abs(drive.turn.place - bearing) < 0.3:
            self._pushed_from, self._pushing = slide.place, 20
        return Command(rod.role, position, bearing if there else 1.3, 1.0, 1.0)
