"""Text for widgets that paint themselves."""

from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from fuzbai_app.runtime.wording import shortened_among

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
_WRAP = Qt.TextFlag.TextWordWrap
_FONT_SHARES = 1.0, 0.85, 0.7  # of the wanted size, tried in turn before a name is shortened
_SHORTEST_NAME = 8  # characters


def _sized(font: QFont, size: float) -> QFont:
    font.setPixelSize(max(1, round(size)))
    font.setBold(size > 14)
    return font


def write(
    painter: QPainter, box: QRectF, text: str, size: float, colour: str, align: Qt.AlignmentFlag = CENTRE
) -> None:
    """Plain, and shortened to fit."""
    painter.setFont(_sized(painter.font(), size))
    painter.setPen(QColor(colour))
    painter.drawText(box, align, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width())))


@lru_cache(1024)
def fitted_name(name: str, names: tuple[str, ...], width: float, height: float, size: float) -> tuple[str, float]:
    """The text and font size with which a name fits, and reads like none of the other names."""
    box = QRectF(0, 0, width, height)
    for most in (len(name), *range(len(name) - 2, _SHORTEST_NAME, -2)):
        text = shortened_among(name, names, most)
        for share in _FONT_SHARES:
            needed = QFontMetricsF(_sized(QFont(), size * share)).boundingRect(box, _WRAP, text)
            if needed.width() <= width and needed.height() <= height:
                return text, size * share
    return text, size * share * min(width / max(1, needed.width()), height / max(1, needed.height()))


def write_name(
    painter: QPainter, box: QRectF, name: str, names: tuple[str, ...], size: float, colour: str, align: Qt.AlignmentFlag
) -> None:
    """Wrapped, and made smaller or shortened if it must be."""
    text, size = fitted_name(name, names, box.width(), box.height(), size)
    painter.setFont(_sized(painter.font(), size))
    painter.setPen(QColor(colour))
    painter.drawText(box, align | _WRAP, text)
