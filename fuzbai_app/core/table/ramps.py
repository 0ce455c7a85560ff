"""FuzbAI's ramps along the long walls and in the corners, which any table with ramps shares."""

import math
from itertools import combinations, pairwise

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
LEAD = 0.004  # a ball meets a slope this much before its centre is over it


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
CORNER_PLANES = tuple(plane for _, plane in CORNER_FACES)
SIDE_PLANES = tuple(
    (0.0, slope := (z1 - z0) / (y1 - y0), z0 - slope * y0) for (y0, z0), (y1, z1) in pairwise(SIDE_RAMP)
)

# The corner ramp's foot runs from (EDGE_X, EDGE_Y) on the side ramp to the end wall, CORNER_WIDTH from the side.
EDGE_X, EDGE_Y, _ = CORNER_RAMP[3]
CORNER_WIDTH = CORNER_RAMP[4][1]
_EDGE_ANGLE = math.atan2(EDGE_X - CORNER_RAMP[4][0], CORNER_WIDTH - EDGE_Y)
EDGE_COS, EDGE_SIN = math.cos(_EDGE_ANGLE), math.sin(_EDGE_ANGLE)


def raised(planes: tuple[Point, ...], radius: float) -> tuple[Point, ...]:
    """The planes in which the centre of a ball on these moves."""
    return tuple((p, q, r + radius * math.sqrt(1 + p * p + q * q)) for p, q, r in planes)
