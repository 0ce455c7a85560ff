"""The field's markings."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPen

from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.present.drawing import colours


def ornament_scale(table: Table) -> float:
    """Lines, rims and margins are given for FuzbAI's field, and grow or shrink by this much with another."""
    return min(table.length / FUZBAI.length, table.width / FUZBAI.width)


def paint_markings(painter: QPainter, table: Table, pen: QPen) -> None:
    """The field's lines in mm, for the table and for every flat picture of it."""
    painter.save()
    scale = ornament_scale(table)
    painter.scale(scale, scale)
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    length, width, mouth = (size * 1000 / scale for size in (table.length, table.width, table.goal_width))
    middle = width / 2
    painter.drawLine(QPointF(length / 2, 0), QPointF(length / 2, width))
    painter.drawEllipse(QPointF(length / 2, middle), 100, 100)
    for line, inward in ((0.0, 1), (length, -1)):
        for depth, half in ((60, mouth / 2 + 25), (175, mouth / 2 + 105)):
            painter.drawRect(QRectF(line, middle - half, inward * depth, 2 * half).normalized())
        arc = QRectF(line + inward * 125 - 85, middle - 85, 170, 170)
        painter.drawArc(arc, (-54 if inward > 0 else 126) * 16, 108 * 16)
    painter.setBrush(pen.color())
    for x in (125, length / 2, length - 125):
        painter.drawEllipse(QPointF(x, middle), 3, 3)
    painter.restore()


@lru_cache(4)
def field_image(table: Table, pixels: int) -> QImage:
    length, width = table.length * 1000, table.width * 1000
    image = QImage(pixels, round(pixels * width / length), QImage.Format.Format_RGBA8888)
    image.fill(QColor(colours.FIELD))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(image.width() / length, image.height() / width)
        for stripe in range(0, 12, 2):
            painter.fillRect(QRectF(stripe * length / 12, 0, length / 12, width), QColor(255, 255, 255, 11))
        paint_markings(painter, table, QPen(QColor(226, 240, 228), 4))
        # The walls take some light from the floor beside them.
        side, end = 70 * ornament_scale(table), 60 * ornament_scale(table)
        for edge in ((0, 0, 0, side), (0, width, 0, width - side), (0, 0, end, 0), (length, 0, length - end, 0)):
            shade = QLinearGradient(*edge)
            shade.setColorAt(0, QColor(0, 10, 0, 85))
            shade.setColorAt(1, QColor(0, 10, 0, 0))
            painter.fillRect(QRectF(0, 0, length, width), shade)
    return image
