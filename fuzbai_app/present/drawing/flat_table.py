"""The table from above without OpenGL, for video and for many tables at once."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from fuzbai_app.core.table.frames import Floats, Frame
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.textures import field_image, ornament_scale
from fuzbai_app.present.scene import Ribbon, Scene
from fuzbai_app.present.scene import trail as trail_ribbon

_RIM = 0.035


def paint_table(painter: QPainter, box: QRectF, frame: Frame, table: Table, trail: Floats | None = None) -> None:
    paint_scene(painter, box, Scene(frame, table, ribbons=() if trail is None else [trail_ribbon(trail)]))


def paint_scene(painter: QPainter, box: QRectF, scene: Scene) -> None:
    frame, table = scene.frame, scene.table
    length, width, rim = table.length, table.width, _RIM * ornament_scale(table)
    scale = min(box.width() / (length + 2 * rim), box.height() / (width + 2 * rim))
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.translate(box.center())
    painter.scale(scale, scale)
    painter.translate(-length / 2, -width / 2)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor("#a87548"))
    painter.drawRoundedRect(QRectF(-rim, -rim, length + 2 * rim, width + 2 * rim), rim / 3, rim / 3)
    painter.drawImage(QRectF(0, 0, length, width), field_image(table, 1400))
    for x in (-rim, length):
        painter.fillRect(QRectF(x, (width - table.goal_width) / 2, rim, table.goal_width), QColor("#1a1d21"))
    for ribbon in scene.ribbons:
        _paint_ribbon(painter, table, ribbon)
    _paint_ball(painter, table, frame)
    for rod, position, angle in zip(table.rods, frame.rod_position.tolist(), frame.rod_angle.tolist(), strict=False):
        if math.isfinite(position):
            _paint_rod(painter, table, rod, position, angle if math.isfinite(angle) else 0.0)
    painter.setBrush(QColor(255, 255, 255, 150))
    for ghost in scene.ghost_rods:
        for figure in range(table.rods[ghost.index].figures):
            painter.drawRoundedRect(_body(table, table.rods[ghost.index], ghost.position, figure), 0.007, 0.007)
    painter.restore()


def _paint_ribbon(painter: QPainter, table: Table, ribbon: Ribbon) -> None:
    points = [QPointF(x, y) for x, y in ribbon.points[np.isfinite(ribbon.points[:, 0]), :2].tolist()]
    colour = QColor(ribbon.colour)
    for n in range(1, len(points)):
        share = n / len(points)
        colour.setAlphaF(0.43 * share if ribbon.fades else ribbon.opacity)
        width = 1.15 * table.ball_radius * share if ribbon.fades else ribbon.width
        painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.FlatCap))
        painter.drawLine(points[n - 1], points[n])


def _body(table: Table, rod: Rod, position: float, figure: int) -> QRectF:
    depth, width = table.figure.shoulder_depth, table.figure.shoulder_width
    return QRectF(rod.x - depth / 2, rod.figure_y(position, figure) - width / 2, depth, width)


def _paint_ball(painter: QPainter, table: Table, frame: Frame) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    x, y, _ = frame.ball_position.tolist()
    if math.isfinite(x + y):
        for shift, colour in ((table.ball_radius / 4, QColor(0, 0, 0, 80)), (0.0, QColor("#fffdf2"))):
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(x + shift, y + shift), table.ball_radius, table.ball_radius)


def _paint_rod(painter: QPainter, table: Table, rod: Rod, position: float, angle: float) -> None:
    shirt, lean = QColor(colours.TEAM[rod.team]), -math.sin(angle)
    ys = [rod.figure_y(position, figure) for figure in range(rod.figures)]
    painter.setBrush(shirt.darker(118))
    for y in ys:
        leg = QRectF(
            rod.x, y - table.figure.foot_width / 2, lean * table.figure.foot_bottom, table.figure.foot_width
        ).normalized()
        painter.drawRoundedRect(leg, 0.004, 0.004)
    rim = _RIM * ornament_scale(table)
    painter.fillRect(QRectF(rod.x - 0.005, -rim, 0.01, table.width + 2 * rim), QColor("#b9c1ca"))
    for figure, y in enumerate(ys):
        painter.setBrush(shirt)
        painter.drawRoundedRect(_body(table, rod, position, figure), 0.007, 0.007)
        painter.setBrush(shirt.darker(190) if rod.team is Team.RED else shirt.lighter(145))
        painter.drawEllipse(QPointF(rod.x - lean * 0.02, y), 0.009, 0.009)
