"""Plots over time."""

import numpy as np
import pyqtgraph as pg

from fuzbai_app.analysis.match import within
from fuzbai_app.analysis.possession import red_share_over_time
from fuzbai_app.core.rules.clock import PlayingClock
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.plots.base import NO_RODS, ROD_TICKS, MatchPlot
from fuzbai_app.runtime.wording import clock_text, shortened

_MOST_POINTS = 2400
LEFT_EDGE, RIGHT_EDGE = 56, 14  # pixels beside the time axis, which the timeline also leaves


class _ClockAxis(pg.AxisItem):  # type: ignore[misc]
    """Runs along the log's time, with ticks at round playing times."""

    clock = PlayingClock()

    def tickValues(self, first: float, last: float, size: float) -> list[tuple[float, list[float]]]:
        first, last = self.clock.played(first), self.clock.played(last)
        levels = super().tickValues(first, last, size) if first < last else []
        return [(spacing, [self.clock.time_of(tick) for tick in ticks]) for spacing, ticks in levels]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        ticks = (round(self.clock.played(value), 4) for value in values)
        return [clock_text(tick) + (f"{tick % 1:.2f}"[1:] if spacing < 1 else "") for tick in ticks]


class TimePlot(MatchPlot):
    def __init__(self) -> None:
        super().__init__()
        self.item.setAxisItems({"bottom": _ClockAxis("bottom", maxTickLength=4)})
        self.item.getAxis("left").setWidth(LEFT_EDGE)
        self.item.layout.setContentsMargins(0, 1, RIGHT_EDGE, 1)
        self.parts.setContentsMargins(0, 2, 0, 2)
        self.item.getAxis("left").enableAutoSIPrefix(False)  # or a slow ball is shown in thousandths

    def draw(self) -> None:
        log = self.analysis.log
        self.rows = log.frames.span(*self.span)
        axis = self.item.getAxis("bottom")
        axis.clock, axis.picture = log.clock, None  # the axis caches its ticks in `picture`
        self.item.setXRange(max(self.span[0], log.start), min(self.span[1], log.end), padding=0)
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


class ChanceRace(TimePlot):
    """Each side's expected goals so far. The stars are the goals that it really scored."""

    title = "Expected goals"
    shows_chances = True

    def draw_over_time(self) -> None:
        self.item.getAxis("left").setStyle(maxTickLevel=0)
        if self.chances is None:
            self.item.setYRange(0, 1.12, padding=0)
            self.write(below="" if self.analysis.attributed else NO_RODS)
            self._mark_shots()
            return
        start, end = self.item.viewRange()[0]
        totals = self.chances.expected_goals(self.span)
        self.item.setYRange(0, max(1.0, *totals) * 1.12, padding=0)
        for team in Team:
            shots = [shot for shot in within(self.chances.shots, self.span) if shot.team is team]
            times = np.repeat([start, *(shot.time for shot in shots), end], 2)[1:-1]
            sums = np.cumsum([0.0, *(shot.chance for shot in shots)])
            self.curve(times, sums.repeat(2), colours.TEAM[team], pen=pg.mkPen(colours.TEAM[team], width=2))
            if goals := [goal.time for goal in within(self.analysis.goals, self.span) if goal.team is team]:
                heights = sums[np.searchsorted([shot.time for shot in shots], goals)]
                look = {"symbol": "star", "size": 14, "pen": "w", "brush": colours.TEAM[team]}
                # The goal that ends a game would be cut in half by the plot's edge.
                latest = end - (end - start) * (0.025 if self.narrow else 0.01)
                self.item.addItem(pg.ScatterPlotItem(np.minimum(goals, latest), heights, **look))
            name = shortened(self.analysis.log.header.titles[team])
            words = f"{name} ({team.label}): {totals[team]:.1f} expected, {len(goals)} scored"
            if self.narrow:
                words = f"{team.label} {totals[team]:.1f}"
            self.note(words, start, self.item.viewRange()[1][1], (0, -0.75 * team), colours.TEAM[team])

    def _mark_shots(self) -> None:
        """Until their chances are known, the shots stand in a row for each side."""
        for team in Team:
            times = [shot.time for shot in within(self.analysis.shots, self.span) if shot.team is team]
            look = {"size": 7, "pen": None, "brush": colours.TEAM[team], "symbol": "t" if team else "o"}
            self.item.addItem(pg.ScatterPlotItem(times, [0.3 - 0.18 * team] * len(times), **look))
        if self.status:
            self.note(f"{self.status} Each mark is a shot.", sum(self.item.viewRange()[0]) / 2, 0.7)

    def _mark_goals(self) -> None:
        if self.chances is None:
            super()._mark_goals()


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

    def missing(self) -> str:
        return "" if self.analysis.log.frames.has_slides else "rod data"

    def draw_over_time(self) -> None:
        self.item.setYRange(-0.6, 7.6, padding=0)
        self.item.invertY(True)
        self.item.getAxis("left").setTicks([ROD_TICKS])
        if missing := self.missing():
            self.write(below=f"Unavailable: this log has no {missing}.")
        for rod in self.analysis.log.table.rods:
            self.trace(rod.index + 0.85 * self.lane(rod.index), colours.TEAM[rod.team])


class RodAngles(RodPositions):
    title = "Rod angles"

    def lane(self, rod: int) -> np.ndarray:
        return np.asarray(np.sin(self.analysis.log.frames.rod_angle[self.rows, rod]) / 2)

    def missing(self) -> str:
        return super().missing() or ("" if self.analysis.log.frames.has_rods else "rod angles")


TRACES = (ChanceRace, PossessionOverTime, BallSpeed, RodPositions, RodAngles)
