"""A table from above, with an arrow along the distance that is being asked for."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Role
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.flat_table import paint_table

Measure = tuple[Role | None, str]  # a rod's key in the table file, or the table's own
_RIM = 0.035  # as `paint_table` draws it
_HEAD = 7  # pixels


def _distance(table: Table, role: Role | None, key: str) -> QLineF | None:
    """In metres. Red's rods are drawn against their first end stop."""
    middle, centre = table.middle, table.length / 2
    if role is None:
        post, radius = table.goal_width / 2, table.ball_radius
        return {
            "length": QLineF(0, middle, table.length, middle),
            "width": QLineF(centre, 0, centre, table.width),
            "goal_width": QLineF(0, middle - post, 0, middle + post),
            "ball_diameter": QLineF(centre - radius, middle, centre + radius, middle),
        }.get(key)
    rod = table.own_rods[role - 1]
    beside, last = rod.x + 0.03, rod.figure_y(0.0, rod.figures - 1)
    return {
        "x": QLineF(0, middle, rod.x, middle),
        "figures": QLineF(beside, rod.first, beside, last),
        "spacing": QLineF(beside, rod.first, beside, rod.first + rod.spacing),
        "travel": QLineF(beside, last, beside, last + rod.travel),
    }[key]


class TableSketch(QWidget):
    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table, self.faded = table, False
        self.measure: Measure = (None, "")
        self.setMinimumSize(520, 330)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        table, (role, key) = self.table, self.measure
        positions = np.full(ROD_COUNT, 0.5)
        if role is not None:
            positions[table.own_rods[role - 1].index] = 0.0
        ball = np.array([table.length / 2, table.middle, table.ball_radius])
        frame = Frame(0.0, ball, np.zeros(3), positions, np.zeros(ROD_COUNT))
        with QPainter(self) as painter:
            painter.setOpacity(0.35 if self.faded else 1.0)
            paint_table(painter, QRectF(self.rect()), frame, table)
            if (distance := _distance(table, role, key)) is not None and distance.length() > 0:
                self._paint_arrow(painter, self._pixel(distance.p1()), self._pixel(distance.p2()))

    def _pixel(self, point: QPointF) -> QPointF:
        table = self.table
        scale = min(self.width() / (table.length + 2 * _RIM), self.height() / (table.width + 2 * _RIM))
        return QRectF(self.rect()).center() + (point - QPointF(table.length / 2, table.middle)) * scale

    def _paint_arrow(self, painter: QPainter, start: QPointF, end: QPointF) -> None:
        lines = [QLineF(start, end)]
        for tip, tail in ((start, end), (end, start)):
            for turn in (-30, 30):
                lines.append(QLineF.fromPolar(_HEAD, QLineF(tip, tail).angle() + turn).translated(tip))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for colour, width in ((colours.BACKGROUND, 5), (colours.ACCENT, 2.5)):
            painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))
            painter.drawLines(lines)
