"""The table's solids, generated from its dimensions. All are thick and convex, so that no shot slips through."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from fuzbai_app.core.table.figure import Figure
from fuzbai_app.core.table.ramps import SIDE_RAMP, Point
from fuzbai_app.core.table.table import Table

Surface = Literal["floor", "wall", "pocket", "figure"]
POCKET_RESTITUTION, POCKET_FRICTION = 0.05, 0.5  # ours: a goal's back and floor are dead
HEAD_SHARE = 0.4  # of the shoulders' depth, from a head's middle to its sides
_THICK = 0.1


@dataclass(frozen=True)
class Box:
    centre: Point
    half: Point
    surface: Surface
    pitch: float = 0.0  # about the y axis


@dataclass(frozen=True)
class Bar:
    """A cylinder along y."""

    centre: Point
    radius: float
    length: float


def _between(low: Point, high: Point, surface: Surface) -> Box:
    (x0, y0, z0), (x1, y1, z1) = low, high
    centre = ((x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2)
    return Box(centre, (abs(x1 - x0) / 2, abs(y1 - y0) / 2, abs(z1 - z0) / 2), surface)


def cabinet(table: Table) -> list[Box]:
    """Floor, walls and goals, about the centre spot."""
    x, y, post, top = table.length / 2, table.width / 2, table.goal_width / 2, table.wall_height
    back = x + table.goal_depth
    boxes = [_between((-x, -y - _THICK, -_THICK), (x, y + _THICK, 0), "floor")]
    for s in (-1, 1):
        boxes += [
            _between((-back, s * y, -_THICK), (back, s * (y + _THICK), top), "wall"),
            _between((s * x, post, -_THICK), (s * back, y + _THICK, top), "wall"),
            _between((s * x, -post, -_THICK), (s * back, -y - _THICK, top), "wall"),
            _between((s * x, -y, table.goal_height), (s * back, y, top), "wall"),
            _between((s * back, -y, -_THICK), (s * (back + _THICK), y, top), "pocket"),
            _between((s * x, -post, -table.goal_drop - _THICK), (s * back, post, -table.goal_drop), "pocket"),
        ]
    return boxes


def side_ramps(table: Table) -> list[tuple[Point, Point, float]]:
    """Centre, half sizes and roll of the sunken slabs whose tops are the side ramps."""
    slabs = []
    half_span, half_thick = 0.06, 0.02
    for (d0, z0), (d1, z1) in pairwise(SIDE_RAMP):
        slope = math.atan2(z1 - z0, d0 - d1)
        y = table.width / 2 - d0 + half_thick * math.sin(slope)
        z = z0 - half_thick * math.cos(slope)
        slabs += [((0.0, s * y, z), (table.length / 2, half_span, half_thick), s * slope) for s in (-1, 1)]
    return slabs


@lru_cache(16)  # pybullet never lets go of vertices, so each table must get the same ones
def corner_ramps(table: Table) -> list[list[Point]]:
    """The points of four hulls, about the centre spot."""
    x0, y0 = table.length / 2, table.width / 2
    return [[(x - x0, y - y0, h) for x, y, z in corner for h in (z, -0.02)] for corner in table.corner_ramps()]


def figure(shape: Figure) -> tuple[list[Box], Bar]:
    """One upright figure about its rod's axis, and its rounded tip."""
    head = shape.shoulder_depth * HEAD_SHARE
    foot = shape.foot_depth / 2, shape.foot_width / 2
    shoulder = shape.shoulder_depth / 2, shape.shoulder_width / 2
    boxes = [
        _between((-head, -head, 0), (head, head, shape.head_top), "figure"),
        _between((-shoulder[0], -shoulder[1], -shape.leg_top), (*shoulder, shape.leg_top), "figure"),
        _between((-foot[0], -foot[1], -shape.toe), (*foot, -shape.leg_bottom), "figure"),
    ]
    # Two leaning slabs make the tapering leg.
    spread, height = (shape.leg_depth_top - shape.leg_depth_bottom) / 2, shape.leg_bottom - shape.leg_top
    half = (shape.leg_depth_bottom / 2, shape.leg_width / 2, height / 2)
    for s in (-1, 1):
        centre = (s * spread / 2, 0.0, -shape.leg_top - height / 2)
        boxes.append(Box(centre, half, "figure", s * math.atan2(spread, height)))
    return boxes, Bar((0.0, 0.0, -shape.toe), shape.foot_depth / 2, shape.foot_width)
