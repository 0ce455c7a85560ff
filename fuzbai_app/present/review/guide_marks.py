"""What the guided review draws on the table: the ball's real path, the better play, and a label on each."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fuzbai_app.analysis.chances.results import Point
from fuzbai_app.analysis.guide.commentary import BetterPlay
from fuzbai_app.analysis.guide.key_moments import Happening, KeyMoment
from fuzbai_app.analysis.guide.play_record import Example
from fuzbai_app.analysis.shots import Goal
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.present.review.replay import HEIGHT, WHITE, lane_ribbons
from fuzbai_app.present.scene import MARK, TEAM_COLOURS, GhostRod, Ribbon, Scene, ring
from fuzbai_app.recording.log import MatchLog

_LINE = 0.011  # m wide
_BEHIND_GOAL_LINE = 0.07  # m
_SHARP_TURN = 0.7  # the cosine of a turn at which a line is cut, so that it keeps its width
_LEAST_STEP = 0.004  # m, below which the ball's step has no direction to speak of


class TableLabel(NamedTuple):
    text: str
    place: Point
    clear_of: Point  # the label stands on the side of its place that is away from here
    colour: str


class GuideMarks(NamedTuple):
    ribbons: Sequence[Ribbon] = ()
    ghost_rods: Sequence[GhostRod] = ()
    labels: Sequence[TableLabel] = ()

    def on(self, scene: Scene) -> Scene:
        """They take the place of the ball's trail."""
        return replace(scene, ribbons=self.ribbons, ghost_rods=self.ghost_rods) if self.labels else scene


def goal_marks(log: MatchLog, goals: Iterable[Goal]) -> GuideMarks:
    """A ring in the scorer's colour, where each goal was kicked."""
    radius = log.table.ball_radius
    rings = [ring(one.kick.x, one.kick.y, radius, TEAM_COLOURS[one.team], _LINE, HEIGHT) for one in goals if one.kick]
    return _with_legend(log, rings, "The rings mark where the goals came from")


def example_marks(log: MatchLog, examples: Iterable[Example]) -> GuideMarks:
    """A ring for each, where the ball was."""
    times = (one.kick.time if isinstance(one, Goal) and one.kick else one.time for one in examples)
    places = log.frames.ball_position[[log.frames.index_at(time) for time in times], :2]
    seen = places[np.isfinite(places).all(axis=1)].tolist()
    rings = [ring(x, y, log.table.ball_radius, WHITE, _LINE / 2, HEIGHT) for x, y in seen]
    return _with_legend(log, rings, "The white rings mark where it went wrong")


def _with_legend(log: MatchLog, ribbons: Sequence[Ribbon], legend: str) -> GuideMarks:
    table = log.table
    label = TableLabel(legend, (table.length / 2, table.width), (table.length / 2, 0.0), WHITE)
    return GuideMarks(ribbons, labels=[label] if ribbons else [])


def moment_marks(log: MatchLog, moment: KeyMoment, better: BetterPlay) -> GuideMarks:
    path, radius = _path_of(log, moment), log.table.ball_radius
    if not len(path) or (isinstance(moment.example, Goal) and not moment.example.seen):
        return GuideMarks()
    ball, middle = (path[0, 0], path[0, 1]), path[:, :2].mean(axis=0)
    ribbons, labels, ghosts = _line(path, WHITE), [], []
    if lane := better.lane:
        ribbons += lane_ribbons(lane, best=True)
        labels.append(_beside_goal(log, better.label, lane.path[-1]))
        middle = (middle + lane.path[1]) / 2
    if place := _better_place(log, moment, better, path):
        ghost, spot = place
        ribbons.append(ring(*spot, 2.5 * radius, MARK, _LINE / 2, HEIGHT))
        labels.append(TableLabel(better.label, spot, ball, MARK))
        ghosts += [ghost] if better.slide else []
    return GuideMarks(ribbons, ghosts, [TableLabel("The ball", ball, (middle[0], middle[1]), WHITE), *labels])


def _beside_goal(log: MatchLog, text: str, crossing: Point) -> TableLabel:
    """On the cabinet's end, where it hides no figure."""
    x, y = crossing
    behind = x + _BEHIND_GOAL_LINE * (1 if x > log.table.length / 2 else -1)
    return TableLabel(text, (behind, y), (behind, log.table.middle), MARK)


def _better_place(log: MatchLog, moment: KeyMoment, better: BetterPlay, path: Floats) -> tuple[GhostRod, Point] | None:
    """Where a rod should have stood: as the twin says, or else behind a ball that it left, or in a goal's way."""
    if cover := better.cover:
        return GhostRod(cover.rod, cover.position), cover.spot
    if moment.happening is Happening.UNPLAYED and moment.rod is not None and not better.lane:
        rod, y = log.table.rods[moment.rod], float(path[0, 1])
    elif (
        moment.happening is Happening.CONCEDED
        and log.table.has_rods
        and (moment.rod is None or not log.frames.has_slides)
    ):
        rod = min(log.table.rods, key=lambda rod: abs(rod.x - path[-1, 0]))  # the goalkeeper
        y = float(path[np.abs(path[:, 0] - rod.x).argmin(), 1])
    else:
        return None
    stood = log.frames.rod_position[log.frames.index_at(moment.time), rod.index]
    position = rod.position_for(y, float(np.nan_to_num(stood, nan=0.5)))
    return GhostRod(rod.index, position), (rod.x, rod.figure_y(position, rod.nearest_figure(position, y)))


def _path_of(log: MatchLog, moment: KeyMoment) -> Floats:
    """A kick that failed is drawn until the ball comes back, and a ball that was left until it is out of reach."""
    path = _path(log, moment.time, moment.end)
    if isinstance(moment.example, Goal) or not len(path):
        return path
    rod = log.table.rods[moment.example.rod]
    if moment.happening is Happening.UNPLAYED:
        gone = np.flatnonzero(np.abs(path[:, 0] - rod.x) > rod.reach)
        return path[: gone[0] + 1] if len(gone) else path
    way = path[:, 0] * rod.team.forward
    coming_back = np.flatnonzero(np.maximum.accumulate(way) - way > log.table.ball_radius)
    return path[: coming_back[0]] if len(coming_back) else path


def _path(log: MatchLog, start: float, end: float) -> Floats:
    """The places on the field at which the ball was seen, until it went into a goal."""
    places = log.frames.ball_position[log.frames.span(start, end)].astype(float)
    places = places[np.isfinite(places[:, :2]).all(axis=1)]
    places[:, 2] = HEIGHT
    in_goal = np.flatnonzero((places[:, 0] < 0) | (places[:, 0] > log.table.length))
    return np.asarray(places[: in_goal[0] + 1] if len(in_goal) else places)


def _line(path: Floats, colour: str) -> list[Ribbon]:
    kept = list(path[:1])
    for place in path[1:]:
        if np.linalg.norm(place - kept[-1]) >= _LEAST_STEP:
            kept.append(place)
    if len(kept) < 2:
        return []
    points, steps = np.array(kept), np.diff(kept, axis=0)
    ways = steps / np.linalg.norm(steps, axis=1, keepdims=True)
    turns = (np.flatnonzero((ways[1:] * ways[:-1]).sum(axis=1) < _SHARP_TURN) + 1).tolist()
    return [
        Ribbon(points[first : last + 1], colour, _LINE)
        for first, last in zip([0, *turns], [*turns, len(steps)], strict=True)
    ]
