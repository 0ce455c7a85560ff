"""The recording against the twin."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal

from fuzbai_app.calibration.cases.case import CaseComparison
from fuzbai_app.calibration.checking.behaviour import Behaviour
from fuzbai_app.calibration.checking.feet import FootForecasts
from fuzbai_app.core.config.params import specs
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.plots.base import Chart

RECORDED, TWIN = colours.TEXT, colours.ACCENT
LEGEND = "Dots: recorded. Line: the twin."


class _Pair(Chart):
    def __init__(self, title: str, for_print: bool) -> None:
        super().__init__()
        self.for_print = for_print
        self.write(above=title)
        self.setAccessibleName(title)
        self.recorded = pg.ScatterPlotItem(size=4, pen=None, brush=RECORDED)
        self.twin = pg.PlotCurveItem(pen=self.pen(TWIN), antialias=True)
        for item in (self.recorded, self.twin):
            self.item.addItem(item)
        self.item.getAxis("left").setWidth(36)
        self.item.getAxis("bottom").setTickDensity(0.6)


class PathPlot(_Pair):
    def __init__(self, for_print: bool = False) -> None:
        super().__init__("Path, mm", for_print)

    def show_pair(self, pair: CaseComparison, anew: bool = True) -> None:
        ball = pair.recorded.shape[1] > 1
        seconds = pair.time - pair.time[0]
        seen, simulated = (
            (p[:, 0] * 1000, p[:, 1] * 1000) if ball else (seconds, p[:, 0] * 1000)
            for p in (pair.recorded, pair.simulated)
        )
        self.twin.setData(*simulated)
        if anew:
            self.write(above="Path, mm" if ball else "Foot, mm, over seconds")
            self.recorded.setData(*seen)
            self.item.invertY(ball)
            self.item.setAspectLocked(ball)
            self.item.vb.autoRange(0.15, [self.recorded])


def _speed(time: Floats, place: Floats) -> tuple[Floats, Floats]:
    """Over a few frames, since one step is mostly noise. The twin's is taken the same way."""
    span = max(1, min(4, len(time) // 5))
    steps = np.linalg.norm(place[span:, :2] - place[:-span, :2], axis=1)
    return (time[span:] + time[:-span]) / 2 - time[0], steps / np.maximum(1e-3, time[span:] - time[:-span])


class SpeedPlot(_Pair):
    def __init__(self, for_print: bool = False) -> None:
        super().__init__("Speed, m/s, over seconds", for_print)

    def show_pair(self, pair: CaseComparison, anew: bool = True) -> None:
        self.twin.setData(*_speed(pair.time, pair.simulated))
        if anew:
            time, speed = _speed(pair.time, pair.recorded)
            self.recorded.setData(time, speed)
            self.item.setRange(xRange=(0, time[-1]), yRange=(0, speed.max() * 1.15 + 1e-3))


class ErrorPlot(_Pair):
    def __init__(self, for_print: bool = False) -> None:
        super().__init__("Error, mm, over seconds", for_print)

    def show_pair(self, pair: CaseComparison, anew: bool = True) -> None:
        seconds, errors = pair.time - pair.time[0], pair.errors * 1000
        self.twin.setData(seconds, errors)
        self.item.setRange(xRange=(0, seconds[-1]), yRange=(0, 10 * 2 ** np.ceil(np.log2(max(1, errors.max() / 10)))))


PAIR_PLOTS = (PathPlot, SpeedPlot, ErrorPlot)


class BehaviourPlot(_Pair):
    """`part` names one of a `Behaviour`'s three."""

    _TITLES: ClassVar = {
        "speeds": "Wall: speed out against in, m/s",
        "angles": "Wall: angle out against in, °",
        "slowing": "Roll: slowing, m/s², against speed",
    }

    def __init__(self, part: str, for_print: bool = False) -> None:
        super().__init__(self._TITLES[part], for_print)
        self._part = part

    def show_behaviour(self, recorded: Behaviour, twin: Behaviour) -> None:
        points, curve = getattr(recorded, self._part), getattr(twin, self._part)
        self.recorded.setData(*points.T)
        self.twin.setData(*curve.T)
        self.write(below="" if len(points) else "None in these logs.")
        # The axes follow the recording, so that a slider moves the curve and not the scale.
        shown = points if len(points) > 2 else np.vstack([points, curve])
        low, high = np.percentile(shown[:, 1], [2, 98])
        self.item.setRange(xRange=(0, max(shown[:, 0].max(), curve[:, 0].max())), yRange=(min(0, low), 1.3 * high))


class KickPlot(Chart):
    """Each kick is a dot: its recorded speed or heading, and the twin's. `part` says which."""

    PARTS: ClassVar = {"speeds": ("Kick speed, m/s", 1.0), "headings": ("Kick heading, °", 180 / np.pi)}
    picked = Signal(int, float)  # a log's number, and the time of a kick in it

    def __init__(self, part: str, for_print: bool = False) -> None:
        super().__init__()
        self.for_print, self._part = for_print, part
        title, self._scale = self.PARTS[part]
        self.write(above=title)
        self.setAccessibleName(title)
        self.item.setLabels(bottom="Recorded", left="Predicted")
        self._before = pg.ScatterPlotItem(size=4, pen=None, brush=colours.MUTED)
        self._before.setOpacity(0.5)
        self.dots = pg.ScatterPlotItem(size=6, pen=None, brush=TWIN, hoverable=True, hoverSize=11, tip=None)
        for item in (pg.InfiniteLine((0, 0), 45, self.pen(RECORDED)), self._before, self.dots):
            self.item.addItem(item)
        self.dots.sigClicked.connect(lambda _, points, __: self.picked.emit(*self._moments[points[0].index()]))
        self._moments: list[tuple[int, float]] = []

    def _points(self, kicks: FootForecasts | None) -> Floats:
        return np.multiply(getattr(kicks, self._part), self._scale) if kicks else np.empty((2, 0))

    def show_kicks(self, kicks: FootForecasts | None, before: FootForecasts | None) -> None:
        recorded, predicted = self._points(kicks)
        # The axes follow the recording, and a dot beyond them stays on their edge.
        reach = 1.3 * float(np.abs(recorded).max(initial=1.0))
        span = (0.0 if self._part == "speeds" else -reach), reach
        self._moments = kicks.moments if kicks else []
        self.dots.setData(recorded, predicted.clip(*span))
        self._before.setData(*self._points(before).clip(*span))
        self.item.setRange(xRange=np.divide(span, 1.25), yRange=span, padding=0.03)

    def number(self, indices: Sequence[int]) -> None:
        x, y = self.dots.getData()
        for number, index in enumerate(indices, 1):
            self.note(str(number), x[index], y[index], (0.0, 0.8))


class NoisePlot(Chart):
    def __init__(self, key: str) -> None:
        super().__init__()
        self.key = key
        self.item.hideAxis("left")
        unit = specs()[key].unit.replace("of travel", "‰").replace("m", "mm").replace("rad", "mrad")
        self._title = f"{key.split('.')[1].removesuffix('_noise').replace('_', ' ').capitalize()}, {unit}"

    def show_residuals(self, recorded: Floats, simulated: Floats) -> None:
        self.item.clear()
        self.write(self._title, "Line: the twin." if len(recorded) else "Not in these logs.")
        reach = 3500 * max(1e-6, *(float(np.percentile(np.abs(v), 68)) for v in (recorded, simulated) if len(v)))
        for values, style in ((recorded, {"pen": None, "fillLevel": 0, "brush": colours.MUTED}), (simulated, {})):
            if len(values):
                counts, edges = np.histogram(values * 1000, 25, (-reach, reach))
                self.curve(edges, counts / len(values), TWIN, stepMode="center", **style)
