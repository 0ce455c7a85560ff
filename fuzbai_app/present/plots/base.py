"""What all plots share."""

from typing import Any

import numpy as np
import pyqtgraph as pg
import PySide6  # noqa: F401  (so that pyqtgraph picks it)
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPen, QPicture
from PySide6.QtWidgets import QGraphicsItem, QLabel, QVBoxLayout, QWidget

from fuzbai_app.analysis.chances.results import Chances
from fuzbai_app.analysis.match import Analysis, Range
from fuzbai_app.core.table.rod import ROD_ROLES, ROD_TEAMS
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.textures import ornament_scale, paint_markings

pg.setConfigOptions(background=colours.BACKGROUND, foreground=colours.MUTED, imageAxisOrder="row-major")
NO_RODS = "Unavailable: this log is from a table whose rods are unknown."
GOAL_DEPTH = 12  # mm, as drawn on a field of FuzbAI's size
_SHORT_ROLES = ("goal", "def", "mid", "att")
ROD_TICKS = [(index, f"{ROD_TEAMS[index].name[0]} {_SHORT_ROLES[role - 1]}") for index, role in enumerate(ROD_ROLES)]


class Chart(QWidget):
    """A pyqtgraph plot with a line of plain text above it, and one below."""

    def __init__(self) -> None:
        super().__init__()
        self.for_print = False
        self.canvas = pg.PlotWidget(enableMenu=False)
        self.item = self.canvas.getPlotItem()
        self.item.hideButtons()
        self.item.setMouseEnabled(False, False)
        self.above, self.below = QLabel(), QLabel(wordWrap=True)
        self.below.setObjectName("muted")
        layout = self.parts = QVBoxLayout(self)
        layout.setContentsMargins(4, 2, 4, 2)
        layout.setSpacing(0)
        for part in (self.above, self.canvas, self.below):
            layout.addWidget(part, stretch=part is self.canvas)
        for line in (self.above, self.below):
            line.setTextFormat(Qt.TextFormat.PlainText)  # it may hold a user's words
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
            line.setMinimumWidth(1)
            line.hide()
        self.setAutoFillBackground(True)

    def write(self, above: str | None = None, below: str | None = None) -> None:
        for line, text in ((self.above, above), (self.below, below)):
            if text is not None:
                line.setText(text)
                line.setVisible(bool(text))

    def pen(self, colour: str) -> Any:
        """One pixel as the user sees it. pyqtgraph counts the screen's own, and wider pens are too slow."""
        return pg.mkPen(colour, width=2 if self.for_print else round(self.devicePixelRatio()))

    def curve(self, x: Any, y: Any, colour: str, **options: Any) -> None:
        style = {"pen": self.pen(colour), "connect": "finite"} | options
        curve = pg.PlotCurveItem(np.asarray(x, float), np.asarray(y, float), **style)
        if not self.for_print:  # a moving cursor then redraws nothing else
            curve.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.item.addItem(curve)

    def note(
        self, text: str, x: float, y: float, anchor: tuple[float, float] = (0.5, 0.5), colour: str = colours.TEXT
    ) -> None:
        note = pg.TextItem(text, colour, anchor=anchor)
        note.setPos(x, y)
        self.item.addItem(note, ignoreBounds=True)

    def draw_field(self, table: Table) -> None:
        """In mm, from above, with red's goal on the left."""
        length, width, mouth = table.length * 1000, table.width * 1000, table.goal_width * 1000
        scale, picture = ornament_scale(table), QPicture()
        with QPainter(picture) as painter:
            painter.fillRect(QRectF(0, 0, length, width), pg.mkColor("#17281f"))
            paint_markings(painter, table, QPen(pg.mkColor("#3d5c4a"), 4))
            depth = GOAL_DEPTH * scale
            for team, x in zip(Team, (-depth, length), strict=True):
                painter.fillRect(QRectF(x, (width - mouth) / 2, depth, mouth), pg.mkColor(colours.TEAM[team]))
        markings = _PictureItem(picture)
        markings.setZValue(-10)
        self.item.addItem(markings)
        self.item.hideAxis("left")
        self.item.hideAxis("bottom")
        self.item.invertY(True)
        self.item.setAspectLocked(True)
        end, side = 30 * scale, 8 * scale
        self.item.setRange(xRange=(-end, length + end), yRange=(-side, width + side), padding=0)


class _PictureItem(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, picture: QPicture) -> None:
        super().__init__()
        self._picture = picture

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.drawPicture(QPointF(), self._picture)

    def boundingRect(self) -> Any:
        return self._picture.boundingRect().toRectF()


class MatchPlot(Chart):
    """One view of a game over a range of time."""

    title = ""
    shows_chances = False
    status = ""  # why it has no chances yet
    narrow = False  # one of several in a row, with room for few words
    picked = Signal(float)  # a moment to go to
    picked_event = Signal(float)  # a moment to go to just before

    def __init__(self) -> None:
        super().__init__()
        self.canvas.scene().sigMouseClicked.connect(self._clicked)
        self.setAccessibleName(self.title)

    def show_range(self, analysis: Analysis, span: Range, chances: Chances | None = None) -> None:
        self.analysis, self.span, self.chances = analysis, span, chances
        self.item.clear()
        self.write(below="")
        self.draw()

    def draw(self) -> None:
        raise NotImplementedError

    def set_time(self, time: float) -> None:
        """Move the cursor, if this plot has one."""

    def click(self, x: float, y: float) -> None:
        """A click, in the plot's own units."""

    def _clicked(self, event: Any) -> None:
        if self.item.vb.sceneBoundingRect().contains(event.scenePos()):
            at = self.item.vb.mapSceneToView(event.scenePos())
            self.click(at.x(), at.y())


def nearest(points: Any, x: float, y: float, reach: float) -> int | None:
    distances = np.nan_to_num(np.hypot(*(np.reshape(points, (-1, 2)) - (x, y)).T), nan=np.inf)
    return int(distances.argmin()) if len(distances) and distances.min() <= reach else None
