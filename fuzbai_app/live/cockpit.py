"""The live connection as a window drives it. Every reason to disarm is checked here, out of the window's reach."""

import time
from collections.abc import Callable
from dataclasses import replace

from fuzbai_app.agents.person import Input, Person
from fuzbai_app.agents.player import Player
from fuzbai_app.agents.steps import STEPS, RodSteps
from fuzbai_app.hosting.messages import Called, Trouble
from fuzbai_app.live import messages as m
from fuzbai_app.live.pilot import Pilot, unfit
from fuzbai_app.live.tape import Tape
from fuzbai_app.live.watch import Health, Watch
from fuzbai_app.match.seating import seat_player
from fuzbai_app.table.events import Call
from fuzbai_app.table.geometry import OWN_RODS

FROZEN = 0.5  # s without a heartbeat


class Cockpit:
    def __init__(self, address: str, tell: Callable[[m.Report], None]) -> None:
        self._tell, self.watch = tell, Watch(address)
        self._pilot: Pilot | None = None
        self._stopping: tuple[Pilot, str] | None = None  # until its hold is answered
        self._heartbeat = 0.0
        self._tape: Tape | None = None

    def close(self) -> m.Disarmed | None:
        self._disarm("The connection was closed.")
        ending = self._hear_hold(wait=3.0)
        self.watch.close()
        return ending

    def obey(self, order: m.Order) -> None:
        pilot = self._pilot
        match order:
            case m.Heartbeat():
                self._check_window()  # a late one must not hide that it was late
                self._heartbeat = time.perf_counter()
            case m.Disarm(reason):
                self._disarm(reason)
            case m.Arm(seat, cap) if pilot is None:
                self._arm(lambda: RodSteps() if seat.player == STEPS else seat_player(seat, True, self._warn), cap)
            case m.Cap(share) if pilot:
                pilot.cap = share
            case Input() if pilot and isinstance(pilot.player, Person):
                pilot.player.feel(order)
            case m.Record(folder, names):
                self.watch.names = names
                self.watch.record(Tape(folder, self._warn) if folder else None)
                self._tape = self.watch.tape or self._tape

    def tick(self) -> None:
        watch = self.watch
        for event in watch.update():
            self._tell(Called(0, event, watch.referee.played))
            if self._pilot and event.call is Call.SERVE:
                self._pilot.player.served()
        health, board = watch.health(), watch.referee.scoreboard()
        score = watch.referee.table_score if watch.referee.trusts_table else None
        board = replace(board, left=None, score=score or board.score)
        self._check(health)
        if (pilot := self._pilot) and watch.seen:
            pilot.player.scored(board.score)
            pilot.tick(watch.frame, watch.seen)
        if ending := self._hear_hold():
            self._tell(ending)
        held = tuple(OWN_RODS[k].index for k in pilot.player.held) if pilot and isinstance(pilot.player, Person) else ()
        log = self._tape.paths[-1] if self._tape and self._tape.paths else None
        recording = watch.tape is not None and not watch.tape.failed
        self._tell(
            m.Status(
                time.perf_counter(),
                watch.frame,
                watch.seen,
                health,
                board,
                bool(pilot),
                held,
                recording,
                log,
                watch.referee.score,
            )
        )

    def _arm(self, player: Callable[[], Player], cap: float) -> None:
        busy = "The last order to hold is still under way." if self._stopping else ""
        if reason := busy or unfit(self.watch.health(), self.watch.frame):
            self._warn(f"Not armed. {reason}")
            return
        self._pilot, self._heartbeat = Pilot(self.watch, player(), cap), time.perf_counter()
        self.watch.referee.note("Armed")

    def _check_window(self) -> None:
        if time.perf_counter() - self._heartbeat > FROZEN:
            self._disarm("The window stopped responding.")

    def _check(self, health: Health) -> None:
        """Only once the frames that have arrived are taken in, or a slow arming would pass for stale data."""
        self._check_window()
        if (pilot := self._pilot) is None:
            return
        reasons = (
            unfit(health, self.watch.frame),
            pilot.sender.fault and f"A command failed. {pilot.sender.fault}",
            "The agent stopped." * pilot.player.failed,
            "The rod steps are done. Stop the recording, and add its log in Calibrate." * pilot.player.finished,
        )
        if reason := next(filter(None, reasons), ""):
            self._disarm(reason)

    def _disarm(self, reason: str) -> None:
        pilot, self._pilot = self._pilot, None
        if pilot:
            pilot.disarm()
            self._stopping = pilot, reason
            self.watch.referee.note(f"Disarmed. {reason}")

    def _hear_hold(self, wait: float = 0.0) -> m.Disarmed | None:
        if self._stopping is None or not (self._stopping[0].sender.done(wait) or wait):
            return None
        (pilot, reason), self._stopping = self._stopping, None
        return m.Disarmed(reason, pilot.sender.unanswered if pilot.sender.done() else "There was no reply.")

    def _warn(self, text: str) -> None:
        self._tell(Trouble(text))
