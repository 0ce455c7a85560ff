"""What is on a rod: its shaft, figures and bumpers, and a handle or a drive. Each is about its axis at position 0."""

from collections.abc import Iterator

from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.camera import WALL
from fuzbai_app.present.drawing import colours
from fuzbai_app.present.rendering import materials
from fuzbai_app.present.rendering.figures import figure
from fuzbai_app.present.rendering.mesh import (
    POSE,
    UV,
    Material,
    Mesh,
    bar,
    box,
    capsule_quad,
    cylinder,
    joined,
    patch,
    polygon,
    rounded_box,
    smoothed,
)
from fuzbai_app.present.rendering.poses import FACING, SLIDING, TURNING

_SIDES = 8, 14, 24  # at each level of detail
_SPARE = 0.014  # m of shaft outside the wall at an end stop
_GRIP = (0.008, 0.0115), (0.03, 0.0125), (0.08, 0.0185), (0.104, 0.016), (0.11, 0.009), (0.11, 0.0)  # y and radius
_DRIVE_LENGTH = 0.125  # m
_MOTOR = 0.024  # m, half of its side
_BUMPER = 0.012  # m along the rod


def _ends(table: Table, rod: Rod) -> tuple[float, float]:
    return -WALL - rod.travel - _SPARE, table.width + WALL + _SPARE


def _held_end(table: Table, rod: Rod) -> tuple[float, int]:
    """The y at which the handle or the drive begins, and the way in which it runs from there."""
    low, high = _ends(table, rod)
    return (high, 1) if rod.team is Team.RED else (low, -1)


def _bumpers(table: Table, rod: Rod) -> tuple[float, float]:
    """Each meets its wall at an end stop, or the figure's shoulder where there is no room for more."""
    last, room = rod.figure_y(0.0, rod.figures - 1), table.figure.shoulder_width / 2
    return min(0.008, rod.first - room - _BUMPER), max(table.width - rod.travel - 0.008 - _BUMPER, last + room)


def shaft(table: Table, rod: Rod) -> Mesh:
    """It is turned to face the eye, so that `UV` runs from -1 to 1 across it and the shader can smooth its edges."""
    mesh = bar([(y, table.rod_radius) for y in _ends(table, rod)], materials.CHROME, 12)
    across = mesh.vertices[:, 0] / mesh.vertices[:, 0].max()
    return mesh.having(UV, list(zip(across, mesh.vertices[:, 1], strict=True))).having(POSE, FACING + rod.index)


def carried(table: Table, rod: Rod, driven: bool, detail: int) -> Mesh:
    """All that moves with the rod, but for its shaft."""
    sides, one = _SIDES[detail], figure(rod.team, table.figure, detail)
    start, out = _held_end(table, rod)
    tip = sum(_ends(table, rod)) - start
    ring = [(0, 0.006), (0.002, 0.0115), (_BUMPER - 0.002, 0.0115), (_BUMPER, 0.006)]
    bumper = bar(smoothed(ring, min(1, detail)), materials.RUBBER, sides)
    sliding = [
        _motor(rod, start, out, detail) if driven else _handle(rod, start, out, detail),
        bar([(tip + out * 0.006, 0.008), (tip, 0.008), (tip - out * 0.002, 0.0)], materials.RUBBER, sides),
        *(bumper.moved(y=y) for y in _bumpers(table, rod)),
    ]
    turning = joined(one.moved(y=rod.figure_y(0.0, k)) for k in range(rod.figures))
    return joined([turning.having(POSE, TURNING + rod.index), joined(sliding).having(POSE, SLIDING + rod.index)])


def _handle(rod: Rod, start: float, out: int, detail: int) -> Mesh:
    grip = [(start + out * y, radius) for y, radius in smoothed(_GRIP, detail)[::out]]
    collar = cylinder(start, start + out * 0.011, 0.016, materials.plastic(colours.TEAM[rod.team]), _SIDES[detail])
    return joined([bar(grip, Material("#2a2e35", 0.38), _SIDES[detail]), collar])


