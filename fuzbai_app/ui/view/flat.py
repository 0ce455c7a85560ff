"""The table from above without OpenGL, for video and for many tables at once."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from fuzbai_app.table import geometry as g
from fuzbai_app.table.field import Field
from fuzbai_app.table.frames import Floats, Frame
from fuzbai_app.table.teams import Team
from fuzbai_app.ui import colours
from fuzbai_app.ui.view.textures import field_image

_RIM = 0.035


def paint_table(painter: QPainter, box: QRectF, frame: Frame, field: Field, trail: Floats | None = None) -> None:
    length, width = field.length, field.width
    scale = min(box.width() / (length + 2 * _RIM), box.height() / (width + 2 * _RIM))
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.translate(box.center())
    painter.scale(scale, scale)
    painter.translate(-length / 2, -width / 2)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor("#a87548"))
    painter.drawRoundedRect(QRectF(-_RIM, -_RIM, length + 2 * _RIM, width + 2 * _RIM), 0.012, 0.012)
    painter.drawImage(QRectF(0, 0, length, width), field_image(field, 1400))
    for x in (-_RIM, length):
        painter.fillRect(QRectF(x, (width - g.GOAL_WIDTH) / 2, _RIM, g.GOAL_WIDTH), QColor("#1a1d21"))
    _paint_ball(painter, frame, trail)
    for rod, position, angle in zip(g.RODS, frame.rod_position.tolist(), frame.rod_angle.tolist(), strict=True):
        if field.has_rods and math.isfinite(position + angle):
            _paint_rod(painter, rod, position, angle)
    painter.restore()


def _paint_ball(painter: QPainter, frame: Frame, trail: Floats | None) -> None:
    points = [] if trail is None else [QPointF(x, y) for x, y in trail[np.isfinite(trail[:, 0]), :2].tolist()]
    for n in range(1, len(points)):
        share = n / len(points)
        pen = QPen(QColor(255, 255, 255, round(110 * share)), 0.02 * share, c=Qt.PenCapStyle.FlatCap)
        painter.setPen(pen)
        painter.drawLine(points[n - 1], points[n])
    painter.setPen(Qt.PenStyle.NoPen)
    x, y, _ = frame.ball_position.tolist()
    if math.isfinite(x + y):
        for shift, colour in ((0.004, QColor(0, 0, 0, 80)), (0.0, QColor("#fffdf2"))):
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(x + shift, y + shift), g.BALL_RADIUS, g.BALL_RADIUS)


def _paint_rod(painter: QPainter, rod: g.Rod, position: float, angle: float) -> None:
    shirt, lean = QColor(colours.TEAM[rod.team]), -math.sin(angle)
    ys = [rod.figure_y(position, figure) for figure in range(rod.figures)]
    painter.setBrush(shirt.darker(118))
    for y in ys:
        leg = QRectF(rod.x, y - g.FOOT_WIDTH / 2, lean * g.FOOT_BOTTOM, g.FOOT_WIDTH).normalized()
        painter.drawRoundedRect(leg, 0.004, 0.004)
    painter.fillRect(QRectF(rod.x - 0.005, -_RIM, 0.01, g.WIDTH + 2 * _RIM), QColor("#b9c1ca"))
    for y in ys:
        painter.setBrush(shirt)
        body = QRectF(rod.x - g.SHOULDER_DEPTH / 2, y - g.SHOULDER_WIDTH / 2, g.SHOULDER_DEPTH, g.SHOULDER_WIDTH)
        painter.drawRoundedRect(body, 0.007, 0.007)
        painter.setBrush(shirt.darker(190) if rod.team is Team.RED else shirt.lighter(145))
        painter.drawEllipse(QPointF(rod.x - lean * 0.02, y), 0.009, 0.009)
