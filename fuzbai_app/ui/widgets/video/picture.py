"""A frame of a video, with lines drawn over it and a magnifier."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from fuzbai_app.controllers.video.reader import DecodedFrame, VideoInfo, VideoReader
from fuzbai_app.controllers.video.strokes import Stroke
from fuzbai_app.present.drawing import colours
from fuzbai_app.ui.widgets.basic import timer

_MAGNIFIER, _ZOOM = 150, 4  # pixels a side, and times


class VideoPicture(QWidget):
    """Points are the video's own pixels, with 0, 0 in the middle of the first."""

    opened = Signal()
    failed = Signal(str)

    def __init__(self, strokes: Callable[[int], list[Stroke]]) -> None:
        """`strokes` is asked about the frame that shows, so that they agree even while the decoder lags."""
        super().__init__()
        self.info: VideoInfo | None = None
        self.still: DecodedFrame | None = None
        self.extent = QRectF()  # what is fitted into the widget
        self.magnified: QPointF | None = None
        self._strokes = strokes
        self._reader: VideoReader | None = None
        self._timer = timer(self, 8, self._collect)
        self.setAccessibleName("Video")
        self.setMinimumSize(200, 140)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def open(self, path: Path, longest_side: int, as_stored: bool = False) -> None:
        self.release()
        self._reader = VideoReader(path, longest_side, as_stored)
        self.seek(0)

    def release(self) -> None:
        self._timer.stop()
        if self._reader:
            self._reader.close()
        self._reader = self.info = self.still = None
        self.update()

    def seek(self, frame: int) -> None:
        if self._reader:
            self._reader.ask(frame)
            if not self._timer.isActive():
                self._timer.start()

    @property
    def bounds(self) -> QRectF:
        return QRectF(-0.5, -0.5, *self.info.size) if self.info else QRectF()

    @property
    def to_screen(self) -> QTransform:
        if self.extent.isEmpty():
            return QTransform()
        scale = min(self.width() / self.extent.width(), self.height() / self.extent.height())
        return _centred(self.extent.center(), QRectF(self.rect()).center(), scale)

    def to_video(self, point: QPointF) -> QPointF:
        back: QTransform = self.to_screen.inverted()[0]
        return back.map(point)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), QColor(colours.BACKGROUND))
            if self.still is None:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Opening the video…")
                return
            strokes = self._strokes(self.still.frame)
            self._paint_frame(painter, self.still, strokes, self.to_screen)
            self.paint_over(painter, self.still.frame)
            if self.magnified is not None:
                self._paint_magnifier(painter, self.still, strokes, self.magnified)

    def paint_over(self, painter: QPainter, frame: int) -> None:
        """For what a subclass adds, in the widget's pixels."""

    def _collect(self) -> None:
        reader = self._reader
        assert reader is not None
        if not reader.busy:
            self._timer.stop()
        if reader.still is not self.still and self.info:
            self.still = reader.still
            self.update()
        if reader.fault:
            self.release()
            self.failed.emit(reader.fault)
        elif reader.info and not self.info:
            self.info = reader.info
            self.extent = self.bounds
            self._timer.start()
            self.opened.emit()

    def _paint_frame(
        self, painter: QPainter, still: DecodedFrame, strokes: list[Stroke], transform: QTransform
    ) -> None:
        height, width, _ = still.pixels.shape
        image = QImage(still.pixels.data, width, height, 3 * width, QImage.Format.Format_BGR888)
        painter.drawImage(transform.mapRect(self.bounds), image)
        for stroke in strokes:
            seen = np.isfinite(stroke.points[:, 0])
            for run in np.split(np.arange(len(seen)), np.flatnonzero(~seen)):
                line = transform.map(QPolygonF([QPointF(x, y) for x, y in stroke.points[run[seen[run]]].tolist()]))
                # A dark edge keeps a line in sight on a floor of its own colour.
                for colour, extra in ((QColor(0, 0, 0, 110), 2), (QColor(stroke.colour), 0)):
                    painter.setPen(QPen(colour, stroke.width + extra))
                    painter.drawPolyline(line)

    def _paint_magnifier(self, painter: QPainter, still: DecodedFrame, strokes: list[Stroke], point: QPointF) -> None:
        at, box = self.to_screen.map(point), QRectF(0, 0, _MAGNIFIER, _MAGNIFIER)
        inward = QPointF(1 if at.x() < self.width() / 2 else -1, 1 if at.y() < self.height() / 2 else -1)
        box.moveCenter(at + inward * 0.7 * _MAGNIFIER)
        painter.setClipRect(box)
        painter.fillRect(box, QColor(colours.BACKGROUND))
        self._paint_frame(painter, still, strokes, _centred(point, box.center(), _ZOOM * self.to_screen.m11()))
        painter.setClipping(False)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(colours.ACCENT), 1.5))
        painter.drawRect(box)
        for way in (QPointF(1, 0), QPointF(0, 1), QPointF(-1, 0), QPointF(0, -1)):
            painter.drawLine(QLineF(box.center() + way * 4, box.center() + way * 14))


def _centred(point: QPointF, on: QPointF, scale: float) -> QTransform:
    return QTransform().translate(on.x(), on.y()).scale(scale, scale).translate(-point.x(), -point.y())
