"""An armed connection: one player drives the motor rods under a speed cap, until it is disarmed."""

import math
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.commands import Command, StandingOrders
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.rod import OWN_INDICES
from fuzbai_app.play.live.monitor import Health, TableMonitor
from fuzbai_app.play.live.sender import Sender
from fuzbai_app.play.matches.setup import Seat, seat_player
from fuzbai_app.play.seats.person.seat import Person
from fuzbai_app.play.seats.player import Player
from fuzbai_app.play.seats.roster import HUMAN, is_file
from fuzbai_app.play.seats.steps import STEPS, RodSteps
from fuzbai_app.runtime.crashes import unexpected
from fuzbai_app.runtime.errors import FuzbaiError

# Never 0, which holds an axis on some tables and means full speed on others.
CREEP = 0.02
SLOWEST_ANSWER = 0.5  # s


def unfit(health: Health, frame: Frame) -> str:
    """Says why the table can't be driven just now. The text is empty if it can."""
    if health.stale:
        return f"The connection is lost. {health.fault}" if health.fault else "The data is stale."
    if not health.motors_ready:
        return "The table's motors are not ready."
    if any(math.isnan(frame.rod_position[index] + frame.rod_angle[index]) for index in OWN_INDICES):
        return "The cameras don't see all of the motor rods."
    return ""


class ArmedDriver:
    """Its player sees frames from the first tick, but nothing is sent before `start`."""

    def __init__(self, monitor: TableMonitor, seat: Seat) -> None:
        self.seat, self.cap, self._monitor = seat, CREEP, monitor
        self._table = monitor.table
        self._sender: Sender | None = None
        self._orders = StandingOrders()
        self._faults: list[str] = []  # in a game these are warnings, but real motors stop at the first
        self._stands = [
            (float(monitor.frame.rod_position[index]), float(monitor.frame.rod_angle[index])) for index in OWN_INDICES
        ]
        self.player = Player()
        with self._noting_faults():
            if seat.player == HUMAN:
                self.player = Person(seat.scheme, seat.assist, on_motors=True)
            else:
                self.player = RodSteps() if seat.player == STEPS else seat_player(seat, True, self._faults.append)
            self.player.begin(secrets.randbits(32), monitor.table)

    @property
    def driving(self) -> bool:
        return self._sender is not None

    def start(self) -> None:
        self._sender = Sender(self._monitor.address)

    def reason_to_stop(self) -> str:
        """Says what has ended the driver's commands, even if they might come again."""
        if self._faults:
            return self._faults[0]
        if self._monitor.table != self._table:
            return "Another table has answered."
        if self._sender and (fault := self._sender.fault):
            return f"A command failed. {fault}"
        if self.driving and self.player.thinking_for > SLOWEST_ANSWER:
            return f"The agent gave no answer within {SLOWEST_ANSWER:g} s."
        if self.player.finished:
            return "The rod steps are done. Stop the recording, and add its log in Calibrate."
        return ""

    def tick(self, score: tuple[int, int]) -> None:
        self._follow(self._monitor.frame)
        if self.driving or is_file(self.seat.player):  # a file loads and warms up unarmed
            with self._noting_faults():
                self._orders.add(self._ask_player(score))
        if self._sender is None or self.reason_to_stop():
            return
        capped = [
            c._replace(slide_speed=self._capped(c.slide_speed), turn_speed=self._capped(c.turn_speed))
            for c in self._orders.take()
        ]
        if capped:
            self._sender.send(capped)
            self._monitor.ordered(capped)

    def hold(self) -> Sender:
        """Order the rods to stay where they are. The sender tells whether the table heard."""
        assert self._sender is not None
        self._follow(self._monitor.frame)
        hold = [
            Command(drive, position, angle, CREEP, CREEP) for drive, (position, angle) in enumerate(self._stands, 1)
        ]
        self._sender.hold(hold)
        self._monitor.ordered(hold)
        return self._sender

    def close(self) -> None:
        self.player.close()

    def _ask_player(self, score: tuple[int, int]) -> Sequence[Command]:
        monitor = self._monitor
        assert monitor.seen is not None
        self.player.scored(score)
        # A frame's own time starts again with each file.
        if isinstance(self.player, Person):
            commands = self.player.move(replace(monitor.frame, time=monitor.steady_time))
        else:
            commands = self.player.act(replace(monitor.seen, time=monitor.steady_time))
        if not all(math.isfinite(value) for command in commands for value in command):
            raise FuzbaiError("The driver ordered a value that is not a number.")
        return commands

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except FuzbaiError as error:
            self._faults.append(str(error))
        except Exception as error:
            self._faults.append(unexpected(error))

    def _capped(self, share: float) -> float:
        return max(CREEP, min(share, self.cap))

    def _follow(self, frame: Frame) -> None:
        """Notes where each rod was last seen. Turns are counted, or a wrapped angle would order a whole one."""
        for k, index in enumerate(OWN_INDICES):
            position, angle = float(frame.rod_position[index]), float(frame.rod_angle[index])
            if math.isfinite(position + angle):
                last = self._stands[k][1]
                self._stands[k] = position, angle if abs(angle) > math.pi + 0.1 else last + wrap_angle(angle - last)
