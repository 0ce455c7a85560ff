"""Gives each rod its part."""

import math
from dataclasses import replace

from fuzbai_app.core.physics.drives import Drive
from fuzbai_app.core.skills.control import has_ball
from fuzbai_app.core.skills.estimator import StateEstimator
from fuzbai_app.core.skills.rivals import Rivals
from fuzbai_app.core.skills.trajectory import BallTrajectory
from fuzbai_app.core.skills.trapping import CATCH, INCOMING, OVER_THE_TOP
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import TICK, Row
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.tactics.pro.carrier import Carrier
from fuzbai_app.core.tactics.pro.stance import stance
from fuzbai_app.core.tactics.pro.style import Style
from fuzbai_app.core.tactics.tactic import Tactic

_MIDFIELD, _ATTACK = 2, 3
_IN_THE_WAY = 4.6  # rad beyond which feet that are going to catch would block a shot
_LINED_UP, _NEAR = 0.02, 0.2  # m beside a pass, and m from the ball


class ProTactic(Tactic):
    def __init__(self, style: Style, table: Table) -> None:
        self._style, self.estimator, self._rivals = style, StateEstimator(table), Rivals()
        self._carriers = [Carrier(style) for _ in table.own_rods]
        self._ticks = 0

    def coached(self, drill: str) -> None:
        if drill == "passing":
            self._carriers = [Carrier(replace(self._style, passing=3.0, good=2.0)) for _ in self._carriers]

    def look(self, table: Table, first: Row, second: Row) -> BallTrajectory | None:
        ball = self.estimator.update(table, first, second)
        self._rivals.update(first, second)
        self._ticks += 1
        self._carriers[_MIDFIELD].shot_blocked = self.estimator.drives[_ATTACK].turn.place > _IN_THE_WAY
        return ball

    def command(self, k: int, ball: BallTrajectory | None) -> Command | None:
        drive, carrier = self.estimator.drives[k], self._carriers[k]
        if k == _ATTACK and not math.isnan(self._carriers[_MIDFIELD].pass_to):
            carrier.let_go()
            return self._await_pass(drive, self._carriers[_MIDFIELD].pass_to)
        if ball is None:
            carrier.let_go()
            return None if (self._ticks + k) % 3 else Command(k + 1, 0.5, self._style.trap, 1.0, 1.0)
        if (carrier.in_use and carrier.control.busy()) or (
            ball.vx > INCOMING and has_ball(drive, ball, self.estimator.seen_x)
        ):
            return carrier.play(drive, self._rivals, ball, self.estimator.lag * TICK)
        if carrier.in_use:
            carrier.let_go()
        if (self._ticks + k) % (2 if abs(ball.x - drive.rod.x) < _NEAR else 3):  # a stance needs no faster rate
            return None
        return stance(self._style, drive, ball, self.estimator.seen_x)

    def _await_pass(self, drive: Drive, y: float) -> Command:
        rod, place = drive.rod, drive.slide.place
        self._carriers[_MIDFIELD].pass_awaited = (
            drive.turn.place > OVER_THE_TOP and abs(rod.beside(place, y)) < _LINED_UP
        )
        return Command(rod.role, rod.position_for(y, place), CATCH, 1.0, 1.0)
