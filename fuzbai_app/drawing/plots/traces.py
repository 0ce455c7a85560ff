"""Plots over time."""

import numpy as np
import pyqtgraph as pg

from fuzbai_app.analysis.match import within
from fuzbai_app.analysis.possession import red_share_over_time
from fuzbai_app.drawing import colours
from fuzbai_app.drawing.plots.base import NO_RODS, ROD_TICKS, MatchPlot
from fuzbai_app.runtime.wording import clock_text
from fuzbai_app.table.teams import Team

_MOST_POINTS = 2400


class _ClockAxis(pg.AxisItem):  # type: ignore[misc]
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [clock_text(value) + (f"{value % 1:.2f}"[1:] if spacing < 1 else "") for value in values]


class TimePlot(MatchPlot):
    def __init__(self) -> None:
        super().__init__()
        self.item.setAxisItems({"bottom": _ClockAxis("bottom", maxTickLength=4)})
        self.item.getAxis("left").setWidth(52)
        self.item.getAxis("left").enableAutoSIPrefix(False)  # or a slow ball is shown in thousandths

    def draw(self) -> None:
        log = self.analysis.log
        self.rows = log.frames.span(*self.span)
        self.item.setXRange(max(self.span[0], log.start), min(self.span[1], log.end), padding=0.005)
        if len(log.frames) > 1:
            self.draw_over_time()
        self._mark_goals()
        self._cursor = pg.InfiniteLine(log.start - 100, pen=self.pen(colours.ACCENT))
        self.item.addItem(self._cursor, ignoreBounds=True)

    def _mark_goals(self) -> None:
        (low, high), goals = self.item.viewRange()[1], within(self.analysis.goals, self.span)
        star = low + (high - low) * (0.07 if self.item.vb.yInverted() else 0.93)
        for team in Team:
            if times := [goal.time for goal in goals if goal.team is team]:
                colour = colours.TEAM[team]
                self.curve(np.repeat(times, 2), [low, high] * len(times), colour, connect="pairs")
                self.item.addItem(
                    pg.ScatterPlotItem(times, [star] * len(times), symbol="star", size=12, pen=None, brush=colour)
                )

    def draw_over_time(self) -> None:
        raise NotImplementedError

    def trace(self, values: np.ndarray, colour: str) -> None:
        """A long trace keeps each stretch's lowest and highest value, so no shot is lost."""
        time = self.analysis.log.frames.time[self.rows]
        if len(time) > _MOST_POINTS:
            starts = np.arange(0, len(time), 2 * len(time) // _MOST_POINTS)
            values = np.column_stack([np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)]).ravel()
            time = time[starts].repeat(2)
        if np.isfinite(values).any():
            self.curve(time, values, colour)

    def set_time(self, time: float) -> None:
        self._cursor.setValue(time)

    def click(self, x: float, y: float) -> None:
        self.picked.emit(x)


class PossessionOverTime(TimePlot):
    title = "Possession"

    def draw_over_time(self) -> None:
        analysis, time = self.analysis, self.analysis.log.frames.time[self.rows]
        self.item.setYRange(-1, 1)
        self.item.getAxis("left").setTicks([[(0.8, "red"), (0, "even"), (-0.8, "blue")]])
        if analysis.holders is None:
            self.write(below=NO_RODS)
            return
        window = max(0.2, float(time[-1] - time[0]) / 20)
        moments, share = red_share_over_time(time, analysis.holders[self.rows], analysis.seconds[self.rows], window)
        lead = np.nan_to_num(2 * share - 1)
        for part, colour in ((lead.clip(0), colours.RED), (lead.clip(max=0), colours.BLUE)):
            self.curve(moments, part, colour, pen=None, fillLevel=0, brush=pg.mkColor(colour).darker(150))


class BallSpeed(TimePlot):
    title = "Ball speed"

    def draw_over_time(self) -> None:
        speed = np.hypot(*self.analysis.log.frames.ball_velocity[self.rows, :2].T)
        self.item.setLabel("left", "m/s")
        self.item.setYRange(0, float(np.nanmax(speed, initial=0.5)) * 1.1, padding=0)
        self.trace(speed, colours.TEXT)
        if not self.analysis.has_ball:
            self.write(below="Unavailable: this log has no ball velocity.")


class RodPositions(TimePlot):
    title = "Rod positions"

    def lane(self, rod: int) -> np.ndarray:
        """From -0.5 to 0.5."""
        return np.asarray(self.analysis.log.frames.rod_position[self.rows, rod] - 0.5)

    def draw_over_time(self) -> None:
        self.item.setYRange(-0.6, 7.6, padding=0)
        self.item.invertY(True)
        self.item.getAxis("left").setTicks([ROD_TICKS])
        if not self.analysis.log.frames.has_rods:
            self.write(below="Unavailable: this log has no rod data.")
        for rod in self.analysis.log.table.rods:
            self.trace(rod.index + 0.85 * self.lane(rod.index), colours.TEAM[rod.team])


class RodAngles(RodPositions):
    title = "Rod angles"

    def lane(self, rod: int) -> np.ndarray:
        return np.asarray(np.sin(self.analysis.log.frames.rod_angle[self.rows, rod]) / 2)


TRACES = (PossessionOverTime, BallSpeed, RodPositions, RodAngles)
