"""The parts of the table that stand still, generated from its dimensions."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from fuzbai_app.core.table.ramps import CORNER_FACES, SIDE_RAMP
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.camera import END, WALL
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.rendering import materials
from fuzbai_app.present.rendering.mesh import (
    LIGHT,
    UV,
    Mesh,
    bar,
    box,
    capsule_quad,
    cylinder,
    joined,
    loft,
    patch,
    polygon,
    rounded_box,
    smoothed,
    tube,
)

GROUND = -0.76  # m, the height of the room's floor
_UNDERSIDE = -0.15  # m
_CAP = 0.018  # m, the thickness of the wood on top of the walls
_LIP = 0.003  # m by which that wood overhangs outside
_GRAIN = 0.9, 5.0  # repeats of the wood's texture in a metre, along and across the grain
_MESH = 0.0125  # m between the cords of a net
_FALLOFF = 0.7  # of the lamp's light, from the field's middle outward
_BEADS = 10
_BEAD = 0.0135  # m along the wire
_COUNTER_X = -0.115  # m, at red's end
_COUNTER_HEIGHT = 0.02  # m above the cabinet
_COUNTER_HALF = 0.115  # m, half of the wire


def _at_both_ends(table: Table, build: Callable[[Team], Mesh]) -> Mesh:
    """`build` makes a team's part as if it stood at red's end."""
    opposite = build(Team.BLUE).turned(np.diag([-1, -1, 1])).moved(table.length, table.width)
    return joined([build(Team.RED), opposite])


def field(table: Table) -> Mesh:
    length, width = table.length, table.width
    parts = []
    for far in (False, True) if table.ramps else ():
        for right in (False, True):
            for face, _ in CORNER_FACES:
                corners = [(length - x if right else x, width - y if far else y, z) for x, y, z in face]
                parts.append(polygon(corners, (0, 0, 1), materials.FIELD))
        for (d0, z0), (d1, z1) in pairwise(SIDE_RAMP):
            y0, y1 = (width - d0, width - d1) if far else (d0, d1)
            corners = [(0, y0, z0), (length, y0, z0), (length, y1, z1), (0, y1, z1)]
            parts.append(polygon(corners, (0, 0, 1), materials.FIELD))
    flat = patch(0, 0, length, width, 0, materials.FIELD)
    mesh = joined([joined(parts).subdivided(6), flat.subdivided(20)]).mapped((1 / length, 0, 0), (0, 1 / width, 0))
    off_centre = ((mesh.vertices[:, UV] - 0.5) ** 2).sum(axis=1)
    return mesh.having(LIGHT, 1 - _FALLOFF * off_centre)


def boards(table: Table) -> Mesh:
    """The inner faces of the long walls, whose lettering reads from the field."""
    length, top = table.length, table.wall_height - _CAP / 2
    board = polygon([(0, 0, 0), (length, 0, 0), (length, 0, top), (0, 0, top)], (0, 1, 0), materials.BOARD)
    board = board.subdivided(8).mapped((2 / length, 0, 0), (0, 0, -0.98 / top), (0, 0.99))
    return _at_both_ends(table, lambda _: board)


def woodwork(table: Table) -> Mesh:
    length, top, post = table.length, table.wall_height, table.middle - table.goal_width / 2
    along, across = _GRAIN
    outer, back, behind = -WALL - _LIP, -END - _LIP, -table.goal_depth + _LIP
    lengthwise = [
        rounded_box((back, outer, top - _CAP), (length - back, 0.001, top), 0.005, materials.WOOD),
        rounded_box((-END, -WALL, _UNDERSIDE), (length + END, -0.001, top - _CAP / 2), 0.004, materials.WOOD),
    ]
    crosswise = [
        rounded_box((back, 0, top - _CAP), (0.001, post + 0.001, top), 0.005, materials.WOOD),
        rounded_box((back, table.width - post - 0.001, top - _CAP), (0.001, table.width, top), 0.005, materials.WOOD),
        rounded_box((back, post, top - _CAP), (behind, table.width - post, top), 0.005, materials.WOOD),
        box((-END + 0.002, -0.002, _UNDERSIDE), (-END + 0.02, table.width + 0.002, top - _CAP / 2), materials.WOOD),
    ]
    half = joined(
        [
            joined(lengthwise).mapped((along, 0, 0), (0, across, across)),
            joined(crosswise).mapped((0, along, 0), (across, 0, across), (0.3, 0.4)),
        ]
    )
    return _at_both_ends(table, lambda _: half)


def fittings(table: Table) -> Mesh:
    """All that has no texture: the end walls, the goals, the legs, the bearings and the counters' wires."""
    shared = joined([_goal(table), _net(table), _legs(table), _counter(table)])
    bearing = joined(
        [cylinder(0, 0.004, 0.019, materials.RUBBER, 20), cylinder(-0.003, 0.007, 0.0115, materials.ALUMINIUM, 16)]
    )
    faces = -WALL - 0.004, 0.0, table.width - 0.004, table.width + WALL
    bearings = [bearing.moved(rod.x, y, table.rod_height) for rod in table.rods for y in faces]
    return joined([_at_both_ends(table, lambda team: joined([shared, _end_wall(table, team)])), *bearings])


