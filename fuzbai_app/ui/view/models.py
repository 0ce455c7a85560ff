"""The table's parts as meshes, generated from its dimensions."""

from functools import cache
from itertools import pairwise

from fuzbai_app.table import geometry as g
from fuzbai_app.table.field import CORNER_FACES, SIDE_RAMP, Field
from fuzbai_app.table.teams import Team
from fuzbai_app.ui import colours
from fuzbai_app.ui.view.mesh import Mesh, bar, box, joined, loft, moved, patch, polygon, sphere

WALL = 0.036  # thickness
END = g.GOAL_DEPTH + 0.014
_WHITE = "#ffffff"
_STEEL = "#9ba5b0"
_DARK = "#22262b"
_UNDER = -0.13


def floor(field: Field) -> Mesh:
    """White, to take its colours from the field's texture."""
    length, width = field.length, field.width
    parts = [patch(0, 0, length, width, 0, _WHITE)]
    for far in (False, True) if field.ramps else ():
        for (d0, z0), (d1, z1) in pairwise(SIDE_RAMP):
            y0, y1 = (width - d0, width - d1) if far else (d0, d1)
            parts.append(polygon([(0, y0, z0), (length, y0, z0), (length, y1, z1), (0, y1, z1)], (0, 0, 1), _WHITE))
        for right in (False, True):
            for face, _ in CORNER_FACES:
                corners = [(length - x if right else x, width - y if far else y, z) for x, y, z in face]
                parts.append(polygon(corners, (0, 0, 1), "#f0f0f0"))
    return joined(parts)


def woodwork(field: Field) -> Mesh:
    length, width, top = field.length, field.width, g.WALL_HEIGHT
    near_post, far_post = (width - g.GOAL_WIDTH) / 2, (width + g.GOAL_WIDTH) / 2
    parts = [box((-END, y, _UNDER), (length + END, y + WALL, top), _WHITE, 0.1) for y in (-WALL, width)]
    for line, out in ((0.0, -1), (length, 1)):
        back = line + out * END
        parts += [
            box((line, 0, _UNDER), (back, near_post, top), "#f2f2f2", 0.1),
            box((line, far_post, _UNDER), (back, width, top), "#f2f2f2", 0.1),
            box((line + out * g.GOAL_DEPTH, near_post, _UNDER), (back, far_post, top), "#f2f2f2", 0.1),
        ]
        for y in (0.0, width - 0.07):
            parts.append(box((back - out * 0.02, y, -0.72), (back - out * 0.1, y + 0.07, _UNDER), "#8c8c8c"))
    return joined(parts)


def fittings(field: Field) -> Mesh:
    """Goals, open from above so that the ball shows in them, and the rods' bearings."""
    middle, post, top = field.width / 2, g.GOAL_WIDTH / 2, g.WALL_HEIGHT
    parts = []
    for team, line in zip(Team, (0.0, field.length), strict=True):
        out, colour = -team.forward, colours.TEAM[team]
        back = line + out * (g.GOAL_DEPTH - 0.001)
        parts += [
            box((line, middle - post, _UNDER), (back, middle + post, -g.GOAL_DROP), _DARK),
            box(
                (back, middle - post, -g.GOAL_DROP),
                (back + out * 0.0005, middle + post, top - 0.004),
                "#33383f",
            ),
            box(
                (line - out * 0.002, middle - post, g.GOAL_HEIGHT),
                (line + out * 0.008, middle + post, g.GOAL_HEIGHT + 0.01),
                colour,
                0.4,
            ),
        ]
        for side in (-1, 1):
            y = middle + side * (post - 0.0005)
            parts.append(box((line, y, -g.GOAL_DROP), (back, y + side * 0.0003, top - 0.004), "#2b3036"))
            parts.append(
                box(
                    (line - out * 0.002, y, 0),
                    (line + out * 0.008, y + side * 0.01, g.GOAL_HEIGHT + 0.01),
                    colour,
                    0.4,
                )
            )
    bearing = bar([(0, 0), (0, 0.017), (0.006, 0.017), (0.006, 0)], _DARK, 0.2)
    for rod in g.RODS if field.has_rods else ():
        for y in (-WALL - 0.004, -0.002, field.width - 0.004, field.width + WALL - 0.002):
            parts.append(moved(bearing, rod.x, y, g.ROD_HEIGHT))
    return joined(parts)


