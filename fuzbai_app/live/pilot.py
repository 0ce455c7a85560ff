"""An armed connection: one player drives the motor rods under a speed cap, until it is disarmed."""

import math
import secrets

from fuzbai_app.agents.person import Person
from fuzbai_app.agents.player import Player
from fuzbai_app.live.sender import Sender
from fuzbai_app.live.watch import Health, Watch
from fuzbai_app.table.commands import Command
from fuzbai_app.table.frames import Frame, Observation
from fuzbai_app.table.geometry import OWN_RODS, wrap_angle

# Never 0, which holds an axis on some tables and means full speed on others.
CREEP = 0.02


def unfit(health: Health, frame: Frame) -> str:
    """Why the table can't be driven just now."""
    if health.stale:
        return f"The connection is lost. {health.fault}" if health.fault else "The data is stale."
    if not health.motors_ready:
        return "The table's motors are not ready."
    if any(math.isnan(frame.rod_position[rod.index] + frame.rod_angle[rod.index]) for rod in OWN_RODS):
        return "The cameras don't see all of the motor rods."
    return ""


class Pilot:
    def __init__(self, watch: Watch, player: Player, cap: float) -> None:
        self.player, self.cap, self._watch = player, cap, watch
        self.sender = Sender(watch.address)
        self._stands = [
            (float(watch.frame.rod_position[r.index]), float(watch.frame.rod_angle[r.index])) for r in OWN_RODS
        ]
        player.begin(secrets.randbits(32))

    def tick(self, frame: Frame, seen: Observation) -> None:
        self._follow(frame)
        commands = self.player.move(frame) if isinstance(self.player, Person) else self.player.act(seen)
        capped = [
            c._replace(slide_speed=self._capped(c.slide_speed), turn_speed=self._capped(c.turn_speed)) for c in commands
        ]
        if capped:
            self.sender.send(capped)
            self._watch.ordered(capped)

    def disarm(self) -> None:
        self._follow(self._watch.frame)
        hold = [
            Command(drive, position, angle, CREEP, CREEP) for drive, (position, angle) in enumerate(self._stands, 1)
        ]
        self.sender.hold(hold)
        self._watch.ordered(hold)
        self.player.close()

    def _capped(self, share: float) -> float:
        return max(CREEP, min(share, self.cap))

    def _follow(self, frame: Frame) -> None:
        """Where each rod was last seen. Turns are counted, or a wrapped angle would order a whole one."""
        for k, rod in enumerate(OWN_RODS):
            position, angle = float(frame.rod_position[rod.index]), float(frame.rod_angle[rod.index])
            if math.isfinite(position + angle):
                last = self._stands[k][1]
                self._stands[k] = position, angle if abs(angle) > math.pi + 0.1 else last + wrap_angle(angle - last)
