"""The playing surface: its size, and the ramps along its walls and in its corners."""

import math
from dataclasses import dataclass
from itertools import combinations

from fuzbai_app.table.geometry import BALL_RADIUS, LENGTH, WIDTH

Point = tuple[float, float, float]

# (distance from the long wall, height)
SIDE_RAMP = ((0.047, 0.0), (0.030, 0.005), (0.0, 0.017))
# The corner at the origin: the convex hull of these and the floor below them.
CORNER_RAMP: tuple[Point, ...] = (
    (0.0, 0.0, 0.017),
    (0.1065, 0.0, 0.0097),
    (0.151, 0.0325, 0.005),
    (0.171, 0.047, 0.0),
    (0.020, 0.254, 0.0),
    (0.0, 0.254, 0.0032),
    (0.0, 0.239, 0.005),
)
_LEAD = 0.004  # a ball meets a slope this much before its centre is over it


def _plane(a: Point, b: Point, c: Point) -> Point | None:
    """(p, q, r) of z = p x + q y + r through three points, unless they stand upright."""
    ux, uy, uz = (b[i] - a[i] for i in range(3))
    vx, vy, vz = (c[i] - a[i] for i in range(3))
    area = ux * vy - uy * vx
    if abs(area) < 1e-4:
        return None
    p, q = (uz * vy - uy * vz) / area, (ux * vz - uz * vx) / area
    return p, q, a[2] - p * a[0] - q * a[1]


# The corner ramp's upper faces, each with its plane.
CORNER_FACES = tuple(
    (face, plane)
    for face in combinations(CORNER_RAMP, 3)
    if (plane := _plane(*face)) and all(z <= plane[0] * x + plane[1] * y + plane[2] + 1e-9 for x, y, z in CORNER_RAMP)
)


def _raised(p: float, q: float, r: float) -> Point:
    """The plane in which the centre of a ball on this one moves."""
    return p, q, r + BALL_RADIUS * math.sqrt(1 + p * p + q * q)


_CORNER_PLANES = tuple(_raised(*plane) for _, plane in CORNER_FACES)
_SIDE_PLANES = tuple(
    _raised(0.0, slope := (z1 - z0) / (y1 - y0), z0 - slope * y0)
    for (y0, z0), (y1, z1) in (SIDE_RAMP[:2], SIDE_RAMP[1:])
)
_EDGE_X, _EDGE_Y, _ = CORNER_RAMP[3]
_EDGE_ANGLE = math.atan2(_EDGE_X - CORNER_RAMP[4][0], CORNER_RAMP[4][1] - _EDGE_Y)
_EDGE_COS, _EDGE_SIN = math.cos(_EDGE_ANGLE), math.sin(_EDGE_ANGLE)


@dataclass(frozen=True, slots=True)
class Field:
    length: float = LENGTH
    width: float = WIDTH
    ramps: bool = True

    @property
    def has_rods(self) -> bool:
        """A field of another size is another table's, whose rods we don't know."""
        return math.isclose(self.length, LENGTH) and math.isclose(self.width, WIDTH)

    def clearance(self, x: float, y: float) -> float:
        """How far a ball here can roll, in any direction, before it meets a ramp, a wall or a goal."""
        if x + x > self.length:
            x = self.length - x
        if y + y > self.width:
            y = self.width - y
        if not self.ramps:
            return min(x, y) - BALL_RADIUS
        corner = (x - _EDGE_X) * _EDGE_COS + (y - _EDGE_Y) * _EDGE_SIN
        return min(x - BALL_RADIUS, y - _EDGE_Y - _LEAD, corner - _LEAD)

    def resting_height(self, x: float, y: float) -> float:
        """The height of the centre of a ball that lies here."""
        if not self.ramps or self.clearance(x, y) > 0:
            return BALL_RADIUS
        x, y = min(x, self.length - x), min(y, self.width - y)
        height = max(BALL_RADIUS, *[q * y + r for _, q, r in _SIDE_PLANES])
        if x < _EDGE_X + _LEAD and y < CORNER_RAMP[4][1]:
            height = max(height, min([p * x + q * y + r for p, q, r in _CORNER_PLANES]))
        return height

    def corners(self) -> list[list[Point]]:
        """`CORNER_RAMP` placed in each of the four corners."""
        return [
            [(self.length - x if right else x, self.width - y if low else y, z) for x, y, z in CORNER_RAMP]
            for right in (False, True)
            for low in (False, True)
        ]
