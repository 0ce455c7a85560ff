"""Confetti for a win."""

import math
import random
import time

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from fuzbai_app.present.drawing import colours
from fuzbai_app.ui.widgets.basic import timer

_SECONDS = 3.5
_PIECES = 140
_FRAME_MS = 33
_COLOURS = colours.ACCENT, colours.RED, colours.BLUE, colours.SUCCESS, colours.TEXT
_PIECE = QRectF(-6, -3.5, 12, 7)  # pixels
_SWAY = 24  # pixels


class Confetti(QWidget):
    """It covers its parent, and lets every click through."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._over, self._began = parent, 0.0
        self._timer = timer(self, _FRAME_MS, self._advance)
        self.hide()

    def throw(self) -> None:
        self._began = time.perf_counter()
        self.setGeometry(self._over.rect())
        self.raise_()
        self.show()
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self.hide()

    def _advance(self) -> None:
        if time.perf_counter() - self._began > _SECONDS:
            self.stop()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        age, chance = time.perf_counter() - self._began, random.Random(0)  # the same pieces in every picture
        with QPainter(self) as painter:
            for piece in range(_PIECES):
                across, above, speed, phase = (chance.random() for _ in range(4))
                down = (2 + speed) * age / _SECONDS - above  # in heights, so that the last piece leaves in time
                turn = math.tau * (phase + age * (0.5 + speed))
                painter.resetTransform()
                painter.translate(across * self.width() + _SWAY * math.sin(turn / 2), down * self.height())
                painter.rotate(math.degrees(turn / 3))
                painter.scale(1, math.cos(turn))
                painter.fillRect(_PIECE, QColor(_COLOURS[piece % len(_COLOURS)]))
