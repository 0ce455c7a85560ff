"""The Live table screen."""

import gc
import math
import time
from collections import deque
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit

from fuzbai_app.agents.person import Scheme
from fuzbai_app.agents.roster import HUMAN
from fuzbai_app.agents.steps import STEPS
from fuzbai_app.controllers.calls import is_news
from fuzbai_app.controllers.scene import Scene, camera_ghosts, trail
from fuzbai_app.drawing.score_strip import ScoreStrip
from fuzbai_app.hosting.messages import Called
from fuzbai_app.live import messages as m
from fuzbai_app.live.process import run_live
from fuzbai_app.match.setup import Seat
from fuzbai_app.rest.address import table_url
from fuzbai_app.runtime.errors import FuzbaiError, Problem
from fuzbai_app.runtime.folders import logs_folder
from fuzbai_app.runtime.pipes import ParentEnd
from fuzbai_app.table.frames import Floats
from fuzbai_app.table.table import FUZBAI
from fuzbai_app.table.teams import Team
from fuzbai_app.ui.devices.controls import Controls
from fuzbai_app.ui.screens.live.fixture_bar import FixtureBar
from fuzbai_app.ui.screens.live.panel import LivePanel
from fuzbai_app.ui.screens.play.overlay import Banner, Card, lay_over
from fuzbai_app.ui.shell.screen import AppContext, Fixture, Screen
from fuzbai_app.ui.viewport.chooser import view_chooser
from fuzbai_app.ui.viewport.widget import TableView
from fuzbai_app.ui.widgets.basic import button, column, framed, label, row
from fuzbai_app.ui.widgets.notices import Notice

_WELCOME = "Enter the address of a table's team port, or of fuzbai serve.\nThe connection only reads until you arm it."
_DIED = "The connection's process stopped unexpectedly."


