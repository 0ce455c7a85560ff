"""The timeline, and the buttons that move along it."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QFrame, QWidget

from fuzbai_app.controllers.review.moments import MomentKind, TimelineMoment
from fuzbai_app.controllers.review.playhead import SPEEDS, Playhead
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.text import RIGHT, write
from fuzbai_app.present.plots.traces import LEFT_EDGE, RIGHT_EDGE
from fuzbai_app.ui.widgets.basic import button, choose, chooser, column, row

_MARKS = {MomentKind.SHOT: "╹", MomentKind.FOUL: "▲", MomentKind.GOAL: "★", MomentKind.BOOKMARK: "⚑"}
_MARGIN = 4  # about the bar
_LEFT, _RIGHT = LEFT_EDGE - _MARGIN, RIGHT_EDGE - _MARGIN  # so that a time lies above the same time in the plots


class Timeline(QWidget):
    """Red's marks are above the line and blue's below."""

    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        self._playhead = playhead
        self._moments: Sequence[TimelineMoment] = ()
        self._marks: QPixmap | None = None
        self._anchor: float | None = None
        self.setFixedHeight(38)
        self.setAccessibleName("Timeline")
        self.setToolTip(
            "★ is a goal, | a shot, ▲ a foul and ⚑ a bookmark. Red's are above the line, and blue's below.\n"
            "Hold Shift and drag to select a range."
        )
        playhead.on_time.append(self.update)
        playhead.on_range.append(self.update)

    def mark(self, moments: Sequence[TimelineMoment]) -> None:
        self._moments, self._marks = moments, None
        self.update()

    def x_of(self, time: float) -> float:
        head = self._playhead
        return _LEFT + (time - head.start) / max(head.end - head.start, 1e-9) * (self.width() - _LEFT - _RIGHT)

    def _time_at(self, event: QMouseEvent) -> float:
        head = self._playhead
        return head.start + (event.position().x() - _LEFT) / (self.width() - _LEFT - _RIGHT) * (head.end - head.start)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        selects = event.modifiers() & Qt.KeyboardModifier.ShiftModifier or event.button() == Qt.MouseButton.RightButton
        self._anchor = self._time_at(event) if selects else None
        self._playhead.seek(self._time_at(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._playhead.seek(self._time_at(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        anchor, self._anchor = self._anchor, None
        if anchor is not None:
            self._playhead.select((anchor, self._time_at(event)))

    def paintEvent(self, event: QPaintEvent) -> None:
        head = self._playhead
        if self._marks is None or self._marks.size() != self.size() * self.devicePixelRatio():
            self._marks = self._draw_marks()
        with QPainter(self) as painter:
            if span := head.selection if self._anchor is None else (self._anchor, head.time):
                left, right = sorted(map(self.x_of, span))
                painter.fillRect(QRectF(left, 0, right - left, self.height()), QColor(255, 197, 61, 45))
            painter.drawPixmap(0, 0, self._marks)
            painter.fillRect(QRectF(self.x_of(head.time) - 1, 0, 2, self.height()), QColor(colours.ACCENT))

    def _draw_marks(self) -> QPixmap:
        marks = QPixmap(self.size() * self.devicePixelRatio())
        marks.setDevicePixelRatio(self.devicePixelRatio())
        marks.fill(Qt.GlobalColor.transparent)
        with QPainter(marks) as painter:
            painter.fillRect(QRectF(_LEFT, 17, self.width() - _LEFT - _RIGHT, 4), QColor(colours.BORDER))
            for kind, sign in _MARKS.items():
                for moment in (moment for moment in self._moments if moment.kind == kind):
                    colour = QColor(colours.TEXT if moment.team is None else colours.TEAM[moment.team])
                    x, top = self.x_of(moment.time), 10 if moment.team is None else 0 if moment.team is Team.RED else 21
                    if kind is MomentKind.SHOT:
                        painter.fillRect(QRectF(x, 21 if top else 12, 1, 5), colour)
                    else:
                        painter.setPen(colour.lighter(115))
                        painter.drawText(QRectF(x - 9, top - 1, 18, 18), Qt.AlignmentFlag.AlignCenter, sign)
            for team in Team:
                write(painter, QRectF(0, 20 * team, _LEFT - 10, 18), team.label, 12, colours.MUTED, RIGHT)
        return marks


class PlaybackBar(QFrame):
    def __init__(self, playhead: Playhead, *more: QWidget) -> None:
        super().__init__()
        self.setObjectName("bar")
        self._playhead = head = playhead
        self.timeline = Timeline(head)
        self.reverse = button("Reverse", lambda: head.play(-1), "Play backward (R)")
        self.play = button("Play", head.toggle, "Play or pause (Space)", primary=True)
        self.play.setFixedWidth(66)
        speeds = ((f"{speed:g}×", speed) for speed in SPEEDS)
        self.speed = chooser(speeds, lambda: head.set_speed(self.speed.currentData()), "Speed", "Speed (− and +)")
        self.loop = button("Loop", head.toggle_loop, "Repeat the range (L)")
        self.reverse.setCheckable(True)
        self.loop.setCheckable(True)
        self.clear = button("All", lambda: head.select(None), "Clear the range (X)")
        buttons = row(
            self.play,
            self.reverse,
            button("−1", lambda: head.step(-1), "One frame back (Left)"),
            button("+1", lambda: head.step(1), "One frame on (Right)"),
            self.speed,
            None,
            button("From", head.mark_a, "Begin the range here (A)"),
            button("To", head.mark_b, "End the range here (B)"),
            self.loop,
            self.clear,
            None,
            *more,
            spacing=4,
        )
        self.setLayout(column(self.timeline, buttons, margin=_MARGIN, spacing=2))
        head.on_state.append(self._show_state)
        head.on_range.append(self._show_state)

    def _show_state(self) -> None:
        head = self._playhead
        self.play.setText("Pause" if head.direction else "Play")
        self.reverse.setChecked(head.direction < 0)
        self.loop.setChecked(head.looping)
        self.clear.setEnabled(head.selection is not None)
        choose(self.speed, head.speed)