def _motor(rod: Rod, start: float, out: int, detail: int) -> Mesh:
    def block(begin: float, end: float, half: float, material: Material) -> Mesh:
        one, other = (-half, start + out * begin, -half), (half, start + out * end, half)
        return rounded_box(one, other, 0.004, material, detail) if detail else box(one, other, material)

    y0, y1 = start + out * 0.016, start + out * 0.1
    return joined(
        [
            cylinder(start, y0, 0.013, materials.ALUMINIUM, _SIDES[detail]),
            block(0.014, 0.026, _MOTOR + 0.002, materials.ALUMINIUM),
            block(0.026, 0.09, _MOTOR, materials.BLACK_STEEL),
            block(0.09, 0.102, _MOTOR + 0.001, materials.plastic(colours.TEAM[rod.team])),
            cylinder(y1, start + out * _DRIVE_LENGTH, 0.018, materials.BLACK_STEEL, _SIDES[detail]),
            box((-0.03, y0, -_MOTOR - 0.01), (0.03, y1, -_MOTOR), materials.ALUMINIUM),
            patch(-0.003, start + out * 0.036, 0.003, start + out * 0.078, _MOTOR + 0.0004, materials.lamp("#7dffb0")),
        ]
    )


def slideway(table: Table, rod: Rod) -> Mesh:
    """The rail on which a drive's motor slides. It stands still, so it is placed on the table."""
    out, steel = _held_end(table, rod)[1], materials.BLACK_STEEL
    wall = table.width + WALL if out > 0 else -WALL
    end, top = wall + out * (rod.travel + _SPARE + _DRIVE_LENGTH), -_MOTOR - 0.01
    parts = [
        rounded_box((-0.022, wall, top - 0.034), (0.022, end, top), 0.003, materials.ALUMINIUM, 1),
        box((-0.008, wall, top), (0.008, end, top + 0.001), materials.RUBBER),
        rounded_box((-0.026, end, top - 0.038), (0.026, end + out * 0.03, top + 0.004), 0.004, steel, 1),
        rounded_box((-0.034, wall, top - 0.09), (0.034, wall + out * 0.01, top + 0.004), 0.004, steel, 1),
    ]
    return joined(parts).moved(rod.x, 0, table.rod_height)


def held_marker(table: Table, rod: Rod) -> Mesh:
    """Arrowheads on both walls."""
    top = table.wall_height + 0.001
    walls = (-WALL + 0.002, -0.004), (table.width + WALL - 0.002, table.width + 0.004)
    arrows = [[(rod.x - 0.022, base, top), (rod.x + 0.022, base, top), (rod.x, tip, top)] for base, tip in walls]
    return joined(polygon(arrow, (0, 0, 1), Material(colours.ACCENT)) for arrow in arrows)


def second_marker(table: Table, rod: Rod) -> Mesh:
    """Where two people play, red's rod has bars on the walls in place of arrowheads."""
    top = table.wall_height + 0.001
    return joined(
        patch(rod.x + x, y + 0.004, rod.x + x + 0.013, y + WALL - 0.004, top, materials.WHITE)
        for x in (-0.028, 0.015)
        for y in (-WALL, table.width)
    )


def reach_band(table: Table, rod: Rod) -> Mesh:
    return patch(rod.x - rod.reach, 0, rod.x + rod.reach, table.width, 0, materials.WHITE)


def outlines(table: Table, rod: Rod) -> Iterator[Mesh]:
    """Capsules that hold all that `carried` makes. Edges are smoothed only within them."""
    start, out = _held_end(table, rod)
    sliding = [(start, start + out * _DRIVE_LENGTH, 0.045), *((y, y + _BUMPER, 0.013) for y in _bumpers(table, rod))]
    for y0, y1, radius in sliding:
        yield capsule_quad((0, y0, 0), (0, y1, 0), (radius, 0, 0, 0), SLIDING + rod.index)
    for k in range(rod.figures):
        y = rod.figure_y(0.0, k)
        yield capsule_quad((0, y, -0.062), (0, y, 0.014), (0.021, 0, 0, 0), TURNING + rod.index)
