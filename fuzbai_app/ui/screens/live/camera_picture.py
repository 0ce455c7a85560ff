"""The camera's picture, with what was found drawn over it."""

import cv2
import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from fuzbai_app.controllers.camera import CameraSession, CameraStage
from fuzbai_app.controllers.video.reader import DecodedFrame
from fuzbai_app.importing.camera.messages import CameraSnapshot
from fuzbai_app.present.drawing import colours
from fuzbai_app.ui.widgets.video.picture import VideoPicture


class CameraPicture(VideoPicture):
    def __init__(self, session: CameraSession) -> None:
        super().__init__(lambda _: session.strokes(self._snapshot) if self._snapshot else [])
        self._session = session
        self._snapshot: CameraSnapshot | None = None
        self.setAccessibleName("The camera's picture")
        self.setMouseTracking(True)

    @property
    def bounds(self) -> QRectF:
        return QRectF(-0.5, -0.5, *self._snapshot.size) if self._snapshot else QRectF()

    def refresh(self) -> None:
        if (snapshot := self._session.replays.shown()) and snapshot is not self._snapshot:
            pixels = cv2.imdecode(np.frombuffer(snapshot.jpeg, np.uint8), cv2.IMREAD_COLOR)
            self._snapshot, self.still = snapshot, DecodedFrame(0, np.asarray(pixels, np.uint8))
            self.extent = self.bounds
        self.update()

    def paint_over(self, painter: QPainter, frame: int) -> None:
        session = self._session
        has_stopped = session.status is not None and session.status.fault
        text = "Replay" if session.replays.playing else "Not tracking" if has_stopped else ""
        if text and session.stage is CameraStage.TRACKING:
            corner = self.to_screen.mapRect(self.bounds).topLeft()
            box = QRectF(corner.x() + 8, corner.y() + 8, painter.fontMetrics().horizontalAdvance(text) + 20, 26)
            painter.fillRect(box, QColor(colours.ACCENT))
            painter.setPen(QColor(colours.BACKGROUND))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        aiming = self._session.stage is CameraStage.MARKING
        self.magnified = self.to_video(event.position()) if aiming else None
        self.setCursor(Qt.CursorShape.CrossCursor if aiming else Qt.CursorShape.ArrowCursor)

    def leaveEvent(self, event: QEvent) -> None:
        self.magnified = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            point = self.to_video(event.position())
            self._session.click(round(point.x(), 1), round(point.y(), 1))
            self.mouseMoveEvent(event)
