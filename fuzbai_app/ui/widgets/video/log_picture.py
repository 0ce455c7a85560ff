"""The video of a log, in which the user can be asked to click the ball."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent

from fuzbai_app.controllers.video.strokes import Stroke
from fuzbai_app.importing.video.annotations import Click
from fuzbai_app.importing.video.calls import annotations_of
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.ui.widgets.video.picture import VideoPicture

_LONGEST_SIDE = 1280  # pixels that a frame is decoded to


class LogPicture(VideoPicture):
    clicked = Signal(object)  # a Click

    def __init__(self, strokes: Callable[[int], list[Stroke]]) -> None:
        super().__init__(strokes)
        self.aiming = False
        self.setMouseTracking(True)

    @property
    def caught_up(self) -> bool:
        return self._reader is not None and not self._reader.busy

    def open_for(self, log: MatchLog, file: Path) -> None:
        as_stored = False
        with suppress(FuzbaiError):  # a correction says what is wrong with the annotations
            as_stored = annotations_of(log).as_stored
        self.open(file, _LONGEST_SIDE, as_stored)

    def aim(self, aiming: bool) -> None:
        self.aiming, self.magnified = aiming, None
        self.setCursor(Qt.CursorShape.CrossCursor if aiming else Qt.CursorShape.ArrowCursor)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.aiming:
            self.magnified = self.to_video(event.position())
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.aim(self.aiming)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.to_video(event.position())
        if self.aiming and self.still and self.bounds.contains(point) and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(Click(round(point.x(), 1), round(point.y(), 1), self.still.frame))