@cache
def figure(team: Team) -> Mesh:
    """Red has a dark cap and shorts and blue light ones, so colour isn't all that tells them apart."""
    shirt = colours.TEAM[team]
    shorts, hair = ("#2a2326", "#7d1f22") if team is Team.RED else ("#f4f6f8", "#a9d0ff")
    depth, width = g.SHOULDER_DEPTH / 2, g.SHOULDER_WIDTH / 2
    foot, thigh = (g.FOOT_DEPTH / 2, g.FOOT_WIDTH / 2), (g.LEG_DEPTH_TOP / 2, g.LEG_WIDTH / 2)
    head = 0.0095
    skull = sphere(head, "#e9b98f", 0.2, 8, g.HEAD_TOP - head)
    crown = skull[:, 2] + 0.6 * skull[:, 0] * -team.forward > g.HEAD_TOP - head + 0.001
    skull[crown, 6:9] = colours.rgb(hair)
    return joined(
        [
            skull,
            loft(
                [
                    (-0.016, 0.0105, 0.012),
                    (-0.004, depth, width),
                    (0.009, depth * 0.92, width),
                    (0.0145, 0, 0),
                ],
                shirt,
                0.35,
                8,
                0.45,
            ),
            loft([(-0.031, thigh[0] * 0.95, thigh[1] * 1.15), (-0.016, 0.0105, 0.012)], shorts, 0.2, 8, 0.45),
            loft(
                [
                    (-g.FOOT_BOTTOM, 0, foot[1] * 0.9),
                    (-g.TOE, *foot),
                    (-g.LEG_BOTTOM, *foot),
                    (-g.LEG_BOTTOM + 0.003, g.LEG_DEPTH_BOTTOM / 2, thigh[1]),
                    (-0.03, thigh[0] * 0.9, thigh[1]),
                ],
                shirt,
                0.3,
                8,
                0.35,
            ),
        ]
    )


def figures(rod: g.Rod) -> Mesh:
    """About the rod's axis, at position 0."""
    one = figure(rod.team)
    return joined([moved(one, y=rod.figure_y(0.0, k)) for k in range(rod.figures)])


def _ends(rod: g.Rod) -> tuple[float, float]:
    return -WALL - rod.travel - 0.012, g.WIDTH + WALL + 0.012


def steel(rod: g.Rod) -> Mesh:
    """White, to be tinted: a held rod stands out."""
    low, high = _ends(rod)
    return bar(
        [
            (low, 0),
            (low + 1e-4, g.ROD_RADIUS),
            (low + 0.01, g.ROD_RADIUS),
            (high - 0.01, g.ROD_RADIUS),
            (high - 1e-4, g.ROD_RADIUS),
            (high, 0),
        ],
        _WHITE,
        0.9,
    )


def handle(rod: g.Rod) -> Mesh:
    """On its team's side of the table, with the rubber bumpers."""
    start, out = (_ends(rod)[1], 1) if rod.team is Team.RED else (_ends(rod)[0], -1)
    grip = [(0.012, 0.013), (0.03, 0.0125), (0.085, 0.017), (0.105, 0.014), (0.11, 0)]
    parts = [
        bar([(start + out * y, r) for y, r in grip], "#30353c", 0.35),
        bar(
            [(start + out * y, r) for y, r in ((0, 0), (0.001, 0.015), (0.012, 0.015), (0.013, 0))],
            colours.TEAM[rod.team],
            0.3,
        ),
    ]
    for y in (rod.first - 0.044, rod.figure_y(0.0, rod.figures - 1) + 0.032):
        parts.append(bar([(y, 0.007), (y + 0.001, 0.009), (y + 0.011, 0.009), (y + 0.012, 0.007)], "#4a515a", 0.15, 8))
    return joined(parts)


def held_marker(rod: g.Rod) -> Mesh:
    """Arrowheads on both rails."""
    top = g.WALL_HEIGHT + 0.001
    return joined(
        [
            polygon(
                [(rod.x - 0.022, base, top), (rod.x + 0.022, base, top), (rod.x, tip, top)],
                (0, 0, 1),
                colours.ACCENT,
            )
            for base, tip in ((-WALL + 0.002, -0.002), (g.WIDTH + WALL - 0.002, g.WIDTH + 0.002))
        ]
    )


def reach_band(rod: g.Rod) -> Mesh:
    return patch(rod.x - g.REACH, 0, rod.x + g.REACH, g.WIDTH, 0, _WHITE)


def ball() -> Mesh:
    return sphere(g.BALL_RADIUS, _WHITE, 0.5, 18)


STEEL = colours.rgb(_STEEL)
