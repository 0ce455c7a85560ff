"""The plain table that the studio films. A material's second number is its gloss here."""

from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtGui import QImage

from fuzbai_app.core.table.ramps import CORNER_FACES, SIDE_RAMP
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.camera import WALL
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.rendering.mesh import COLOUR, POSITION, Material, bar, box, joined, loft, patch, polygon, sphere

_BACK = 0.014  # m, the thickness of a goal's back
_WHITE = "#ffffff"
_DARK = "#22262b"
_UNDER = -0.13  # m, the height of the cabinet's underside


def floor(table):
    """White, to take its colours from the field's texture."""
    length, width = table.length, table.width
    parts = [patch(0, 0, length, width, 0, Material(_WHITE, 0))]
    for far in (False, True) if table.ramps else ():
        for (d0, z0), (d1, z1) in pairwise(SIDE_RAMP):
            y0, y1 = (width - d0, width - d1) if far else (d0, d1)
            parts.append(
                polygon([(0, y0, z0), (length, y0, z0), (length, y1, z1), (0, y1, z1)], (0, 0, 1), Material(_WHITE, 0))
            )
        for right in (False, True):
            for face, _ in CORNER_FACES:
                corners = [(length - x if right else x, width - y if far else y, z) for x, y, z in face]
                parts.append(polygon(corners, (0, 0, 1), Material("#f0f0f0", 0)))
    return joined(parts)


def woodwork(table):
    length, width, top = table.length, table.width, table.wall_height
    end = table.goal_depth + _BACK
    near_post, far_post = (width - table.goal_width) / 2, (width + table.goal_width) / 2
    parts = [box((-end, y, _UNDER), (length + end, y + WALL, top), Material(_WHITE, 0.1)) for y in (-WALL, width)]
    for line, out in ((0.0, -1), (length, 1)):
        back = line + out * end
        parts += [
            box((line, 0, _UNDER), (back, near_post, top), Material("#f2f2f2", 0.1)),
            box((line, far_post, _UNDER), (back, width, top), Material("#f2f2f2", 0.1)),
            box((line + out * table.goal_depth, near_post, _UNDER), (back, far_post, top), Material("#f2f2f2", 0.1)),
        ]
        for y in (0.0, width - 0.07):
            parts.append(
                box((back - out * 0.02, y, -0.72), (back - out * 0.1, y + 0.07, _UNDER), Material("#8c8c8c", 0))
            )
    return joined(parts)


def fittings(table):
    """Goals, open from above so that the ball shows in them, and the rods' bearings."""
    middle, post, top = table.width / 2, table.goal_width / 2, table.wall_height
    parts = []
    for team, line in zip(Team, (0.0, table.length), strict=True):
        out, colour = -team.forward, colours.TEAM[team]
        back = line + out * (table.goal_depth - 0.001)
        bottom, crossbar = -table.goal_drop, table.goal_height + 0.01
        frame_front, frame_back = line - out * 0.002, line + out * 0.008
        parts += [
            box((line, middle - post, _UNDER), (back, middle + post, bottom), Material(_DARK, 0)),
            box(
                (back, middle - post, bottom), (back + out * 0.0005, middle + post, top - 0.004), Material("#33383f", 0)
            ),
            box(
                (frame_front, middle - post, table.goal_height),
                (frame_back, middle + post, crossbar),
                Material(colour, 0.4),
            ),
        ]
        for side in (-1, 1):
            y = middle + side * (post - 0.0005)
            parts.append(box((line, y, bottom), (back, y + side * 0.0003, top - 0.004), Material("#2b3036", 0)))
            parts.append(box((frame_front, y, 0), (frame_back, y + side * 0.01, crossbar), Material(colour, 0.4)))
    bearing = bar([(0, 0), (0, 0.017), (0.006, 0.017), (0.006, 0)], Material(_DARK, 0.2))
    for rod in table.rods:
        for y in (-WALL - 0.004, -0.002, table.width - 0.004, table.width + WALL - 0.002):
            parts.append(bearing.moved(rod.x, y, table.rod_height))
    return joined(parts)


