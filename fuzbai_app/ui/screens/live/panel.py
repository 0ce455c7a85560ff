"""The column beside the live table: the connection's health, recording, and driving."""

import math
from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QFrame, QPushButton, QSlider

from fuzbai_app.play.live.messages import FIRST_CAP, LiveStatus
from fuzbai_app.play.seats.roster import HUMAN
from fuzbai_app.play.seats.steps import STEPS
from fuzbai_app.present.scene import CAMERA_COLOURS
from fuzbai_app.ui.widgets.basic import column, label, row
from fuzbai_app.ui.widgets.call_list import CallList
from fuzbai_app.ui.widgets.player_chooser import PlayerChooser

_CAMERAS = ("Camera 0", "Camera 1")
_FIGURES = ("Table", "Frames", "Round trip", *_CAMERAS, "Motors")


class LivePanel(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedWidth(286)
        self.figures = {name: label("–") for name in _FIGURES}
        health = QFormLayout(verticalSpacing=2)
        for name, figure in self.figures.items():
            figure.setMinimumWidth(1)
            health.addRow(label(name, "muted"), figure)
        for name, colour in zip(_CAMERAS, CAMERA_COLOURS, strict=True):
            health.labelForField(self.figures[name]).setStyleSheet(f"color: {colour}")
        self.record, self.review = QPushButton("Record"), QPushButton("Review")
        self.driver = PlayerChooser(lambda: None, ("Keyboard or gamepad", HUMAN), ("Rod steps, to calibrate", STEPS))
        self.driver.select(HUMAN)
        self.cap, self._percent = QSlider(Qt.Orientation.Horizontal), label()
        self.cap.setRange(5, 100)
        self.cap.valueChanged.connect(lambda value: self._percent.setText(f"{value}%"))
        self.cap.setValue(round(FIRST_CAP * 100))
        self.cap.setAccessibleName("Speed cap")
        self._percent.setMinimumWidth(38)
        driving = QFormLayout()
        driving.addRow("Driver", self.driver)
        driving.addRow("Speed cap", row(self.cap, self._percent))
        self.arm, self.stop = QPushButton("Arm"), QPushButton("STOP (Esc)")
        self.stop.setObjectName("stop")
        self.calls = CallList()
        self.setLayout(
            column(
                health,
                row(self.record, self.review),
                label("Drive the motor rods", "heading"),
                driving,
                self.arm,
                self.stop,
                label("This is no safety system. Keep the table's own stop within reach.", "muted", wrap=True),
                label("Referee's calls", "heading"),
                self.calls,
                margin=12,
                spacing=8,
            )
        )

    def show_status(self, status: LiveStatus | None) -> None:
        armed, fresh = bool(status and status.armed), bool(status and not status.health.stale)
        loading = bool(status and status.loading)
        self.arm.setEnabled(fresh and not armed and not loading)
        self.arm.setText("Armed" if armed else "Loading the agent…" if loading else "Arm")
        self.stop.setEnabled(status is not None)
        self.driver.setEnabled(not armed and not loading)
        self.record.setEnabled(status is not None)
        self.record.setText("■ Stop recording" if status and status.recording else "● Record")
        texts = _figure_texts(status) if status else []
        for figure, text in zip_longest(self.figures.values(), texts):
            figure.setText(text or "–")


def _figure_texts(status: LiveStatus) -> list[str]:
    """The first of `_FIGURES`, as far as they are known."""
    if status.seen is None:
        return []
    health = status.health
    gaps = "1 gap" if health.gaps == 1 else f"{health.gaps} gaps"
    round_trip = "" if math.isnan(health.round_trip) else f"{health.round_trip * 1000:.1f} ms"
    texts = [status.table.name, f"{health.rate:.0f} a second, {gaps}", round_trip]
    if health.stale:
        return texts
    for x, y, _, _, size, *rods in status.seen.rows.tolist():
        blind = "no data" if all(map(math.isnan, rods)) else "no ball"
        texts.append(f"{x * 1000:.0f}, {y * 1000:.0f} mm, size {size:.0f}" if size > 0 else blind)
    return [*texts, "ready" if health.motors_ready else "not ready"]
