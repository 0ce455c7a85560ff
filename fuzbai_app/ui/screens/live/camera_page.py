"""The Live table screen while it uses a camera."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from fuzbai_app.controllers.camera import CameraSession, CameraStage
from fuzbai_app.importing.camera.devices import Device, list_cameras, why_no_camera
from fuzbai_app.importing.kinds import VIDEO_FILES
from fuzbai_app.present.drawing.score_strip import ScoreStrip
from fuzbai_app.runtime.errors import reporting
from fuzbai_app.runtime.folders import logs_folder
from fuzbai_app.ui.screens.base import AppContext
from fuzbai_app.ui.screens.live.camera_panels import GamePanel, SetupPanel
from fuzbai_app.ui.screens.live.camera_picture import CameraPicture
from fuzbai_app.ui.viewport.graphics import graphics
from fuzbai_app.ui.viewport.widget import TableView
from fuzbai_app.ui.widgets.basic import Stretched, button, chooser, column, form, framed, label, row, stacked, timer
from fuzbai_app.ui.widgets.dialogs import file_to_open
from fuzbai_app.ui.widgets.notices import Notice, empty_state
from fuzbai_app.ui.widgets.table_chooser import TableChooser

_WELCOME = (
    "Fix a camera above the middle of the table, so that it sees the whole floor and both goals.\n"
    "It keeps the score and replays each goal. No video is kept unless you press Record."
)
_WORDS_EVERY = 0.1  # s
_FRAME_MS, _SOFTWARE_FRAME_MS = 16, 40  # without a graphics card, drawing takes its time from the tracker


class CameraPage(QWidget):
    def __init__(self, context: AppContext, leave: Callable[[], None]) -> None:
        super().__init__()
        self._context, self._worded_at = context, 0.0
        self.notice, self.strip, self.view = Notice(), ScoreStrip(), TableView()
        logs = context.logs or logs_folder()
        self.session = CameraSession(context.settings.camera, context.shell.save_settings, logs, self.notice.say)
        self._devices: list[Device] = []
        self.cameras, self.tables = chooser((), name="Camera"), TableChooser()
        self.start = button("Start", lambda: self.open(self._devices[self.cameras.currentIndex()]), primary=True)
        self._absence = label(style="warning", centred=True)
        self.picture = CameraPicture(self.session)
        self.setup, self.game = SetupPanel(self.session), GamePanel(self.session, self._review)
        self.source = label(shrinks=True)
        self.check = button("Check the set-up", self.session.check_again)
        self.stop = button("Stop the camera", self.close_camera)
        self.leave = button("Use a table's address", leave)
        bar = framed(row(Stretched(self.source), self.check, self.stop, self.leave, margin=8), "bar")
        pictures = row(Stretched(self.picture), Stretched(self.view), self.setup, spacing=0)
        self._opening = empty_state("Starting the camera…", "It is asked for its fastest mode.")
        running = framed(column(self.strip, Stretched(pictures), self.game, spacing=0))
        self._pages = stacked(self._choice_page(), self._opening, running)
        self.setLayout(column(bar, self.notice, self._pages, spacing=0))
        found = graphics()
        period = _SOFTWARE_FRAME_MS if found is None or found.in_software else _FRAME_MS
        self._timer = timer(self, period, self.refresh, precise=True)
        self._show_words()

    def offer_cameras(self) -> None:
        """The camera that was used last is chosen."""
        self.cameras.clear()
        settings = self.session.settings
        self._devices = list_cameras()
        self.cameras.addItems([device.name for device in self._devices] or ["None found"])
        if self._devices:
            last = max(self._devices, key=lambda each: (each.name == settings.name, each.address == settings.address))
            self.cameras.setCurrentIndex(self._devices.index(last))
        for each in (self.cameras, self.start):
            each.setEnabled(bool(self._devices))
        self._absence.setText("" if self._devices else why_no_camera())

    def open(self, source: Device | Path) -> None:
        self.notice.hide()
        self.session.open(source, self.tables.table, self.tables.source)
        self._timer.start()
        self._show_words()

    def close_camera(self) -> None:
        self._timer.stop()
        self.session.close()
        self._show_words()

    def refresh(self) -> None:
        session, now = self.session, time.perf_counter()
        session.poll()
        if session.stage is CameraStage.CLOSED:
            self.close_camera()
        elif self.isVisible():
            if now - self._worded_at > _WORDS_EVERY:
                self._worded_at = now
                self._show_words()
            self.picture.refresh()
            if session.status and session.stage is CameraStage.TRACKING:
                self.strip.show_board(session.status.board, session.settings.names)
                self.view.show_scene(session.scene())

    def _choice_page(self) -> QWidget:
        self.cameras.setMinimumWidth(260)
        with reporting(self.notice.say):
            self.tables.select(self.session.settings.table)
        camera = row(Stretched(self.cameras), button("Refresh", self.offer_cameras, "After you have plugged one in"))
        buttons = row(None, self.start, button("Try it with a video file…", self._choose_file), None)
        choices = column(form(("Camera", camera), ("Table", self.tables)), self._absence, buttons, margin=8)
        return empty_state("Use a camera", _WELCOME, framed(choices))

    def _choose_file(self) -> None:
        if file := file_to_open(self, "Choose a video of a table", VIDEO_FILES):
            self.open(file)

    def _review(self) -> None:
        if self.session.log:
            self._context.shell.open_logs([self.session.log])

    def _show_words(self) -> None:
        stage, status = self.session.stage, self.session.status
        tracking, closed = stage is CameraStage.TRACKING, stage is CameraStage.CLOSED
        self._pages.setCurrentIndex(0 if closed else 1 if stage is CameraStage.OPENING else 2)
        self.source.setText(status.source if status else "")
        for each in (self.strip, self.view, self.game, self.check):
            each.setVisible(tracking)
        self.setup.setVisible(not tracking)
        self.stop.setVisible(not closed)
        self.leave.setVisible(closed)
        (self.game if tracking else self.setup).refresh()
