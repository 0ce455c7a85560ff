"""The Live screen's model: the connection's process, what it last said, and the fixture that is followed."""

import gc
import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fuzbai_app.controllers.play.fixture import Fixture
from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.network.rest.client import table_url
from fuzbai_app.play.hosting.messages import LATEST_CALLS, Called
from fuzbai_app.play.live import messages as m
from fuzbai_app.play.live.controller import run_live
from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.play.seats.steps import STEPS
from fuzbai_app.present.calls import is_news
from fuzbai_app.present.scene import Scene, camera_ghosts, trail
from fuzbai_app.runtime.errors import Problem, reporting
from fuzbai_app.runtime.pipes import ParentEnd

if TYPE_CHECKING:
    from fuzbai_app.controllers.camera import CameraSession

_WELCOME = (
    "A camera over any table gives it a scoreboard, replays and logs.\n"
    "For a robot table, enter its address above. The connection only reads until you arm it."
)
_DIED = "The connection's process stopped unexpectedly."
_NO_HOLD = "The table may have had no order to hold, so the rods may still move."
_TRAIL_FRAMES = 22
_IN_TRANSIT = 0.1  # s that a status may take to be read, without counting toward its age
_LAST_WRITE = 30.0  # s; an hour's log takes a while to compress


class FollowedFixture:
    """A competition's game on the live table, which keeps its own clock. So the organiser marks both ends."""

    def __init__(self, fixture: Fixture, send: Callable[[m.Order], None]) -> None:
        self._fixture, self._send = fixture, send
        self._status: m.LiveStatus | None = None
        self.under_way = False

    @property
    def names(self) -> tuple[str, str]:
        red, blue = self._fixture.setup.seats
        return red.label, blue.label

    @property
    def words(self) -> str:
        if self._status and self.under_way:
            red, blue = self._status.goals
            return f"{self._fixture.title}. {red} : {blue} so far."
        return f"{self._fixture.title}. Connect, and then begin."

    @property
    def can_go_on(self) -> bool:
        """To its beginning, or if it is under way to its end."""
        if self._status is None:
            return False
        return self._status.recording if self.under_way else not self._status.health.stale

    def update(self, status: m.LiveStatus | None) -> None:
        """Without a connection its recording has ended, so it must begin again."""
        self._status = status
        if status is None:
            self.under_way = False
        else:
            self._fixture.show(status.frame, self.board(status))

    def board(self, status: m.LiveStatus) -> Scoreboard:
        return replace(status.board, score=status.goals if self.under_way else (0, 0))

    def begin(self) -> None:
        self._send(m.SetRecording(self._fixture.setup.record, self.names))
        self.under_way = True

    def enter_score(self) -> None:
        assert self._status is not None
        self._fixture.finish(self._status.goals, self._status.log)

    def leave(self) -> None:
        if self.under_way:
            self._send(m.SetRecording(None))
        self.under_way = False


class LiveSession:
    """`poll` is also the heartbeat: without it for half a second, the connection disarms."""

    def __init__(self, logs: Path, say: Callable[[str], object]) -> None:
        self._logs, self._say = logs, say
        self.process: ParentEnd[m.Order, m.Report] | None = None
        self.fixture: FollowedFixture | None = None
        self.camera: CameraSession | None = None  # once the screen has offered one
        self.log: Path | None = None  # the latest, which outlasts the connection
        self._status: m.LiveStatus | None = None
        self.calls: deque[Event] = deque(maxlen=LATEST_CALLS)
        self._path: deque[Floats] = deque(maxlen=_TRAIL_FRAMES)

    @property
    def connected(self) -> bool:
        return self.process is not None

    @property
    def status(self) -> m.LiveStatus | None:
        """It ages by itself, since the connection's own process may be the one that is stuck."""
        if (status := self._status) is None:
            return None
        unheard = max(0.0, time.perf_counter() - status.stamp - _IN_TRANSIT)
        return replace(status, health=replace(status.health, age=status.health.age + unheard))

    @property
    def armed(self) -> bool:
        return bool(self._status and self._status.armed)

    @property
    def recording(self) -> bool:
        return bool(self._status and self._status.recording)

    @property
    def names(self) -> tuple[str, str]:
        return self.fixture.names if self.fixture else ("red", "blue")

    def connect(self, address: str) -> str:
        """Returns the address as it was understood."""
        address = table_url(address).geturl()
        gc.freeze()  # a full collection would hold the heartbeat up while it sweeps all that the window has loaded
        self.process = ParentEnd(run_live, _DIED)
        self.process.send(m.Connect(address))
        return address

    def disconnect(self) -> None:
        process, self.process, self._status = self.process, None, None
        if process:
            process.close(_LAST_WRITE)
            gc.unfreeze()
        self._path.clear()
        self.calls.clear()
        if self.fixture:
            self.fixture.update(None)

    def send(self, order: m.Order) -> None:
        if self.process:
            self.process.send(order)

    def toggle_recording(self) -> None:
        self.send(m.SetRecording(None if self.recording else self._logs))

    def arm(self, seat: Seat, cap: float) -> None:
        if seat.player == STEPS and not self.recording:
            self.toggle_recording()  # the steps are of no use otherwise
        self.send(m.Arm(seat, cap))

    def disarm(self, reason: str) -> None:
        self.send(m.Disarm(reason))

    def follow(self, fixture: Fixture | None) -> None:
        """In place of the one before."""
        if self.fixture:
            self.fixture.leave()
        self.fixture = FollowedFixture(fixture, self.send) if fixture else None
        if self.fixture:
            self.fixture.update(self._status)

    def advance_fixture(self) -> None:
        """Begin the competition's game or, if it is under way, enter its score and stop following it."""
        assert self.fixture is not None
        if not self.fixture.under_way:
            self.fixture.begin()
            return
        with reporting(self._say):
            self.fixture.enter_score()
            self.follow(None)

    def poll(self) -> list[Called]:
        """Returns the referee's new calls that are worth a line."""
        if self.process is None:
            return []
        self.process.send(m.Heartbeat())
        calls = []
        for report in self.process.receive():
            match report:
                case m.LiveStatus():
                    self._status, self.log = report, report.log or self.log
                    self._path.append(report.frame.ball_position)
                case Called() if is_news(report.event):
                    calls.append(report)
                    self.calls.append(report.event)
                case Problem(fatal=True):
                    self._say(f"{report.text} {_NO_HOLD}" if self.armed else report.text)
                    self.disconnect()
                case Problem() | m.Disarmed():
                    self._say(report.text)
        if self.fixture:
            self.fixture.update(self._status)
        return calls

    def scene(self) -> Scene:
        status = self._status
        if status is None or status.seen is None:
            return Scene()
        ribbon = trail(np.array(self._path))
        return Scene(status.frame, status.table, status.held, [ribbon], camera_ghosts(status.table, status.seen))

    def card(self) -> tuple[str, str] | None:
        """The title and text that cover the table while there are no fresh frames."""
        status = self.status
        if not self.connected:
            return "Watch a live table", _WELCOME
        if status is None or math.isinf(status.health.age):
            return "Connecting…", status.health.fault if status else ""
        if status.health.stale:
            reason = status.health.fault or "The table answers, but with nothing new."
            return f"Stale for {status.health.age:.0f} s", f"{reason}\nTrying again."
        return None
