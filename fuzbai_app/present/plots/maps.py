"""Plots on the field."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from fuzbai_app.analysis.advice.rods import shots_met
from fuzbai_app.analysis.match import within
from fuzbai_app.analysis.shots import Outcome, Shot
from fuzbai_app.analysis.summary import UNAVAILABLE
from fuzbai_app.core.table.rod import ROD_TEAMS, TEAM_INDICES
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.drawing.textures import ornament_scale
from fuzbai_app.present.plots.base import GOAL_DEPTH, NO_RODS, ROD_TICKS, MatchPlot, nearest
from fuzbai_app.runtime.wording import shortened

_MOST_POINTS = 30_000
_SYMBOLS = {Outcome.GOAL: "star", Outcome.SAVED: "o", Outcome.BLOCKED: "s", Outcome.WIDE: "x", Outcome.UNSEEN: "d"}
# On a field of FuzbAI's size:
_CELL = 0.025  # m, of the heat map
_MARK_REACH, _PATH_REACH = 45, 30  # mm from a click
_NAMED = 10  # shots whose chance is written
_NAME_WIDTH = 110  # mm; it is half as high
_Point = tuple[float, float]  # mm


class _MarkerStyle(NamedTuple):
    team: Team
    symbol: str
    size: int = 8
    ringed: bool = False


_Lines = dict[Team, list[_Point]]  # each line's two ends in turn
_Spots = dict[_MarkerStyle, list[_Point]]


class FieldPlot(MatchPlot):
    """The cursor is the ball."""

    def draw(self) -> None:
        log = self.analysis.log
        self.draw_field(log.table)
        self.scale = ornament_scale(log.table)
        self.rows = log.frames.span(*self.span)
        self.targets: list[tuple[float, float, float]] = []  # x, y, and the moment that a click there goes to
        self.draw_on_field()
        self._ball = pg.ScatterPlotItem(size=8, pen=pg.mkPen("black"), brush="white")
        self.item.addItem(self._ball, ignoreBounds=True)

    def draw_on_field(self) -> None:
        raise NotImplementedError

    def set_time(self, time: float) -> None:
        frames = self.analysis.log.frames
        at = frames.ball_position[frames.index_at(time) :][:1, :2] * 1000
        self._ball.setData(pos=at[np.isfinite(at[:, 0])])

    def click(self, x: float, y: float) -> None:
        if self.targets:
            found = nearest([target[:2] for target in self.targets], x, y, _MARK_REACH * self.scale)
            if found is not None:
                self.picked_event.emit(self.targets[found][2])
            return
        frames = self.analysis.log.frames
        found = nearest(frames.ball_position[self.rows, :2] * 1000, x, y, _PATH_REACH * self.scale)
        if found is not None:
            self.picked.emit(float(frames.time[self.rows][found]))


class MatchPicture(FieldPlot):
    """After figure 7 of the lab's paper."""

    title = "Ball's path"

    def draw_on_field(self) -> None:
        frames, stats = self.analysis.log.frames, self.analysis.statistics(self.span)
        path = frames.ball_position[self.rows, :2] * 1000
        path = path[:: 1 + len(path) // _MOST_POINTS]
        step = np.diff(path[:, 0], append=np.nan)
        depth = GOAL_DEPTH * self.scale
        x, y = np.nan_to_num(path).clip(-depth, self.analysis.log.table.length * 1000 + depth).T
        for team in Team:
            self.curve(x, y, colours.TEAM[team], connect=step * team.forward > 0)
        red, blue = map(shortened, self.analysis.log.header.titles)
        score = "{} : {}".format(*stats.score) if stats.score else "against"
        shares = "red {:.0%}, blue {:.0%}".format(*stats.possession) if stats.possession else UNAVAILABLE
        self.write(f"{red}  {score}  {blue}", f"Possession: {shares}")


class HeatMap(FieldPlot):
    title = "Heat map"

    def draw_on_field(self) -> None:
        log, table = self.analysis.log, self.analysis.log.table
        x, y = np.nan_to_num(log.frames.ball_position[self.rows, :2], nan=-1.0).T
        cell = _CELL * self.scale
        cells = round(table.width / cell), round(table.length / cell)
        weights = self.analysis.heat_weights()[self.rows]
        seconds = np.histogram2d(y, x, cells, ((0, table.width), (0, table.length)), weights=weights)[0]
        heat = np.sqrt(pg.gaussianFilter(seconds, (1, 1)).clip(0))
        shades = pg.ColorMap(
            [0, 0.35, 0.75, 1], [(255, 197, 61, 0), (200, 140, 40, 110), (255, 197, 61, 225), (255, 250, 225, 255)]
        )
        image = pg.ImageItem(heat, levels=(0, heat.max() or 1), lut=shades.getLookupTable(alpha=True))
        image.setRect(QRectF(0, 0, table.length * 1000, table.width * 1000))
        self.item.addItem(image)
        self.write(below="Brighter where the ball spent more time in play")


class _MarkMap(FieldPlot):
    """Lines and spots for what the rods did. One item for each look, since pyqtgraph is slow to style each spot."""

    @property
    def legend(self) -> str:
        raise NotImplementedError

    def draw_on_field(self) -> None:
        if not self.analysis.attributed:
            self.write(below=NO_RODS)
            return
        lines: _Lines = defaultdict(list)
        spots: _Spots = defaultdict(list)
        self.gather(lines, spots)
        for team, ends in lines.items():
            x, y = np.array(ends).T
            self.curve(x, y, colours.TEAM[team], connect="pairs", antialias=True)
        for (team, symbol, size, ringed), points in spots.items():
            look = {"symbol": symbol, "size": size, "brush": colours.TEAM[team], "pen": "w" if ringed else None}
            self.item.addItem(pg.ScatterPlotItem(pos=np.array(points), **look))
        self.write(below=self.legend)

    def gather(self, lines: _Lines, spots: _Spots) -> None:
        raise NotImplementedError


class ShotMap(_MarkMap):
    title = "Shots"
    shows_chances = True

    @property
    def legend(self) -> str:
        unseen = any(shot.outcome is Outcome.UNSEEN for shot in self.analysis.shots)
        marks = "★ goal  ● saved  ■ blocked  ✕ wide" + ("  ◆ end not seen" if unseen else "")
        return marks + (". Larger: a better chance" if self.chances else "")

    def gather(self, lines: _Lines, spots: _Spots) -> None:
        chances = {shot.time: shot.chance for shot in self.chances.shots} if self.chances else {}
        shots = sorted(within(self.analysis.shots, self.span), key=lambda shot: shot.outcome is Outcome.GOAL)
        for shot in shots:
            goal, chance = shot.outcome is Outcome.GOAL, chances.get(shot.time)
            start = shot.touch.x * 1000, shot.touch.y * 1000
            end = self.analysis.log.table.goal_line(shot.team) * 1000, shot.crossing * 1000
            size = 8 if chance is None else 5 + round(12 * math.sqrt(chance))
            spots[_MarkerStyle(shot.team, _SYMBOLS[shot.outcome], size + 3 * goal, ringed=goal)].append(start)
            self.targets.append((*start, shot.time))
            if goal:
                lines[shot.team] += [start, end]
            if shot.outcome not in (Outcome.BLOCKED, Outcome.UNSEEN):
                spots[_MarkerStyle(shot.team, _SYMBOLS[shot.outcome], 9 if goal else 5)].append(end)
                self.targets.append((*end, shot.time))
        self._name_chances([(shot, chances[shot.time]) for shot in shots if shot.time in chances])

    def _name_chances(self, shots: list[tuple[Shot, float]]) -> None:
        """The goals' and the best ones', as far as they have room."""
        taken: list[_Point] = []
        shots.sort(key=lambda pair: (pair[0].outcome is Outcome.GOAL, pair[1]), reverse=True)
        for shot, chance in shots[:_NAMED]:
            at = shot.touch.x * 1000, shot.touch.y * 1000
            behind, width = 0.7 * shot.team.forward, _NAME_WIDTH * self.scale
            middle = at[0] - behind * width, 2 * at[1]  # stretched, so that the text is as high as it is wide
            if nearest(taken, *middle, width) is None:
                taken.append(middle)
                self.note(f"{chance:.0%}", *at, anchor=(0.5 + behind, 0.5))


class PassMap(_MarkMap):
    title = "Passes"
    legend = "● a pass received   ✕ where the ball was lost from"

    def gather(self, lines: _Lines, spots: _Spots) -> None:
        for move in within(self.analysis.moves, self.span):
            start, end = ((touch.x * 1000, touch.y * 1000) for touch in (move.start, move.end))
            team = move.start.team or Team.RED
            self.targets.append((*start, move.time))
            if move.is_pass:
                lines[team] += [start, end]
                spots[_MarkerStyle(team, "o")].append(end)
                self.targets.append((*end, move.time))
            else:
                spots[_MarkerStyle(team, "x")].append(start)


class RodLeaks(MatchPlot):
    """The shots that came at each rod: a full bar for those that it let through, under an open one for the rest."""

    title = "Let past"

    def draw(self) -> None:
        self.item.hideAxis("left")
        self.item.showAxis("bottom", self.analysis.attributed)
        if not self.analysis.attributed:
            self.write(below=NO_RODS)
            return
        all_faced, all_through = shots_met(self.analysis, self.span)
        for team in Team:
            places, colour = list(TEAM_INDICES[team]), colours.TEAM[team]
            faced, through = [all_faced[place] for place in places], [all_through[place] for place in places]
            for heights, brush in ((faced, None), (through, colour)):
                bars = pg.BarGraphItem(x=places, height=heights, width=0.7, brush=pg.mkBrush(brush), pen=colour)
                self.item.addItem(bars)
            for place in places:
                self.note(f"{all_through[place]}/{all_faced[place]}", place, all_faced[place], (0.5, 1))
        most = max(all_faced.values(), default=1)
        self.item.getAxis("bottom").setTicks([ROD_TICKS])
        self.item.setRange(xRange=(-0.5, 7.5), yRange=(0, most * 1.3), padding=0)
        self.write(below="Shots let through (filled), of those that each rod faced")


class RodPossession(MatchPlot):
    title = "By rod"

    def draw(self) -> None:
        seconds = self.analysis.statistics(self.span).seconds_by_rod
        self.item.hideAxis("left")
        self.item.showAxis("bottom", seconds is not None)
        if seconds is None:
            self.write(below=NO_RODS)
            return
        brushes = [colours.TEAM[team] for team in ROD_TEAMS]
        self.item.addItem(
            pg.BarGraphItem(x=range(len(seconds)), height=seconds, width=0.7, brushes=brushes, pen=pg.mkPen(None))
        )
        self.item.getAxis("bottom").setTicks([ROD_TICKS])
        for index, held in enumerate(seconds.tolist()):
            self.note(f"{held:.0f} s" if held >= 10 else f"{held:.1f} s", index, held, (0.5, 1))
        self.item.setRange(xRange=(-0.5, 7.5), yRange=(0, math.ceil(seconds.max() or 1) * 1.2), padding=0)
        self.write(below="Time with the ball in reach, from red's goal to blue's")


MAPS = (ShotMap, RodLeaks, RodPossession, HeatMap, PassMap, MatchPicture)
