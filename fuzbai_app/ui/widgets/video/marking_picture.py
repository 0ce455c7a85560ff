"""The picture on which the floor's corners are dragged and the ball is clicked."""

from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen, QPolygonF

from fuzbai_app.controllers.video.marking import Marking
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.drawing import colours
from fuzbai_app.ui.widgets.video.picture import VideoPicture

_BALL = 4  # the handle after the four corners
_HANDLE, _GRAB = 9, 22  # pixels on the screen
_MARGIN = 0.06  # of the picture, left free about it for corners that lie outside
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_HANDLE_KEYS = [Qt.Key.Key_1, Qt.Key.Key_2, Qt.Key.Key_3, Qt.Key.Key_4, Qt.Key.Key_B]


class MarkingPicture(VideoPicture):
    changed = Signal()
    frame_needed = Signal(int)

    def __init__(self, marking: Marking) -> None:
        super().__init__(marking.strokes)
        self._marking = marking
        self._chosen = 0
        self._grip: QPointF | None = None  # from the pointer to the handle, so that taking hold moves nothing
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    @property
    def dragging(self) -> bool:
        return self._grip is not None

    def fit(self) -> None:
        """Makes room for every corner."""
        corners = QPolygonF([QPointF(*corner) for corner in self._marking.corners]).boundingRect()
        room = _MARGIN * max(self._marking.size)
        self.extent = self.bounds.united(corners).marginsAdded(QMarginsF(room, room, room, room))
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.still is None or event.button() != Qt.MouseButton.LeftButton:
            return
        pointer, corner = self.to_video(event.position()), self._corner_at(event.position())
        if corner is None:
            self._chosen, self._grip = _BALL, QPointF()
            self._move_to(pointer)
        else:
            self._chosen, self._grip = corner, self._corners()[corner] - pointer
            self._take_up()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            self._move_to(self.to_video(event.position()) + self._grip)
        elif self.still:
            on_corner = self._corner_at(event.position()) is not None
            self.setCursor(Qt.CursorShape.SizeAllCursor if on_corner else Qt.CursorShape.CrossCursor)
            self._magnify(None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.dragging:
            self._grip = self.magnified = None
            self.fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self.still and key in _HANDLE_KEYS:
            self._chosen = _HANDLE_KEYS.index(key)
            self._take_up()
        elif self.still and key in _ARROWS:
            step = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self._take_up()
            self._move_to(self._handle() + QPointF(*_ARROWS[key]) * step)
            self.fit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._magnify(None)

    def paint_over(self, painter: QPainter, frame: int) -> None:
        corners = [self.to_screen.map(corner) for corner in self._corners()]
        centre = QPolygonF(corners).boundingRect().center()
        for index, corner in enumerate(corners):
            chosen = index == self._chosen and self.hasFocus()
            painter.setPen(QPen(QColor(colours.ACCENT if chosen else colours.TEXT), 2))
            painter.setBrush(QColor(0, 0, 0, 70))
            painter.drawEllipse(corner, _HANDLE, _HANDLE)
            _tag(painter, _beyond(corner, centre, 24), str(index + 1), colours.RAISED)
        if not self._marking.has_layout:
            return
        for team, one, other in ((Team.RED, 3, 0), (Team.BLUE, 1, 2)):
            goal = QLineF(corners[one], corners[other]).center()
            _tag(painter, _beyond(goal, centre, -52), f"{team.label.title()}'s goal", colours.TEAM[team])

    def _corners(self) -> list[QPointF]:
        return [QPointF(*corner) for corner in self._marking.corners_in(self.still.frame if self.still else 0)]

    def _corner_at(self, point: QPointF) -> int | None:
        distances = [QLineF(point, self.to_screen.map(corner)).length() for corner in self._corners()]
        return distances.index(min(distances)) if min(distances) <= _GRAB else None

    def _handle(self) -> QPointF:
        if self._chosen != _BALL:
            return QPointF(*self._marking.corners[self._chosen])
        ball = self._marking.ball
        return QPointF(ball.x, ball.y) if ball else self.bounds.center()

    def _take_up(self) -> None:
        """The camera may drift, so the corners are set in the frame in which the ball was clicked."""
        if self._marking.ball:
            self.frame_needed.emit(self._marking.ball.frame)
        self._magnify(self._handle())

    def _move_to(self, point: QPointF) -> None:
        assert self.still is not None
        ball = self._marking.ball
        if self._chosen == _BALL:
            frame = ball.frame if ball and not self.dragging else self.still.frame
            self._marking.place_ball(point.x(), point.y(), frame)
            self.frame_needed.emit(frame)
        else:
            self._marking.move_corner(self._chosen, point.x(), point.y())
        self._magnify(point)
        self.changed.emit()

    def _magnify(self, point: QPointF | None) -> None:
        if point != self.magnified or point is not None:
            self.magnified = point
            self.update()


def _beyond(point: QPointF, centre: QPointF, distance: float) -> QPointF:
    line = QLineF(centre, point)
    line.setLength(line.length() + distance)
    return line.p2()


def _tag(painter: QPainter, at: QPointF, text: str, colour: str) -> None:
    box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 10, 18)
    box.moveCenter(at)
    painter.fillRect(box, QColor(colour).darker(130))
    painter.setPen(QColor("white"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
