"""The Live table screen."""

import time
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit

from fuzbai_app.controllers.live import LiveSession
from fuzbai_app.controllers.menu_pad import MenuKey
from fuzbai_app.controllers.play.fixture import Fixture
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.live import messages as m
from fuzbai_app.play.matches.setup import Seat
from fuzbai_app.play.seats.person.seat import Scheme
from fuzbai_app.play.seats.roster import HUMAN
from fuzbai_app.present.drawing.score_strip import ScoreStrip
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.runtime.folders import logs_folder
from fuzbai_app.ui.screens.base import AppContext, Screen
from fuzbai_app.ui.screens.controls import Controls
from fuzbai_app.ui.screens.live.panel import FixtureBar, LivePanel
from fuzbai_app.ui.screens.play.overlay import Banner, Card, lay_over
from fuzbai_app.ui.viewport.widget import TableView, view_chooser
from fuzbai_app.ui.widgets.basic import button, column, framed, label, row, stacked, timer
from fuzbai_app.ui.widgets.notices import Notice

if TYPE_CHECKING:
    from fuzbai_app.ui.screens.live.camera_page import CameraPage

_WORDS_EVERY = 0.2  # s, so that the numbers can be read


class LiveScreen(Screen):
    view: TableView

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._shown: object = None
        self._worded_at = 0.0
        self.view, self.strip, self.notice, self.panel = TableView(), ScoreStrip(), Notice(), LivePanel()
        self.session = LiveSession(context.logs or logs_folder(), self.notice.say)
        self.address = QLineEdit(context.settings.live_address, maxLength=200)
        self.address.setAccessibleName("Table's address")
        self.connect_button = button("Connect", self.toggle_connection, primary=True)
        bar = framed(row(label("Address"), self.address, self.connect_button, view_chooser(self.view), margin=8), "bar")
        self.fixture_bar = FixtureBar(self.session, context.shell.show_competition)
        self.camera_offer = button("Use a camera", self.use_camera, primary=True)
        self.card = Card(self.camera_offer)
        lay_over(self.view, Banner(), self.card)
        stage = column(bar, self.fixture_bar, self.strip, self.notice, self.view, spacing=0)
        self._address_page = framed(row(stage, self.panel, spacing=0))
        self.camera: CameraPage | None = None
        self._pages = stacked(self._address_page)
        self.setLayout(column(self._pages))
        self.controls = Controls(self._address_page, self.view, context, lambda _, news: self.session.send(news))
        self._timer = timer(self, 16, self.refresh, precise=True)
        self.address.returnPressed.connect(self.toggle_connection)
        self.panel.arm.clicked.connect(self.arm)
        self.panel.stop.pressed.connect(self.stop)
        self.panel.cap.valueChanged.connect(lambda percent: self.session.send(m.Cap(percent / 100)))
        self.panel.record.clicked.connect(self.session.toggle_recording)
        self.panel.review.clicked.connect(self._review)
        QShortcut(QKeySequence("Esc"), self, self.stop)  # whatever the keys are bound to
        self.controls.asked.connect(lambda what: None if what == "start" else self.stop())
        self.controls.lost.connect(lambda reason: self.stop(f"{reason}.") if self._person_drives() else None)
        self._show()

    def takes_pad(self, pad: int, key: MenuKey) -> bool:
        """A stray press must never arm real motors."""
        return True

    def shut_down(self) -> None:
        self.controls.stop()
        self.hang_up()
        if self.camera:
            self.camera.close_camera()
            self.camera.view.release()
        super().shut_down()

    def use_camera(self) -> "CameraPage":
        if self.camera is None:
            from fuzbai_app.ui.screens.live.camera_page import CameraPage  # the video libraries take a while to load

            self.camera = CameraPage(self._context, self._use_address)
            self.session.camera = self.camera.session
            self._pages.addWidget(self.camera)
        self.camera.offer_cameras()
        self._pages.setCurrentWidget(self.camera)
        return self.camera

    def _use_address(self) -> None:
        if self.camera:
            self.camera.close_camera()
        self._pages.setCurrentWidget(self._address_page)

    def hideEvent(self, event: QHideEvent) -> None:
        self.stop("The Stop button was out of sight.")

    def follow(self, fixture: Fixture) -> None:
        self._use_address()
        self.session.follow(fixture)
        self._show()

    def toggle_connection(self) -> None:
        if self.session.armed:
            self.stop("Press Disconnect again to leave.")  # so that an unanswered hold is seen
        elif self.session.connected:
            self.hang_up()
        else:
            with reporting(self.notice.say):
                self._connect_table()

    def _connect_table(self) -> None:
        address = self.session.connect(self.address.text())
        self.notice.hide()
        self.address.setText(address)
        self._context.settings.live_address = address
        self._context.shell.save_settings()
        self.panel.calls.clear()
        self.panel.cap.setValue(round(m.FIRST_CAP * 100))
        self._timer.start()
        self._show()

    def hang_up(self) -> None:
        self._timer.stop()
        self.session.disconnect()
        self._show()

    def _review(self) -> None:
        if self.session.log:
            self._context.shell.open_logs([self.session.log])

    def _person_drives(self) -> bool:
        return bool(self.panel.driver.currentData() == HUMAN)

    def arm(self) -> None:
        scheme = self._context.settings.scheme
        self.notice.hide()
        self.session.arm(Seat(self.panel.driver.currentData(), scheme=scheme), self.panel.cap.value() / 100)
        self.controls.router.seat([Team.RED] if self._person_drives() else [], scheme is Scheme.TWO_HANDED)
        self.view.setFocus()

    def stop(self, reason: str = "Stop was pressed.") -> None:
        self.session.disarm(reason)

    def refresh(self) -> None:
        for called in self.session.poll():
            self.panel.calls.add(called, self.session.names)
        if not self.session.connected:
            self.hang_up()
        elif self.isVisible():
            self._show()

    def _show(self) -> None:
        session, now = self.session, time.perf_counter()
        status = session.status
        state = session.connected, status and (status.armed, status.loading, status.recording, status.health.stale)
        if state != self._shown or now - self._worded_at > _WORDS_EVERY:
            self._shown, self._worded_at = state, now
            self._show_words(status)
        self.fixture_bar.refresh()
        self.view.show_scene(session.scene())
        if status and status.seen:
            self.strip.show_board(status.board, session.names)
        else:
            self.strip.show_moment(session.names, None, "", "")

    def _show_words(self, status: m.LiveStatus | None) -> None:
        session = self.session
        self.connect_button.setText("Disconnect" if session.connected else "Connect")
        self.address.setEnabled(not session.connected)
        self.panel.show_status(status)
        if session.fixture and session.fixture.under_way:
            self.panel.record.setEnabled(False)
        self.panel.review.setEnabled(session.log is not None)
        self.view.playable = self.controls.keyboard.greedy = bool(status and status.held)
        if card := session.card():
            self.card.say(*card)
            self.camera_offer.setVisible(not (session.connected or session.fixture))
        else:
            self.card.hide()
