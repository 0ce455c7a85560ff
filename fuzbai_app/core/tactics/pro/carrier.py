"""Pro's choices for a rod that has the ball: it waits for a lane or makes one, and then shoots or passes."""

import math

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills import trapping
from fuzbai_app.core.skills.control import SOFT_NUDGE, BallControl, can_nudge, line_up
from fuzbai_app.core.skills.kicking import DEEPEST_KICK, FULLY_WOUND, PASS_POWER, WOUND, Meeting, correction, meeting
from fuzbai_app.core.skills.rivals import Rivals
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.teams import Role
from fuzbai_app.core.tactics.pro.lanes import Lanes, lanes_for
from fuzbai_app.core.tactics.pro.style import Style

_NEAREST, _FURTHEST = -0.036, 0.05  # m ahead, between which it likes to kick
_STILL = 0.012  # m/s
_REPLAN = 5  # ticks
_AMBITION = 0.3, 0.4, 0.7, 1.0  # shares of `Style.good` that each rod waits for, from goalkeeper to attack
_STOP_FORWARD, _STOP_BACKWARD = 0.16, 0.09  # s before a ball rolls out of reach, at which it is stopped
_HURRIED, _LAST_MOMENT = 0.06, 0.025  # s before then, at which it kicks half wound up, and takes a poor kick
_WIDEST, _WIDEST_AT_ALL = 0.021, 0.025  # m of offset


class Carrier:
    def __init__(self, style: Style) -> None:
        self._style, self.control = style, BallControl()
        self.pass_awaited = self.shot_blocked = False  # by the rods in front
        self.let_go()

    def let_go(self) -> None:
        self._held, self._nudged = 0, False  # ticks, and whether it has used its one nudge
        self._worth, self._offset, self._passes = 0.0, 0.0, False  # of the kick that it plans
        self.pass_to = math.nan  # the y at which the attack should wait
        self.control.let_go()
        self.in_use = False

    def play(self, drive: Drive, rivals: Rivals, ball: BallTrajectory, lag: float) -> Command:
        style, control, rod = self._style, self.control, drive.rod
        self.in_use = True
        self._held = style.patience // 4 if control.nudging else self._held + 1
        if control.busy():
            return control.go_on(drive, ball)
        met = meeting(drive, ball, PASS_POWER if self._passes else 1.0)
        bearing = ball.table.bearing(ball.x - rod.x)
        too_deep = met.ahead < DEEPEST_KICK and ball.vx < _STILL
        if too_deep or drive.turn.place < bearing or (self._held > 2.5 * style.patience and met.ahead < _FURTHEST):
            return control.dig_out(drive, ball, True)

        left, x = _time_left(met.ahead, ball.vx), rod.x + min(_FURTHEST, max(_NEAREST, met.ahead))
        lanes = lanes_for(style, rivals, rod, BallTrajectory(ball.table, x, met.y, ball.vx, ball.vy), lag + met.seconds)
        if self._held % _REPLAN == 1:
            reach = 0.004 + 0.12 * min(1.0, max(0.0, left))  # m that the rod can slide in the time left
            self._worth, self._offset, self._passes = lanes.best(met.offset, reach, self._passes)
            self.pass_to = lanes.landing(self._offset) if self._passes else math.nan
            inward = math.copysign(1.0, ball.table.middle - ball.y)
            if self._wants_nudge(drive, ball, left) and can_nudge(drive, ball, inward, SOFT_NUDGE):
                self._nudged = True
                control.begin_nudge(inward, SOFT_NUDGE)
                return control.go_on(drive, ball)
        offset = met.offset - correction(met, self._offset)
        if self._can_kick(drive, ball, met, bearing, left) and self._wants_kick(lanes, offset, left):
            self._held = 0
            return control.begin_kick(drive, met, self._offset, PASS_POWER if self._passes else 1.0)
        if trapping.can_stop(drive, ball, _STOP_FORWARD, _STOP_BACKWARD):
            control.begin_stop(ball)
            return control.go_on(drive, ball)
        return line_up(drive, ball, self._offset)

    def _can_kick(self, drive: Drive, ball: BallTrajectory, met: Meeting, bearing: float, left: float) -> bool:
        angle, stretch = drive.turn.place, 0.003 if self._held > self._style.patience else -0.003
        furthest = _FURTHEST if ball.vx < -trapping.STOPPED else drive.rod.reach + stretch
        wound = WOUND - 0.6 < angle < WOUND + 0.5 or (left < _HURRIED and bearing + 0.5 < angle < FULLY_WOUND)
        attack_is_ready = self.pass_awaited if self._passes else not self.shot_blocked
        return wound and attack_is_ready and DEEPEST_KICK < met.ahead < furthest

    def _wants_kick(self, lanes: Lanes, offset: float, left: float) -> bool:
        """What it asks of a kick falls as its patience runs out."""
        style = self._style
        hurry = self._held / style.patience
        if abs(offset) > _WIDEST:
            return hurry > 1.5 and abs(offset) < _WIDEST_AT_ALL  # the rod can get no nearer
        if hurry > 1.4:
            return True
        worth = lanes.worth(offset, self._passes)
        if left < _LAST_MOMENT:
            return worth >= style.last_chance
        good = style.good * _AMBITION[lanes.rod.role - 1]
        return worth >= max(style.choosy * self._worth, good * min(1.0, 2 * (1 - hurry))) * min(1.0, 1.8 - hurry)

    def _wants_nudge(self, drive: Drive, ball: BallTrajectory, left: float) -> bool:
        settled = abs(ball.vy) < 0.06 and left > 0.55 and -0.03 < ball.x - drive.rod.x < 0.04 and self._held > 8
        return settled and self._worth < self._style.nudge_below and not self._nudged and drive.rod.role > Role.DEFENCE


def _time_left(ahead: float, vx: float) -> float:
    """Seconds until the ball has rolled out of the range for a kick."""
    if ahead > _FURTHEST and vx > -0.005:
        return 0.0
    return ((_FURTHEST if vx > 0 else _NEAREST) - ahead) / vx if abs(vx) > _STILL else math.inf
