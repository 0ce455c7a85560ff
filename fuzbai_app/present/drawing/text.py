"""Text for widgets that paint themselves."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


def write(
    painter: QPainter, box: QRectF, text: str, size: float, colour: str, align: Qt.AlignmentFlag = CENTRE
) -> None:
    """Plain, and shortened to fit."""
    font = painter.font()
    font.setPixelSize(max(1, round(size)))
    font.setBold(size > 14)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(box, align, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width())))
