"""One rod with the ball: it waits for a lane or makes one, and shoots or passes."""

import math

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills import sliding
from fuzbai_app.core.skills.rivals import Rivals
from fuzbai_app.core.skills.striker import Kick, Striker
from fuzbai_app.core.skills.swing import Swing
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.teams import Role
from fuzbai_app.core.tactics.pro.lanes import PASS_POWER, Lanes, lanes_for
from fuzbai_app.core.tactics.pro.style import Style

_NEAREST, _FURTHEST = -0.036, 0.05  # m ahead of the rod at which a kick is clean
_THROUGH = -0.95  # from here to the forward wedge is just short of a spin
_REPLAN = 5  # ticks
_AMBITION = 0.3, 0.4, 0.7, 1.0  # from goalkeeper to attack
_BESIDE = 0.005  # m between a foot that comes down and the ball


class Carrier:
    def __init__(self, style: Style) -> None:
        self._style = style
        self._rescuer = Striker()  # for a ball that is behind the foot, or too deep for a clean kick
        self._swing = Swing()
        self.pass_awaited = self.shot_blocked = False  # by the rods in front
        self.let_go()

    def let_go(self) -> None:
        self._held = 0
        self._worth, self._offset, self._passes = 0.0, 0.0, False  # of the kick that it plans
        self.pass_to = math.nan  # where the attack should wait
        self._stopping, self._stop_way = 0, 0.0
        self._nudge, self._nudging = 0.0, 0  # its direction, and ticks left
        self._nudged_at = math.nan

    def busy(self) -> bool:
        return self._swing.left > 0 or self._nudging > 0 or self._stopping > 0 or self._rescuer.swinging()

    def play(self, drive: Drive, rivals: Rivals, ball: BallTrajectory, lag: float) -> Command:
        style, rod, angle = self._style, drive.rod, drive.turn.place
        self._held += 1
        if self._swing.left > 0:
            return self._swing.go_on()
        ahead = ball.x - rod.x
        bearing = ball.table.bearing(ahead)
        if self._nudging and not self._rescuer.swinging():
            return self._move_sideways(drive, ball, bearing)
        if self._stopping:
            return self._stop(drive, ball, ahead)
        seconds = sliding.swing_time(drive.turn, min(angle, 3.0) - bearing - 0.3, PASS_POWER if self._passes else 1.0)
        then = ahead + ball.vx * seconds
        if (
            self._rescuer.swinging()
            or (self._held > 2.5 * style.patience and then < _FURTHEST)
            or angle < bearing
            or (then < _NEAREST - 0.002 and ball.vx < 0.012)
        ):
            return self._rescuer.play(drive, ball, Kick(0.0, 1.0, 0.008, 1.0))
        left = ((_FURTHEST if ball.vx > 0 else _NEAREST) - then) / ball.vx if abs(ball.vx) > 0.012 else 9.0
        left = 0.0 if then > _FURTHEST and ball.vx > -0.005 else left  # creeping out of reach
        met = BallTrajectory(
            ball.table, rod.x + min(_FURTHEST, max(_NEAREST, then)), ball.y_after(seconds), ball.vx, ball.vy
        )
        lanes = lanes_for(style, rivals, rod, met, lag + seconds)
        low, high = sliding.span(drive, seconds)
        offset = rod.beside((low + high) / 2, met.y)
        if self._held % _REPLAN == 1:
            reach = 0.004 + 0.12 * min(1.0, max(0.0, left))
            self._worth, self._offset, self._passes = lanes.best(offset, reach, self._passes)
            self.pass_to = lanes.landing(self._offset) if self._passes else math.nan
            if self._wants_nudge(drive, ball, ahead, left):
                return self._move_sideways(drive, ball, bearing)
        play = (high - low) / 2 * rod.travel * 0.85
        shift = min(play, max(-play, offset - self._offset))  # what the slide can still put right during the swing
        furthest = _FURTHEST if ball.vx < -0.02 else rod.reach + (0.003 if self._held > style.patience else -0.003)
        ready = style.wound - 0.6 < angle < style.wound + 0.5 or (left < 0.06 and bearing + 0.5 < angle < 3)
        ready = ready and (self.pass_awaited if self._passes else not self.shot_blocked)
        if ready and _NEAREST - 0.002 < then < furthest and self._is_time(lanes, offset - shift, left):
            self._held = 0
            position = (low + high) / 2 + shift / rod.travel
            swing = sliding.swing_through(drive, position, seconds, _THROUGH, PASS_POWER if self._passes else 1.0)
            return self._swing.start(swing, 11 if self._passes else 9)
        if self._wants_stop(drive, ball, ahead):
            self._stopping, self._stop_way = 45, math.copysign(1.0, ball.vx)
            return self._stop(drive, ball, ahead)
        return sliding.follow(drive, ball.y - self._offset, ball.vy, style.wound)

    def _is_time(self, lanes: Lanes, offset: float, left: float) -> bool:
        style = self._style
        if abs(offset) > 0.021:
            return self._held > 1.5 * style.patience and abs(offset) < 0.025  # the rod can get no nearer
        if self._held > 1.4 * style.patience:
            return True
        worth = lanes.worth(offset, self._passes)
        if left < 0.025:
            return worth >= style.last_chance
        hurry = self._held / style.patience
        good = style.good * _AMBITION[lanes.rod.role - 1]
        return worth >= max(style.choosy * self._worth, good * min(1.0, 2 * (1 - hurry))) * min(1.0, 1.8 - hurry)

    def _wants_stop(self, drive: Drive, ball: BallTrajectory, ahead: float) -> bool:
        """A ball on its way out of reach is wedged, while there is time to bring the foot round."""
        if ball.vx > self._style.stops_above:
            return 0.07 < (0.036 - ahead) / ball.vx < 0.16 and drive.turn.place > 1.2
        return ball.vx < -0.02 and 0.0 < (-0.026 - ahead) / ball.vx < 0.09

    def _stop(self, drive: Drive, ball: BallTrajectory, ahead: float) -> Command:
        way, style = self._stop_way, self._style
        self._stopping = self._stopping - 1 if ball.vx * way > 0.02 else 0
        held_up = ahead * way > 0.03  # a prediction runs on through the foot
        y, vy = (ball.y - ball.vy * 0.02, ball.vy / 2) if held_up else (ball.y, ball.vy)
        return sliding.follow(drive, y, vy, math.tau - style.catch if way > 0 else style.catch - 0.03)

    def _wants_nudge(self, drive: Drive, ball: BallTrajectory, ahead: float, left: float) -> bool:
        rod, style = drive.rod, self._style
        still = abs(ball.vy) < 0.06 and left > 0.55 and -0.03 < ahead < 0.04
        if not (
            still and self._worth < style.nudge_below and self._held > 8 and not self._nudge and rod.role > Role.DEFENCE
        ):
            return False
        way = math.copysign(1.0, ball.table.middle - ball.y)
        start = rod.position_for(ball.y - way * (rod.side_reach + _BESIDE), drive.slide.place)
        if 0.0 < start < 1.0 and 0.0 < start + way * 0.02 / rod.travel < 1.0:
            self._nudge, self._nudging = way, 45
        return self._nudging > 0

    def _move_sideways(self, drive: Drive, ball: BallTrajectory, bearing: float) -> Command:
        """The foot comes down beside the ball and pushes it along the rod, to be met by this figure or the next."""
        rod, slide, way = drive.rod, drive.slide, self._nudge
        self._nudging -= 1
        if not math.isnan(self._nudged_at):
            if (slide.place - self._nudged_at) * way * rod.travel > 0.016:
                self._nudging, self._held = 0, self._style.patience // 4
            return Command(
                rod.role, self._nudged_at + way, bearing, self._style.nudge_speed / (slide.top_speed * rod.travel), 1.0
            )
        position = rod.position_for(ball.y - way * (rod.side_reach + _BESIDE), slide.place)
        there = abs(position - slide.place) * rod.travel < 0.003
        if there and abs(drive.turn.place - bearing) < 0.3:
            self._nudged_at, self._nudging = slide.place, 16
        return Command(rod.role, position, bearing if there else 1.3, 1.0, 1.0)
