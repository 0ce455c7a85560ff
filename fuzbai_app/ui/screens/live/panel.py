"""The live table's controls: the column for health, recording and driving, and the bar for a competition's game."""

import math
from collections.abc import Callable
from itertools import zip_longest

from PySide6.QtWidgets import QFormLayout, QFrame, QPushButton

from fuzbai_app.controllers.live import LiveSession
from fuzbai_app.play.live.messages import FIRST_CAP, LiveStatus
from fuzbai_app.play.seats.roster import HUMAN
from fuzbai_app.play.seats.steps import STEPS
from fuzbai_app.present.scene import CAMERA_COLOURS
from fuzbai_app.runtime.wording import counted
from fuzbai_app.ui.widgets.basic import Stretched, button, column, form, label, row, slider
from fuzbai_app.ui.widgets.call_list import CallList
from fuzbai_app.ui.widgets.player_chooser import PlayerChooser

_CAMERAS = ("Camera 0", "Camera 1")
_READINGS = ("Table", "Frames", "Round trip", *_CAMERAS, "Motors")


class LivePanel(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedWidth(286)
        self.readings = {name: label("–", shrinks=True) for name in _READINGS}
        health = QFormLayout(verticalSpacing=2)
        for name, reading in self.readings.items():
            health.addRow(label(name, "muted"), reading)
        for name, colour in zip(_CAMERAS, CAMERA_COLOURS, strict=True):
            health.labelForField(self.readings[name]).setStyleSheet(f"color: {colour}")
        self.record, self.review = QPushButton("Record"), QPushButton("Review")
        self.driver = PlayerChooser(lambda: None, ("Keyboard or gamepad", HUMAN), ("Rod steps, to calibrate", STEPS))
        self.driver.select(HUMAN)
        self.cap = slider("Speed cap", 5, 100, round(FIRST_CAP * 100))
        self._percent = label(f"{self.cap.value()}%")
        self.cap.valueChanged.connect(lambda value: self._percent.setText(f"{value}%"))
        self._percent.setMinimumWidth(38)
        driving = form(("Driver", self.driver), ("Speed cap", row(self.cap, self._percent)))
        self.arm, self.stop = QPushButton("Arm"), QPushButton("STOP (Esc)")
        self.stop.setObjectName("stop")
        self.calls = CallList()
        caution = label("This is not a safety system. Keep the table's own stop within reach.", "muted", wrap=True)
        motors = label("Drive the motor rods", "heading"), driving, self.arm, self.stop, caution
        referee = label("Referee's calls", "heading"), self.calls
        self.setLayout(column(health, row(self.record, self.review), *motors, *referee, margin=12, spacing=8))

    def show_status(self, status: LiveStatus | None) -> None:
        armed, fresh = bool(status and status.armed), bool(status and not status.health.stale)
        loading = bool(status and status.loading)
        self.arm.setEnabled(fresh and not armed and not loading)
        self.arm.setText("Armed" if armed else "Loading the agent…" if loading else "Arm")
        self.stop.setEnabled(status is not None)
        self.driver.setEnabled(not armed and not loading)
        self.record.setEnabled(status is not None)
        self.record.setText("■ Stop recording" if status and status.recording else "● Record")
        texts = _reading_texts(status) if status else []
        for reading, text in zip_longest(self.readings.values(), texts):
            reading.setText(text or "–")


def _reading_texts(status: LiveStatus) -> list[str]:
    """The first of `_READINGS`, as far as they are known."""
    if status.seen is None:
        return []
    health = status.health
    round_trip = "" if math.isnan(health.round_trip) else f"{health.round_trip * 1000:.1f} ms"
    texts = [status.table.name, f"{health.rate:.0f} a second, {counted(health.gaps, 'gap')}", round_trip]
    if health.stale:
        return texts
    for x, y, _, _, size, *rods in status.seen.rows.tolist():
        blind = "no data" if all(map(math.isnan, rods)) else "no ball"
        texts.append(f"{x * 1000:.0f}, {y * 1000:.0f} mm, size {size:.0f}" if size > 0 else blind)
    return [*texts, "ready" if health.motors_ready else "not ready"]


class FixtureBar(QFrame):
    def __init__(self, session: LiveSession, go_back: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("bar")
        self._session, self._go_back = session, go_back
        self._words, self.main = label(shrinks=True), button("", self._go_on, primary=True)
        self.setLayout(row(Stretched(self._words), self.main, button("Leave", self._leave), margin=8))
        self.hide()

    def refresh(self) -> None:
        if fixture := self._session.fixture:
            self._words.setText(fixture.words)
            self.main.setText("End and enter the score" if fixture.under_way else "Begin the game")
            self.main.setEnabled(fixture.can_go_on)
            self.show()

    def _go_on(self) -> None:
        self._session.advance_fixture()
        if self._session.fixture:
            self.refresh()
        else:
            self._leave()

    def _leave(self) -> None:
        self._session.follow(None)
        self.hide()
        self._go_back()