@cache
def figure(team, shape):
    shirt = colours.TEAM[team]
    shorts, hair = ("#2a2326", "#7d1f22") if team is Team.RED else ("#f4f6f8", "#a9d0ff")
    depth, width = shape.shoulder_depth / 2, shape.shoulder_width / 2
    foot, thigh = (shape.foot_depth / 2, shape.foot_width / 2), (shape.leg_depth_top / 2, shape.leg_width / 2)
    head = 0.0095
    skull = sphere(head, Material("#e9b98f", 0.2), 8, shape.head_top - head)
    x, _, z = skull.vertices[:, POSITION].T
    skull.vertices[z + 0.6 * x * -team.forward > shape.head_top - head + 0.001, COLOUR] = colours.rgb(hair)
    waist = -0.016, 0.0105, 0.012
    torso = [waist, (-0.004, depth, width), (0.009, depth * 0.92, width), (0.0145, 0, 0)]
    hips = [(-0.031, thigh[0] * 0.95, thigh[1] * 1.15), waist]
    leg = [
        (-shape.foot_bottom, 0, foot[1] * 0.9),
        (-shape.toe, *foot),
        (-shape.leg_bottom, *foot),
        (-shape.leg_bottom + 0.003, shape.leg_depth_bottom / 2, thigh[1]),
        (-0.03, thigh[0] * 0.9, thigh[1]),
    ]
    body = (
        loft(torso, Material(shirt, 0.35), 8, 0.45),
        loft(hips, Material(shorts, 0.2), 8, 0.45),
        loft(leg, Material(shirt, 0.3), 8, 0.35),
    )
    return joined([skull, *body])


def figures(table, rod):
    """About the rod's axis, at position 0."""
    one = figure(rod.team, table.figure)
    return joined([one.moved(y=rod.figure_y(0.0, k)) for k in range(rod.figures)])


def _ends(table, rod):
    return -WALL - rod.travel - 0.012, table.width + WALL + 0.012


def steel(table, rod):
    low, high = _ends(table, rod)
    along = low + 1e-4, low + 0.01, high - 0.01, high - 1e-4
    return bar([(low, 0), *((y, table.rod_radius) for y in along), (high, 0)], Material("#9ba5b0", 0.9))


def handle(table, rod):
    """On its team's side of the table, with the rubber bumpers."""
    start, out = (_ends(table, rod)[1], 1) if rod.team is Team.RED else (_ends(table, rod)[0], -1)
    grip = [(0.012, 0.013), (0.03, 0.0125), (0.085, 0.017), (0.105, 0.014), (0.11, 0)]
    collar = [(0, 0), (0.001, 0.015), (0.012, 0.015), (0.013, 0)]
    parts = [
        bar([(start + out * y, r) for y, r in grip], Material("#30353c", 0.35)),
        bar([(start + out * y, r) for y, r in collar], Material(colours.TEAM[rod.team], 0.3)),
    ]
    # Each bumper meets its wall at an end stop, or the figure's shoulder where there is no room for more.
    last, room = rod.figure_y(0.0, rod.figures - 1), table.figure.shoulder_width / 2
    for y in (min(0.011, rod.first - room - 0.012), max(table.width - rod.travel - 0.023, last + room)):
        parts.append(
            bar([(y, 0.007), (y + 0.001, 0.009), (y + 0.011, 0.009), (y + 0.012, 0.007)], Material("#4a515a", 0.15), 8)
        )
    return joined(parts)


@lru_cache(1)
def wood_image(size: int = 256) -> QImage:
    """Made of whole waves, so that it tiles."""
    random = np.random.default_rng(3)
    across, along = np.mgrid[:size, :size] * 2 * np.pi / size
    drift = 0.05 * np.sin(along + 2 * np.sin(across)) + 0.02 * np.sin(3 * along + 3 * across)
    grain = sum(np.sin(k * (across + drift) + random.uniform(0, 6)) / k**0.35 for k in (3, 7, 12, 19, 31, 47, 66))
    shade = 1 + 0.045 * np.asarray(grain)[..., None] * (1.0, 1.15, 1.3, 0.0)
    pixels = np.clip(shade * (178, 124, 74, 255), 0, 255).astype(np.uint8)
    return QImage(pixels.tobytes(), size, size, QImage.Format.Format_RGBA8888).copy()
