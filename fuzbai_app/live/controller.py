"""The live connection as a window drives it. Every reason to disarm is checked here, out of the window's reach."""

import gc
import time
from collections.abc import Callable
from dataclasses import replace

from fuzbai_app.agents.person import Input, Person
from fuzbai_app.agents.roster import is_file
from fuzbai_app.hosting.messages import Called
from fuzbai_app.live import messages as m
from fuzbai_app.live.driver import ArmedDriver, unfit
from fuzbai_app.live.monitor import TableMonitor
from fuzbai_app.live.rolling_recorder import RollingRecorder
from fuzbai_app.live.sender import Sender
from fuzbai_app.referee.rules import PlayMode
from fuzbai_app.runtime.errors import Problem
from fuzbai_app.table.events import Call
from fuzbai_app.table.rod import OWN_INDICES

FROZEN = 0.5  # s without a heartbeat, or without a turn of this process's own loop
START_WITHIN = 3.0  # s after Arm was pressed; any later, and nobody expects the rods to move
_HOLD_WITHIN = 3.0  # s


class LiveController:
    def __init__(self, address: str, tell: Callable[[m.Report], None]) -> None:
        self._tell, self.watch = tell, TableMonitor(address)
        self._pilot: ArmedDriver | None = None
        self._pressed: float | None = None  # when Arm was, until the pilot starts or it is too late
        self._stopping: tuple[Sender, str, float] | None = None  # until the hold is answered, or overdue
        self._heartbeat = self._checked = self._checked_wall = 0.0
        self._tape: RollingRecorder | None = None
        gc.freeze()  # a full collection stops every thread while it sweeps the imported libraries

    def close(self) -> m.Disarmed | None:
        self._disarm("The connection was closed.")
        ending = self._hear_hold(wait=_HOLD_WITHIN)
        self.watch.close()
        gc.unfreeze()
        return ending

    def obey(self, order: m.Order) -> None:
        pilot = self._pilot
        match order:
            case m.Heartbeat():
                self._check_clocks()  # a late one must not hide that it was late
                self._heartbeat = time.perf_counter()
            case m.Disarm(reason):
                self._disarm(reason)
            case m.Arm() if not (pilot and pilot.driving):
                self._prepare(order)
            case m.Cap(share) if pilot:
                pilot.cap = share
            case Input() if pilot and isinstance(pilot.player, Person):
                pilot.player.handle_input(order)
            case m.Record(folder, names):
                self.watch.names = names
                self.watch.record(RollingRecorder(folder, self._warn) if folder else None)
                self._tape = self.watch.tape or self._tape

    def tick(self) -> None:
        watch = self.watch
        self._take_frames()
        health, board = watch.health(), watch.referee.scoreboard()
        score = watch.referee.table_score if watch.referee.trusts_table else None
        board = replace(board, left=None, score=score or board.score)
        # Only once the frames that have arrived are taken in, or a slow arming would pass for stale data.
        self._check_clocks()
        if self._pilot and (reason := unfit(health, watch.frame) or self._pilot.reason_to_stop()):
            self._disarm(reason)
        if pilot := self._pilot:
            self._start_when_ready(pilot)
            pilot.tick(board.score)
        if ending := self._hear_hold():
            self._tell(ending)
        driver = pilot.player if pilot and pilot.driving else None
        held = tuple(OWN_INDICES[k] for k in driver.held) if isinstance(driver, Person) else ()
        self._tell(
            m.Status(
                time.perf_counter(),
                watch.frame,
                watch.seen,
                health,
                board,
                armed=driver is not None,
                held=held,
                recording=watch.tape is not None and not watch.tape.failed,
                log=self._tape.paths[-1] if self._tape and self._tape.paths else None,
                goals=watch.referee.score,
                loading=bool(pilot and not pilot.player.ready),
            )
        )

    def _take_frames(self) -> None:
        watch, referee = self.watch, self.watch.referee
        events = watch.update()
        # A new file has a new referee, to whom a rally under way looks like a serve.
        same_rally = watch.referee is not referee and referee.mode is PlayMode.PLAYING
        for event in events:
            self._tell(Called(0, event))
            if self._pilot and event.call is Call.SERVE and not same_rally:
                self._pilot.player.served()

    def _prepare(self, order: m.Arm) -> None:
        busy = "The last order to hold is still under way." if self._stopping else ""
        if reason := busy or unfit(self.watch.health(), self.watch.frame):
            self._warn(f"Not armed. {reason}")
            return
        if self._pilot and not (self._pilot.seat == order.seat and is_file(order.seat.player)):
            self._pilot.close()  # only a loaded file is worth keeping
            self._pilot = None
        self._pilot = self._pilot or ArmedDriver(self.watch, order.seat)
        self._pilot.cap, self._pressed = order.cap, order.pressed
        self._heartbeat = self._checked = time.perf_counter()
        self._checked_wall = time.time()

    def _start_when_ready(self, pilot: ArmedDriver) -> None:
        if self._pressed is None or not pilot.player.ready:
            return
        waited, self._pressed = time.perf_counter() - self._pressed, None
        if waited > START_WITHIN:
            self._warn(f"Not armed yet: the driver took {waited:.0f} s to get ready. Press Arm again to start it.")
        else:
            pilot.start()
            self.watch.referee.note("Armed")

    def _check_clocks(self) -> None:
        now, wall = time.perf_counter(), time.time()
        passed, passed_wall = now - self._checked, wall - self._checked_wall
        self._checked, self._checked_wall = now, wall
        # On Linux and macOS, only the calendar clock runs while the machine sleeps. Agent files time kicks by it.
        if abs(passed_wall - passed) > FROZEN:
            self._disarm("The computer slept, or its clock was set.")
        elif passed > FROZEN:
            self._disarm(f"The computer slept or was busy for {passed:.1f} s.")
        elif now - self._heartbeat > FROZEN:
            self._disarm("The window stopped responding.")

    def _disarm(self, reason: str) -> None:
        pilot, self._pilot = self._pilot, None
        if pilot is None:
            return
        if pilot.driving:
            self._stopping = pilot.hold(), reason, time.perf_counter() + _HOLD_WITHIN
            self.watch.referee.note(f"Disarmed. {reason.splitlines()[0]}")
        else:
            self._warn(f"Not armed. {reason}")
        pilot.close()

    def _hear_hold(self, wait: float = 0.0) -> m.Disarmed | None:
        if self._stopping is None:
            return None
        sender, reason, deadline = self._stopping
        if not sender.done(wait) and time.perf_counter() < deadline and not wait:
            return None
        self._stopping = None
        return m.Disarmed(reason, sender.unanswered)

    def _warn(self, text: str) -> None:
        self._tell(Problem(text))
