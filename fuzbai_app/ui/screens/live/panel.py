"""The column beside the live table: the connection's health, recording, and driving."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QFrame, QPushButton, QSlider

from fuzbai_app.agents.roster import HUMAN
from fuzbai_app.agents.steps import STEPS
from fuzbai_app.controllers.scene import CAMERA_COLOURS
from fuzbai_app.live.messages import FIRST_CAP, Status
from fuzbai_app.ui.widgets.basic import column, label, row
from fuzbai_app.ui.widgets.call_list import CallList
from fuzbai_app.ui.widgets.player_chooser import PlayerChooser

_FIGURES = ("Frames", "Round trip", "Camera 0", "Camera 1", "Motors")


class LivePanel(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedWidth(286)
        self.figures = {name: label("–") for name in _FIGURES}
        health = QFormLayout(verticalSpacing=2)
        for name, figure in self.figures.items():
            title = label(name, "muted")
            if name.startswith("Camera"):
                title.setStyleSheet(f"color: {CAMERA_COLOURS[int(name[-1])]}")
            health.addRow(title, figure)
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

    def show_status(self, status: Status | None) -> None:
        armed, fresh = bool(status and status.armed), bool(status and not status.health.stale)
        loading = bool(status and status.loading)
        self.arm.setEnabled(fresh and not armed and not loading)
        self.arm.setText("Armed" if armed else "Loading the agent…" if loading else "Arm")
        self.stop.setEnabled(status is not None)
        self.driver.setEnabled(not armed and not loading)
        self.record.setEnabled(status is not None)
        self.record.setText("■ Stop recording" if status and status.recording else "● Record")
        texts = ["–"] * len(_FIGURES)
        if status and status.seen:
            health = status.health
            texts[0] = f"{health.rate:.0f} a second, {health.gaps} gap{'s' * (health.gaps != 1)}"
            texts[1] = "–" if math.isnan(health.round_trip) else f"{health.round_trip * 1000:.1f} ms"
            if fresh:
                for camera, (x, y, _, _, size, *rods) in enumerate(status.seen.rows.tolist()):
                    blind = "no data" if all(map(math.isnan, rods)) else "no ball"
                    texts[2 + camera] = f"{x * 1000:.0f}, {y * 1000:.0f} mm, size {size:.0f}" if size > 0 else blind
                texts[4] = "ready" if health.motors_ready else "not ready"
        for figure, text in zip(self.figures.values(), texts, strict=True):
            figure.setText(text)
