"""The room in which the table stands. Its light is worked out once, at the corners of its triangles."""

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.present.camera import END, WALL
from fuzbai_app.present.rendering.cabinet import GROUND
from fuzbai_app.present.rendering.mesh import LIGHT, Material, Mesh, joined, polygon, skin

_HALF = 3.2  # m from the table's middle to each wall, for FuzbAI's table
_HEIGHT = 4.0  # m
_BAYS = 3  # repeats of the texture along a wall
_POOL = 1.55  # m, the radius of the lamp's pool of light
_SHADOW_SHIFT = 0.13, 0.11  # m, away from the lamp
_PENUMBRA = 0.11  # m


def _half(table: Table) -> float:
    return _HALF * max(1.0, table.length / FUZBAI.length)


def _covered(place: Floats, low: float, high: float) -> Floats:
    return np.asarray((np.tanh((place - low) / _PENUMBRA) - np.tanh((place - high) / _PENUMBRA)) / 2)


def floor(table: Table) -> Mesh:
    steps = np.sinh(np.linspace(-2, 2, 33)) / np.sinh(2) * _half(table)  # closest under the table
    across, along = np.meshgrid(steps, steps)
    x, y = across + table.length / 2, along + table.middle
    points = np.stack([x, y, np.full_like(x, GROUND)], axis=2)
    mesh = skin(points, np.broadcast_to((0.0, 0.0, 1.0), points.shape), Material("#ffffff", 0.62))
    pool = 0.16 + 0.84 * np.exp(-((np.hypot(across, along) * _HALF / _half(table) / _POOL) ** 3))
    shadow = _covered(x - _SHADOW_SHIFT[0], -END, table.length + END)
    shadow *= _covered(y - _SHADOW_SHIFT[1], -WALL, table.width + WALL)
    return mesh.having(LIGHT, (pool * (1 - 0.86 * shadow)).ravel()).mapped((0.62, 0, 0), (0, 0.9, 0))


def walls(table: Table) -> Mesh:
    """Their lamps' light is painted in their texture."""
    half, top = _half(table), GROUND + _HEIGHT
    corners = [(-half, -half, GROUND), (half, -half, GROUND), (half, -half, top), (-half, -half, top)]
    wall = polygon(corners, (0, 1, 0), Material("#ffffff", light=0.0, glow=1.0))
    wall = wall.mapped((_BAYS / (2 * half), 0, 0), (0, 0, -0.99 / _HEIGHT), (0.5, 0.995 + 0.99 * GROUND / _HEIGHT))
    quarter = np.array([(0, -1, 0), (1, 0, 0), (0, 0, 1)])
    four = joined(wall.turned(np.linalg.matrix_power(quarter, k)) for k in range(4))
    return four.moved(table.length / 2, table.middle)
