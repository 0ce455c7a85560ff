"""Confirming or correcting what was found in a video, with a preview of the track."""

import time

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QProgressBar, QSpinBox, QWidget

from fuzbai_app.controllers.video.marking import Marking
from fuzbai_app.controllers.video.session import MarkingSession, MarkingStep
from fuzbai_app.importing.account import without_flags
from fuzbai_app.importing.video.annotations import MAX_FPS
from fuzbai_app.importing.video.reading.file import MAX_SIDE
from fuzbai_app.present.drawing import colours
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.ui.widgets.basic import button, column, form, framed, label, row, show_text, slider, timer
from fuzbai_app.ui.widgets.dialogs import Dialog
from fuzbai_app.ui.widgets.table_chooser import TableChooser
from fuzbai_app.ui.widgets.tuning.dial import NumberField
from fuzbai_app.ui.widgets.video.marking_picture import MarkingPicture

_SETTLED = 0.5  # s without a change, after which the preview is made again
_CORRECTING = (
    "Drag a corner to where the walls would meet on the floor, even outside the picture. Click the ball in any frame. "
    "Red's goal is the one that red defends."
)
_KEYS = "Press 1 to 4 for a corner, or B for the ball. The arrow keys move it, and faster with Shift."


class MarkingDialog(Dialog):
    unreadable = Signal(str)

    def __init__(self, parent: QWidget, marking: Marking) -> None:
        self.marking, self.session = marking, MarkingSession(marking)
        self.picture = MarkingPicture(marking)
        self.command = QLineEdit(readOnly=True, placeholderText="Shown once the table and the ball are known")
        self.command.setAccessibleName("The same as a command")
        self._copy = button("Copy", lambda: QGuiApplication.clipboard().setText(self.command.text()))
        self._changed_at = 0.0
        self._playing_since: float | None = None
        middle = row(column(self.picture, self._build_scrubber()), self._build_steps(), spacing=12)
        command = row(label("As a command", "muted"), self.command, self._copy)
        super().__init__(parent, f"Import {marking.path.name}", "Import", middle, command)
        self._timer = timer(self, 30, self._tick)
        self.picture.opened.connect(self._begin)
        self.picture.failed.connect(self._give_up)
        self.picture.changed.connect(self._show_change)
        self.picture.frame_needed.connect(self._stop_at)
        for signal in (self.table.changed, self.field.textChanged, self.fps.valueChanged):
            signal.connect(lambda *_: self._read_form())
        self.picture.open(marking.path, MAX_SIDE // 2)
        self.resize(parent.window().size() * 0.96)
        self.picture.setFocus()
        self._show_state()

    def _build_scrubber(self) -> QWidget:
        self.slider, self.frame = slider("Frame", 0, 99, 0), QSpinBox(prefix="Frame ")
        self.slider.setPageStep(30)
        self.frame.setKeyboardTracking(False)
        self.frame.setMinimumWidth(110)
        self.slider.valueChanged.connect(self.frame.setValue)
        self.slider.valueChanged.connect(self.picture.seek)
        self.slider.actionTriggered.connect(lambda _: self._play(False))
        self.frame.valueChanged.connect(self.slider.setValue)
        self.play = button("Play the preview", lambda: self._play(self._playing_since is None))
        self.play.setCheckable(True)
        return framed(row(self.play, self.slider, self.frame))

    def _build_steps(self) -> QWidget:
        marking = self.marking
        self.table, self.field = TableChooser(), QLineEdit(marking.field, placeholderText="As in 1170x680")
        self.table.select(marking.table_source)
        self.field.setToolTip("For a table whose rods you don't know, or are not eight. Only the ball is tracked.")
        self.fps = NumberField(0, MAX_FPS, 2)
        self.fps.setSpecialValueText("As the file says")
        self.fps.setValue(marking.fps or 0)
        self.fps.setToolTip("For slow motion: the rate that it was filmed at, such as 120 or 240.")
        self.rate_advice = label(wrap=True)
        self.normal_speed = button("It is not slow motion", lambda: self.fps.setValue(round(marking.playback.rate)))
        swap = button("Swap ends", lambda: self._turn(2), "Red defends the other goal")
        turn = button("Turn a quarter", lambda: self._turn(1), "The goals are drawn on the long sides")
        self.heading, self.status = label("", "heading"), label(wrap=True)
        self.confirm = button("The corners are right", self._confirm)
        self.stop = button("Stop looking", self._stop)
        self._working = QProgressBar(textVisible=False)
        self._working.setFixedHeight(6)
        steps = column(
            self.heading,
            self.status,
            self._working,
            self.confirm,
            self.stop,
            self.rate_advice,
            self.normal_speed,
            None,
            label("To correct it", "heading"),
            label(_CORRECTING, wrap=True),
            row(swap, turn),
            form(("Table", self.table), ("Or field in mm", self.field), ("Filmed at, fps", self.fps)),
            label(_KEYS, "muted", wrap=True),
        )
        panel = framed(steps)
        panel.setFixedWidth(275)
        return panel

    def accept(self) -> None:
        if self.ok.isEnabled():
            super().accept()

    def done(self, result: int) -> None:
        self._timer.stop()
        self.session.stop()
        self.picture.release()
        super().done(result)

    def _begin(self) -> None:
        assert self.picture.info is not None
        self.marking.begin(self.picture.info)
        for control in (self.frame, self.slider):
            control.setMaximum(len(self.picture.info.times) - 1)
        self._show_annotations()
        self._timer.start()

    def _give_up(self, why: str) -> None:
        self.unreadable.emit(why)
        self.reject()

    def _read_form(self) -> None:
        marking = self.marking
        marking.named_table, marking.table_source = self.table.table, self.table.source
        marking.field, marking.fps = self.field.text().strip(), self.fps.value() or None
        self.table.setEnabled(not marking.field)
        self._show_change()

    def _turn(self, quarters: int) -> None:
        self.marking.turn(quarters)
        self._show_change()

    def _confirm(self) -> None:
        self.session.confirm_corners()
        self._show_change()

    def _stop(self) -> None:
        self.session.stop()
        self._show_state()

    def _play(self, playing: bool) -> None:
        self._playing_since = time.perf_counter() if playing else None
        self.play.setChecked(playing)

    def _stop_at(self, frame: int) -> None:
        self._play(False)
        self.slider.setValue(frame)

    def _tick(self) -> None:
        now, step = time.perf_counter(), self.session.step
        if self.picture.dragging:
            return
        ended = self.session.poll()
        if now - self._changed_at > _SETTLED:
            self.session.work_if_due()
        if ended is MarkingStep.TABLE or (ended is MarkingStep.BALL and self.marking.ball):
            self._show_annotations()
        elif ended or step is not self.session.step:
            self._show_state()
        self._working.setValue(round(100 * self.session.progress))
        preview, info = self.marking.preview, self.picture.info
        if self._playing_since is not None and preview and info:
            start, end = info.times[preview.frames[0]], info.times[preview.frames[-1]]
            moment = start + (now - self._playing_since) % max(end - start, 0.1)
            self.slider.setValue(int(np.searchsorted(info.times, moment)))

    def _show_annotations(self) -> None:
        self._stop_at(self.marking.frame)
        self.picture.fit()
        self._show_state()

    def _show_change(self) -> None:
        self._changed_at = time.perf_counter()
        self._play(False)
        self._show_state()

    def _show_state(self) -> None:
        try:
            command = self.marking.command()
        except FuzbaiError:
            command = ""
        self.command.setText(command)
        self.command.setCursorPosition(0)
        self._copy.setEnabled(bool(command))
        self.ok.setEnabled(bool(command))
        prompt = self.session.prompt()
        self.heading.setText(prompt.heading)
        self.status.setText(without_flags(prompt.text))
        self.status.setStyleSheet(f"color: {colours.ACCENT}" if prompt.needs_user else "")
        self._working.setVisible(self.session.step is not None)
        self.stop.setVisible(self.session.step in (MarkingStep.TABLE, MarkingStep.BALL))
        self.confirm.setVisible(self.session.asks_for_corners)
        show_text(self.rate_advice, self.marking.rate_advice)
        self.normal_speed.setVisible(self.marking.needs_rate)
        self.play.setEnabled(self.marking.preview is not None)
        self.picture.update()