def _end_wall(table: Table, team: Team) -> Mesh:
    """With a band of light in the colour of the team that defends it."""
    post, top = table.middle - table.goal_width / 2, table.wall_height - _CAP / 2
    band, parts = materials.lamp(colours.TEAM[team]), []
    for y0, y1 in ((0, post), (table.width - post, table.width)):
        parts += [
            box((-END + 0.02, y0, _UNDERSIDE), (-0.0005, y1, top), materials.LAMINATE),
            box((-0.001, y0, top * 0.73), (0.0005, y1, top * 0.8), band),
        ]
    return joined(parts)


def _goal(table: Table) -> Mesh:
    """Open from above but for its net, so that the ball shows in it."""
    near, far = table.middle - table.goal_width / 2, table.middle + table.goal_width / 2
    back, radius = -table.goal_depth, 0.0045
    x, left, right, top = -radius / 2, near - radius / 2, far + radius / 2, table.goal_height + radius
    parts = [
        box((back, near, _UNDERSIDE), (-0.0005, far, -table.goal_drop), materials.POCKET),
        box((-END + 0.02, near, _UNDERSIDE), (back, far, table.wall_height - _CAP / 2), materials.POCKET),
        box((-0.002, near, -table.goal_drop), (0, far, -0.0005), materials.LAMINATE),
        cylinder(left - radius, right + radius, radius, materials.POST, 12).moved(x, 0, top),
    ]
    for y in (left, right):
        parts.append(tube((x, y, 0), (x, y, top), radius, materials.POST, 12))
    for y in (near + 0.002, far - 0.002):
        parts.append(tube((x, y, top), (back, y, top * 0.8), radius / 2, materials.POST))
    return joined(parts)


def _net(table: Table) -> Mesh:
    near, far = table.middle - table.goal_width / 2 + 0.002, table.middle + table.goal_width / 2 - 0.002
    back, bottom, front_top = -table.goal_depth + 0.002, -table.goal_drop, table.goal_height + 0.004
    back_top = front_top * 0.8
    cords = []
    for y in np.arange(near, far, _MESH).tolist():
        cords += [((0.0, y, front_top), (back, y, back_top)), ((back, y, back_top), (back, y, bottom))]
    for x in np.arange(back, 0, _MESH).tolist():
        z = front_top + (back_top - front_top) * x / back
        cords += [((x, near, z), (x, far, z)), *(((x, y, z), (x, y, bottom)) for y in (near, far))]
    for z in np.arange(bottom, back_top, _MESH).tolist():
        cords += [((back, near, z), (back, far, z)), *(((back, y, z), (0.0, y, z)) for y in (near, far))]
    return joined(tube(start, end, 0.0006, materials.CORD, 3) for start, end in cords)


def _legs(table: Table) -> Mesh:
    x, parts = -END + 0.1, []
    for y, out in ((0.03, -1), (table.width - 0.03, 1)):
        foot = x - 0.05, y + out * 0.03
        leg = [(GROUND + 0.025, 0.034, 0.03, *foot), (_UNDERSIDE, 0.062, 0.05, x, y)]
        pad = [(GROUND + z, r, r, *foot) for z, r in ((0, 0.046), (0.012, 0.046), (0.018, 0.016), (0.03, 0.016))]
        parts += [loft(leg, materials.BLACK_STEEL, 16, 0.35), loft(pad, materials.ALUMINIUM, 16)]
    brace = (x - 0.03, 0.02, -0.55), (x - 0.03, table.width - 0.02, -0.55)
    return joined([*parts, tube(*brace, 0.014, materials.CHROME, 12)])


def _counter(table: Table) -> Mesh:
    top, ends = table.wall_height, (table.middle - _COUNTER_HALF, table.middle + _COUNTER_HALF)
    wire = [(_COUNTER_X, y, top + _COUNTER_HEIGHT) for y in ends]
    posts = [
        rounded_box((x - 0.009, y - 0.005, top - 0.004), (x + 0.009, y + 0.005, z + 0.009), 0.004, materials.RUBBER)
        for x, y, z in wire
    ]
    return joined([tube(wire[0], wire[1], 0.002, materials.CHROME), *posts])


def beads(table: Table, score: tuple[int, int], detail: int) -> Mesh:
    """Each team's goals, pushed along the wire at its own end and lit. Past ten, a counter starts again."""
    first, last = table.middle - _COUNTER_HALF + 0.006, table.middle + _COUNTER_HALF - 0.006
    profile = smoothed([(0, 0.002), (0.002, 0.0105), (_BEAD - 0.003, 0.0105), (_BEAD - 0.001, 0.002)], detail)

    def counter(team: Team) -> Mesh:
        pushed = (score[team] - 1) % _BEADS + 1 if score[team] else 0
        plastic = materials.plastic(colours.TEAM[team])
        lit, dull = (
            bar(profile, m, 8 * (detail + 1)) for m in (plastic._replace(glow=0.5), plastic._replace(light=0.55))
        )
        parts = [lit.moved(y=first + k * _BEAD) for k in range(pushed)]
        parts += [dull.moved(y=last - (k + 1) * _BEAD) for k in range(_BEADS - pushed)]
        return joined(parts).moved(_COUNTER_X, 0, table.wall_height + _COUNTER_HEIGHT)

    return _at_both_ends(table, counter)


def bead_outlines(table: Table) -> list[Mesh]:
    """Capsules that hold the beads, within which their edges are smoothed."""
    near, far, z = table.middle - _COUNTER_HALF, table.middle + _COUNTER_HALF, table.wall_height + _COUNTER_HEIGHT
    return [
        capsule_quad((x, near, z), (x, far, z), (0.012, 0, 0, 0), 0) for x in (_COUNTER_X, table.length - _COUNTER_X)
    ]
