"""What the guided review draws on the table: the ball's real path, the better play, and a label on each."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fuzbai_app.analysis.guide.commentary import BetterPlay
from fuzbai_app.analysis.guide.key_moments import KeyMoment
from fuzbai_app.analysis.shots import Goal
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.present.review.replay import HEIGHT, WHITE, lane_ribbons
from fuzbai_app.present.scene import MARK, TEAM_COLOURS, GhostRod, Ribbon, Scene, ring
from fuzbai_app.recording.log import MatchLog

_LINE = 0.008  # m wide
_SHARP_TURN = 0.7  # the cosine of a turn at which a line is cut, so that it keeps its width
_LEAST_STEP = 0.004  # m, below which the ball's step has no direction to speak of


class TableLabel(NamedTuple):
    text: str
    x: float
    y: float
    colour: str


class GuideMarks(NamedTuple):
    ribbons: Sequence[Ribbon] = ()
    ghost_rods: Sequence[GhostRod] = ()
    labels: Sequence[TableLabel] = ()

    def on(self, scene: Scene) -> Scene:
        """They take the place of the ball's trail."""
        return replace(scene, ribbons=self.ribbons, ghost_rods=self.ghost_rods) if self.ribbons else scene


def goal_marks(log: MatchLog, goals: Iterable[Goal]) -> GuideMarks:
    """Each goal's shot, in the scorer's colour, from a ring where it was kicked."""
    ribbons = []
    for goal in goals:
        if kick := goal.kick:
            colour = TEAM_COLOURS[goal.team]
            ribbons += _line(_path(log, kick.time, goal.time), colour)
            ribbons.append(ring(kick.x, kick.y, log.table.ball_radius, colour, _LINE, HEIGHT))
    return GuideMarks(ribbons)


def moment_marks(log: MatchLog, moment: KeyMoment, better: BetterPlay) -> GuideMarks:
    path, radius = _path(log, moment.time, moment.end), log.table.ball_radius
    if not len(path) or (isinstance(moment.example, Goal) and not moment.example.seen):
        return GuideMarks()
    x, y, _ = path[0].tolist()
    ribbons = [*_line(path, WHITE), ring(x, y, 2 * radius, WHITE, z=HEIGHT)]
    labels, ghosts = [TableLabel("What happened", x, y, WHITE)], []
    if lane := better.lane:
        ribbons += lane_ribbons(lane, best=True)
        labels.append(TableLabel("Better: shoot here", *lane.path[-1], MARK))
    if cover := better.cover:
        ribbons.append(ring(*cover.spot, 2.5 * radius, MARK, _LINE, HEIGHT))
        labels.append(TableLabel("Better: stand here", *cover.spot, MARK))
        ghosts.append(GhostRod(cover.rod, cover.position))
    return GuideMarks(ribbons, ghosts, labels)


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