class LiveScreen(Screen):
    view: TableView

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self.link: ParentEnd[m.Order, m.Report] | None = None
        self.status: m.Status | None = None
        self._log: Path | None = None
        self._path: deque[Floats] = deque(maxlen=22)
        self._shown: object = None
        self._figures_at = 0.0
        self.view, self.strip, self.notice, self.panel = TableView(), ScoreStrip(), Notice(), LivePanel()
        self.address = QLineEdit(context.settings.live_address, maxLength=200)
        self.address.setAccessibleName("Table's address")
        self.connect_button = button("Connect", self.toggle_connection, primary=True)
        bar = framed(row(label("Address"), self.address, self.connect_button, view_chooser(self.view), margin=8), "bar")
        self.fixture_bar = FixtureBar(self._send, context.shell.show_competition, self.notice.say)
        self.card = Card(label())
        lay_over(self.view, Banner(), self.card)
        self.setLayout(
            row(column(bar, self.fixture_bar, self.strip, self.notice, self.view, spacing=0), self.panel, spacing=0)
        )
        self.controls = Controls(self, self.view, context, lambda _, news: self._send(news))
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=16)
        self._connect_signals()
        self._show()

    def _connect_signals(self) -> None:
        self._timer.timeout.connect(self.refresh)
        self.address.returnPressed.connect(self.toggle_connection)
        self.panel.arm.clicked.connect(self.arm)
        self.panel.stop.pressed.connect(self.stop)
        self.panel.cap.valueChanged.connect(lambda percent: self._send(m.Cap(percent / 100)))
        self.panel.record.clicked.connect(self.toggle_recording)
        self.panel.review.clicked.connect(lambda: self._context.shell.open_logs([self._log] if self._log else []))
        QShortcut(QKeySequence("Esc"), self, self.stop)  # whatever the keys are bound to
        self.controls.asked.connect(lambda what: None if what == "start" else self.stop())
        self.controls.lost.connect(lambda reason: self.stop(f"{reason}.") if self._person_drives() else None)

    def shut_down(self) -> None:
        self.controls.stop()
        self.hang_up()
        super().shut_down()

    def hideEvent(self, event: QHideEvent) -> None:
        self.stop("The Stop button was out of sight.")

    def follow(self, fixture: Fixture) -> None:
        self.fixture_bar.follow(fixture)

    @property
    def _names(self) -> tuple[str, str]:
        return self.fixture_bar.names

    def _send(self, order: m.Order) -> None:
        if self.link:
            self.link.send(order)

    def toggle_connection(self) -> None:
        if self.link and self.status and self.status.armed:
            self.stop("Press Disconnect again to leave.")  # so that an unanswered hold is seen
        elif self.link:
            self.hang_up()
        else:
            self._call()

    def _call(self) -> None:
        try:
            address = table_url(self.address.text()).geturl()
        except FuzbaiError as error:
            self.notice.say(str(error))
            return
        self.notice.hide()
        self.address.setText(address)
        self._context.settings.live_address = address
        self._context.shell.save_settings()
        self.panel.calls.clear()
        self.panel.cap.setValue(round(m.FIRST_CAP * 100))
        gc.freeze()  # a full collection would hold the heartbeat up while it sweeps all that the window has loaded
        self.link = ParentEnd(run_live, _DIED)
        self.link.send(m.Connect(address))
        self._timer.start()
        self._show()

    def hang_up(self) -> None:
        link, self.link, self.status = self.link, None, None
        self._timer.stop()
        if link:
            link.close(grace=30.0)  # an hour's log takes a while to compress
            gc.unfreeze()
        self._path.clear()
        self.fixture_bar.show_status(None)
        self._show()

    def toggle_recording(self) -> None:
        recording = self.status and self.status.recording
        self._send(m.Record(None if recording else self._context.logs or logs_folder()))

    def _person_drives(self) -> bool:
        return bool(self.panel.driver.currentData() == HUMAN)

    def arm(self) -> None:
        scheme = self._context.settings.scheme
        self.notice.hide()
        if self.panel.driver.currentData() == STEPS and self.status and not self.status.recording:
            self.toggle_recording()  # they are of no use otherwise
        self._send(m.Arm(Seat(self.panel.driver.currentData(), scheme=scheme), self.panel.cap.value() / 100))
        self.controls.router.seat([Team.RED] if self._person_drives() else [], scheme is Scheme.TWO_HANDED)
        self.view.setFocus()

    def stop(self, reason: str = "Stop was pressed.") -> None:
        self._send(m.Disarm(reason))

    def refresh(self) -> None:
        assert self.link is not None
        self.link.send(m.Heartbeat())
        for report in self.link.receive():
            if isinstance(report, m.Status):
                self.status, self._log = report, report.log or self._log
                self._path.append(report.frame.ball_position)
            elif isinstance(report, Called) and is_news(report.event):
                self.panel.calls.add(report, self._names)
            elif isinstance(report, Problem | m.Disarmed):
                self.notice.say(report.text)
        self.fixture_bar.show_status(self.status)
        if not self.link.alive:
            armed = self.status and self.status.armed
            self.notice.say(_DIED + " No order to hold was sent, so the rods may still move." * bool(armed))
            self.hang_up()
        elif self.isVisible():
            self._show()

    def _show(self) -> None:
        status, now = self.status, time.perf_counter()
        if status:  # the connection's own process may be the one that is stuck
            status = replace(
                status, health=replace(status.health, age=status.health.age + max(0.0, now - status.stamp - 0.1))
            )
        state = bool(self.link), status and (status.armed, status.loading, status.recording, status.health.stale)
        if state != self._shown or now - self._figures_at > 0.2:
            self._shown, self._figures_at = state, now
            self._show_words(status)
        if status and status.seen:
            path = np.array(self._path)
            ribbons = [trail(path[np.isfinite(path[:, 0])])]
            self.view.show_scene(
                Scene(status.frame, held=status.held, ribbons=ribbons, ghosts=camera_ghosts(FUZBAI, status.seen))
            )
            self.strip.show_board(status.board, self._names)
        else:
            self.view.show_scene(Scene())
            self.strip.show_moment(self._names, None, "", "")

    def _show_words(self, status: m.Status | None) -> None:
        self.connect_button.setText("Disconnect" if self.link else "Connect")
        self.address.setEnabled(self.link is None)
        self.panel.show_status(status)
        if self.fixture_bar.under_way:
            self.panel.record.setEnabled(False)
        self.panel.review.setEnabled(self._log is not None)
        self.view.playable = self.controls.keyboard.greedy = bool(status and status.held)
        if self.link is None:
            self.card.present("Watch a live table", _WELCOME, [])
        elif status is None or math.isinf(status.health.age):
            self.card.present("Connecting…", status.health.fault if status else "", [])
        elif status.health.stale:
            reason = status.health.fault or "The table answers, but with nothing new."
            self.card.present(f"Stale for {status.health.age:.0f} s", f"{reason}\nTrying again.", [])
        else:
            self.card.hide()
