"""One of a player's statistics over their games."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from fuzbai_app.analysis.advice.results import Series
from fuzbai_app.analysis.advice.wording import shown
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.plots.base import Chart

LEGEND = "Over the games, oldest first. The band is a 95% interval, and the dashed line is usual at that level."
_BAND = (255, 197, 61, 45)
_MOST_TICKS = 5
_FEWEST_GAMES = 4  # that the axis has room for, or a first game's band would fill the plot


class _UnitAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, unit: str) -> None:
        super().__init__("left")
        self._unit = unit
        self.setStyle(maxTickLevel=0)
        self.setWidth(66 if unit == "m/s" else 56)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{value:g}" if self._unit == "goals" else shown(value, self._unit) for value in values]


class SeriesPlot(Chart):
    def __init__(self, series: Series, games: int) -> None:
        super().__init__()
        self.setAccessibleName(series.title)
        self.write(above=series.title)
        self.above.setWordWrap(True)
        self.above.setFixedHeight(2 * self.above.fontMetrics().lineSpacing())  # so that plots in a row stay level
        self.item.setAxisItems({"left": _UnitAxis(series.unit)})
        self.item.getAxis("bottom").setTicks([[(n, str(n)) for n in range(1, games + 1, 1 + games // _MOST_TICKS)]])
        games = max(games, _FEWEST_GAMES)
        self.item.setXRange(0.5, games + 0.5, padding=0.02)
        if series.points:
            self._draw(series)
        else:
            self.item.hideAxis("left")
            self.item.setYRange(0, 1)
            self.note("Too little data", (games + 1) / 2, 0.5, colour=colours.MUTED)

    def _draw(self, series: Series) -> None:
        value, low, high, usual = np.array([(p.value, p.low, p.high, p.usual) for p in series.points], float).T
        middles = [(point.first + point.last) / 2 for point in series.points]
        across = np.array([series.points[0].first - 0.5, *middles, series.points[-1].last + 0.5])
        edges = [pg.PlotCurveItem(across, np.pad(edge, 1, "edge")) for edge in (low, high)]
        self.item.addItem(pg.FillBetweenItem(*edges, brush=pg.mkBrush(_BAND)))
        if np.isfinite(usual).any():
            dashed = pg.mkPen(colours.MUTED, style=Qt.PenStyle.DashLine)
            self.curve(across, np.pad(usual, 1, "edge"), colours.MUTED, pen=dashed)
        self.curve(middles, value, colours.ACCENT, pen=pg.mkPen(colours.ACCENT, width=2), antialias=True)
        self.item.addItem(pg.ScatterPlotItem(middles, value, size=6, pen=None, brush=colours.ACCENT))
        self.item.setYRange(np.nanmin([low, usual]), np.nanmax([high, usual]), padding=0.12)
