"""The live connection as a window drives it. Every reason to disarm is checked here, out of the window's reach."""

import gc
import signal
import sys
import time
from collections.abc import Callable

from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table.events import Call
from fuzbai_app.core.table.frames import TICK
from fuzbai_app.core.table.rod import OWN_INDICES
from fuzbai_app.play.hosting.messages import Called
from fuzbai_app.play.live import messages as m
from fuzbai_app.play.live.driver import ArmedDriver, unfit
from fuzbai_app.play.live.monitor import TableMonitor
from fuzbai_app.play.live.rolling_recorder import RollingRecorder
from fuzbai_app.play.live.sender import Sender
from fuzbai_app.play.seats.person.seat import Input, Person
from fuzbai_app.play.seats.player import Player
from fuzbai_app.play.seats.roster import is_file
from fuzbai_app.runtime.errors import Problem
from fuzbai_app.runtime.pacing import Pacer
from fuzbai_app.runtime.pipes import ChildEnd
from fuzbai_app.runtime.stopping import stop_when_console_closes

FROZEN = 0.5  # s without a heartbeat, or without a turn of this process's own loop
START_WITHIN = 3.0  # s after Arm was pressed; any later, and nobody expects the rods to move
_HOLD_WITHIN = 3.0  # s


class LiveController:
    def __init__(self, address: str, tell: Callable[[m.Report], None]) -> None:
        self._tell = tell
        self.monitor = TableMonitor(address, self._warn)
        self._driver: ArmedDriver | None = None
        self._pressed: float | None = None  # when Arm was, until the driver starts or it is too late
        self._stopping: tuple[Sender, str, float] | None = None  # until the hold is answered, or overdue
        self._heartbeat = self._checked = self._checked_wall = 0.0
        self._last_recorder: RollingRecorder | None = None
        gc.freeze()  # a full collection stops every thread while it sweeps the imported libraries

    @property
    def player(self) -> Player | None:
        """This is the one that drives, or is about to."""
        return self._driver.player if self._driver else None

    @property
    def start_was_missed(self) -> bool:
        """Whether the driver got ready too late, and waits for Arm to be pressed again."""
        return self._driver is not None and not self._driver.driving and self._pressed is None

    def close(self) -> m.Disarmed | None:
        self._disarm("The connection was closed.")
        ending = self._hear_hold(wait=_HOLD_WITHIN)
        self.monitor.close()
        gc.unfreeze()
        return ending

    def obey(self, order: m.Order) -> None:
        driver = self._driver
        match order:
            case m.Heartbeat():
                self._check_clocks()  # a late one must not hide that it was late
                self._heartbeat = time.perf_counter()
            case m.Disarm(reason):
                self._disarm(reason)
            case m.Arm() if not (driver and driver.driving):
                self._prepare(order)
            case m.Cap(share) if driver:
                driver.cap = share
            case Input() if driver and isinstance(driver.player, Person):
                driver.player.handle_input(order)
            case m.SetRecording(folder, names):
                self.monitor.names = names
                self.monitor.record(RollingRecorder(folder, self._warn) if folder else None)
                self._last_recorder = self.monitor.recorder or self._last_recorder

    def tick(self) -> None:
        monitor = self.monitor
        self._take_frames()
        health, board = monitor.health(), monitor.scoreboard()
        # Only once the frames that have arrived are taken in, or a slow arming would pass for stale data.
        self._check_clocks()
        if self._driver and (reason := unfit(health, monitor.frame) or self._driver.reason_to_stop()):
            self._disarm(reason)
        if driver := self._driver:
            self._start_when_ready(driver)
            driver.tick(board.score)
        if ending := self._hear_hold():
            self._tell(ending)
        player = driver.player if driver and driver.driving else None
        held = tuple(OWN_INDICES[k] for k in player.held) if isinstance(player, Person) else ()
        self._tell(
            m.LiveStatus(
                time.perf_counter(),
                monitor.table,
                monitor.frame,
                monitor.seen,
                health,
                board,
                armed=player is not None,
                held=held,
                recording=monitor.recorder is not None and not monitor.recorder.failed,
                log=self._last_recorder.paths[-1] if self._last_recorder and self._last_recorder.paths else None,
                goals=monitor.referee.score,
                loading=bool(driver and not driver.player.ready),
            )
        )

    def _take_frames(self) -> None:
        monitor, referee = self.monitor, self.monitor.referee
        events = monitor.update()
        # A new file has a new referee, to whom a rally under way looks like a serve.
        same_rally = monitor.referee is not referee and referee.mode is PlayMode.PLAYING
        for event in events:
            self._tell(Called(0, event))
            if self._driver and event.call is Call.SERVE and not same_rally:
                self._driver.player.served()

    def _prepare(self, order: m.Arm) -> None:
        busy = "The last order to hold is still under way." if self._stopping else ""
        if reason := busy or unfit(self.monitor.health(), self.monitor.frame):
            self._warn(f"Not armed. {reason}")
            return
        if self._driver and not (self._driver.seat == order.seat and is_file(order.seat.player)):
            self._driver.close()  # only a loaded file is worth keeping
            self._driver = None
        self._driver = self._driver or ArmedDriver(self.monitor, order.seat)
        self._driver.cap, self._pressed = order.cap, order.pressed
        self._heartbeat = self._checked = time.perf_counter()
        self._checked_wall = time.time()

    def _start_when_ready(self, driver: ArmedDriver) -> None:
        if self._pressed is None or not driver.player.ready:
            return
        waited, self._pressed = time.perf_counter() - self._pressed, None
        if waited > START_WITHIN:
            self._warn(f"Not armed yet: the driver took {waited:.0f} s to get ready. Press Arm again to start it.")
        else:
            driver.start()
            self.monitor.referee.note("Armed")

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
        driver, self._driver = self._driver, None
        if driver is None:
            return
        if driver.driving:
            self._stopping = driver.hold(), reason, time.perf_counter() + _HOLD_WITHIN
            self.monitor.referee.note(f"Disarmed. {reason.splitlines()[0]}")
        else:
            self._warn(f"Not armed. {reason}")
        driver.close()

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


def run_live(parent: ChildEnd[m.Order, m.Report]) -> None:
    """Runs the live connection's process until the window hangs up."""
    signal.signal(signal.SIGTERM, lambda *_: setattr(parent, "open", False))  # even then, disarm first
    stop_when_console_closes()
    first = parent.first(m.Connect)
    if first is None:
        return
    controller = LiveController(
        first.address, lambda report: parent.send(report, droppable=isinstance(report, m.LiveStatus))
    )
    try:
        for _ in Pacer(TICK).ticks_obeying(parent, controller.obey):
            controller.tick()
    finally:
        if (ending := controller.close()) and ending.unanswered:  # the window has gone
            print(ending.text, file=sys.stderr)
