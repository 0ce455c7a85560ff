"""A recording from end to end, with its games, goals and swaps. A game's edges can be dragged."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from fuzbai_app.core.table.events import GOALS
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.scene import TEAM_COLOURS
from fuzbai_app.recording.cuts import Cuts
from fuzbai_app.recording.log import MatchLog

_HEIGHT, _MARGIN, _GRIP, _ROW = 64, 8, 7, 12  # px


class GameStrip(QWidget):
    """Red's goals and swaps stand above the games, and blue's below."""

    sought = Signal(float)
    dragged = Signal(int, bool, float)  # a game's number, whether it is its end, and the time

    def __init__(self, log: MatchLog) -> None:
        super().__init__()
        self._log, self._cuts, self._chosen, self._time = log, Cuts.of(log), 1, log.start
        self._held: tuple[int, bool] | None = None
        self.setFixedHeight(_HEIGHT)
        self.setMouseTracking(True)
        self.setAccessibleName("The games of the recording")

    def show_cuts(self, cuts: Cuts, chosen: int, time: float) -> None:
        self._cuts, self._chosen, self._time = cuts, chosen, time
        self.update()

    def x_of(self, time: float) -> float:
        share = (time - self._log.start) / max(self._log.end - self._log.start, 1e-6)
        return _MARGIN + share * (self.width() - 2 * _MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.BORDER), 2))
            painter.drawLine(QLineF(_MARGIN, _HEIGHT / 2, self.width() - _MARGIN, _HEIGHT / 2))
            for number, game in enumerate(self._cuts.games, 1):
                box = QRectF(QPointF(self.x_of(game.start), _ROW + 2), QPointF(self.x_of(game.end), _HEIGHT - _ROW - 2))
                painter.setPen(QPen(QColor(colours.ACCENT if number == self._chosen else colours.MUTED), 1.5))
                painter.setBrush(QColor(colours.BORDER))
                painter.drawRoundedRect(box, 3, 3)
                painter.setPen(QColor(colours.TEXT))
                title = "Game {}\N{EM SPACE}{} : {}".format(number, *self._log.score_between(*game[:2]) or "––")
                fits = painter.fontMetrics().horizontalAdvance(title) < box.width()
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, title if fits else str(number))
            self._paint_marks(painter)
            painter.setPen(QPen(QColor(colours.TEXT), 2))
            painter.drawLine(QLineF(self.x_of(self._time), 0, self.x_of(self._time), _HEIGHT))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self._edge_at(event.position().x())
        if self._held is None:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, log = event.position().x(), self._log
        time = log.start + (log.end - log.start) * min(1.0, max(0.0, (x - _MARGIN) / (self.width() - 2 * _MARGIN)))
        if not event.buttons():
            self.setCursor(Qt.CursorShape.SizeHorCursor if self._edge_at(x) else Qt.CursorShape.ArrowCursor)
        elif self._held:
            self.dragged.emit(*self._held, time)
        else:
            self.sought.emit(time)

    def _paint_marks(self, painter: QPainter) -> None:
        rows = _ROW / 2, _HEIGHT - _ROW / 2
        painter.setPen(Qt.PenStyle.NoPen)
        for goal in self._log.events or ():
            if goal.call in GOALS and goal.team is not None:
                painter.setBrush(QColor(TEAM_COLOURS[goal.team]))
                painter.drawEllipse(QPointF(self.x_of(goal.time), rows[goal.team]), 3.5, 3.5)
        for time, team in self._cuts.swaps:
            painter.setPen(QPen(QColor(TEAM_COLOURS[team]), 3, Qt.PenStyle.DotLine))
            painter.drawLine(QLineF(self.x_of(time), _HEIGHT / 2, self.x_of(time), _HEIGHT * team))

    def _edge_at(self, x: float) -> tuple[int, bool] | None:
        """Where two games meet, the side that the pointer is on decides."""
        edges = [
            (abs(self.x_of(time) + (-1 if is_end else 1) - x), number, is_end)
            for number, game in enumerate(self._cuts.games, 1)
            for is_end, time in ((False, game.start), (True, game.end))
        ]
        distance, number, is_end = min(edges)
        return (number, is_end) if distance <= _GRIP else None
