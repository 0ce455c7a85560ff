"""Gives each rod its part."""

import math
from collections.abc import Sequence
from dataclasses import replace

from fuzbai_app.agents.path import Path
from fuzbai_app.agents.player import Player
from fuzbai_app.agents.pro.carrier import Carrier
from fuzbai_app.agents.pro.rivals import Rivals
from fuzbai_app.agents.pro.stance import stance
from fuzbai_app.agents.pro.style import Style
from fuzbai_app.agents.sight import Sight
from fuzbai_app.table.commands import Command
from fuzbai_app.table.drives import Drive
from fuzbai_app.table.frames import TICK, Observation
from fuzbai_app.table.geometry import REACH


class Pro(Player):
    def __init__(self, style: Style | None = None) -> None:
        self._style = style or Style()
        self.begin(0)

    def begin(self, seed: int) -> None:
        self._sight, self._rivals = Sight(), Rivals()
        self._carriers = [Carrier(self._style, drive, self._rivals) for drive in self._sight.drives]
        self._ticks = 0

    def coached(self, drill: str) -> None:
        style = replace(self._style, passing=3.0, good=2.0) if drill == "passing" else self._style
        self._carriers = [Carrier(style, drive, self._rivals) for drive in self._sight.drives]

    def act(self, seen: Observation) -> Sequence[Command]:
        sight, commands = self._sight, []
        ball = sight.update(seen)
        self._rivals.update(*sight.rows)
        self._ticks += 1
        self._carriers[2].shot_blocked = sight.drives[3].turn.place > 4.6
        for k, (drive, carrier) in enumerate(zip(sight.drives, self._carriers, strict=True)):
            if k == 3 and (landing := self._carriers[2].pass_to) is not None:
                commands.append(self._await_pass(drive, landing))
                carrier.let_go()
                continue
            if ball is not None and (carrier.busy or self._has(drive, ball)):
                commands.append(carrier.play(ball, sight.lag * TICK))
                continue
            carrier.let_go()
            near = ball is not None and abs(ball.x - drive.rod.x) < 0.2
            if (self._ticks + k) % (2 if near else 3) == 0:  # a stance needs no more
                commands.append(
                    stance(self._style, drive, ball, sight.seen_x) if ball else Command(k + 1, 0.5, self._style.trap)
                )
        for command in commands:
            sight.ordered(command)
        return commands

    def _await_pass(self, drive: Drive, y: float) -> Command:
        rod, place = drive.rod, drive.slide.place
        self._carriers[2].pass_awaited = drive.turn.place > 4 and abs(rod.beside(place, y)) < 0.02
        return Command(rod.role, rod.position_for(y, place), math.tau - self._style.catch)

    def _has(self, drive: Drive, ball: Path) -> bool:
        """Whether the ball is this rod's to play. One that comes fast is trapped first."""
        rod = drive.rod
        ahead = ball.x - rod.x
        if ahead > REACH + 0.03 or not rod.reaches(rod.x, ball.y):
            return False
        if ball.vx > 0.2:
            being_caught = drive.turn.target > 4 and self._sight.seen_x < rod.x + 0.04 and ball.vx > 0.4
            return ahead + 0.2 * ball.vx > -REACH and ahead < REACH and ball.vx < 2.0 and not being_caught
        return ball.vx > -0.22 and ahead > -REACH - 0.002 and ahead + 0.1 * ball.vx < REACH
