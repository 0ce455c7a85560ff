"""Triangles from simple solids. A mesh is an array of vertices: position, normal, colour and gloss."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.ramps import Point
from fuzbai_app.present.drawing.colours import rgb

Mesh = Floats  # (3 × triangles, 10)
# Height, half depth (x) and half width (y) of one cross-section.
Ring = tuple[float, float, float]

_FACES = list(product(range(3), range(2)))  # axis and side
_SQUARE = (0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)
_BOX_CORNERS = np.array([np.roll([(side, u, v) for u, v in _SQUARE], axis, axis=1) for axis, side in _FACES])
_BOX_NORMALS = np.array([[np.eye(3)[axis] * (2 * side - 1)] * len(_SQUARE) for axis, side in _FACES])


def _painted(points: Floats, normals: Floats, colour: str, gloss: float) -> Mesh:
    """Also winds each triangle to face the way its normals do, for culling."""
    points, normals = points.reshape(-1, 3, 3), normals.reshape(-1, 3, 3)
    facing = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])
    agreement = (facing * normals.sum(axis=1)).sum(axis=1)
    corners = np.concatenate([points, normals], axis=2)
    corners = np.where(agreement[:, None, None] < 0, corners[:, ::-1], corners)[agreement != 0].reshape(-1, 6)
    return np.hstack([corners, np.tile([*rgb(colour), gloss], (len(corners), 1))])


def polygon(points: Sequence[Point], outward: Point, colour: str, gloss: float = 0.0) -> Mesh:
    """A flat convex face, seen from the `outward` side."""
    corners = np.array(points, dtype=float)
    normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
    normal *= np.sign(normal @ outward) / np.linalg.norm(normal)
    fan = corners[[index for k in range(1, len(corners) - 1) for index in (0, k, k + 1)]]
    return _painted(fan, np.tile(normal, (len(fan), 1)), colour, gloss)


def patch(x0: float, y0: float, x1: float, y1: float, z: float, colour: str) -> Mesh:
    return polygon([(x0, y0, z), (x1, y0, z), (x1, y1, z), (x0, y1, z)], (0, 0, 1), colour)


def box(one: Point, other: Point, colour: str, gloss: float = 0.0) -> Mesh:
    bounds = np.sort(np.array([one, other], dtype=float), axis=0)
    return _painted(bounds[_BOX_CORNERS, range(3)], _BOX_NORMALS, colour, gloss)


def loft(rings: Sequence[Ring], colour: str, gloss: float, sides: int = 8, squareness: float = 1.0) -> Mesh:
    """A smooth skin over cross-sections that rise along z. Squareness below 1 makes them boxy."""
    turn = (np.arange(sides + 1) + 0.5) * math.tau / sides
    across, along = (np.sign(wave) * np.abs(wave) ** squareness for wave in (np.cos(turn), np.sin(turn)))
    z, depth, width = np.array(rings).T[:, :, None]
    grid = np.stack([depth * across, width * along, z + 0 * across], axis=2)
    around = np.stack([-(depth + 1e-6) * np.sin(turn), (width + 1e-6) * np.cos(turn), 0 * grid[..., 2]], axis=2)
    normals = np.cross(around, np.gradient(grid, axis=0))
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    ring, side = np.mgrid[: len(rings) - 1, :sides].reshape(2, -1, 1)
    corners = ring + np.array([0, 0, 1, 0, 1, 1]), side + np.array([0, 1, 1, 0, 1, 0])
    return _painted(grid[corners], normals[corners], colour, gloss)


def sphere(radius: float, colour: str, gloss: float, sides: int, z: float = 0.0) -> Mesh:
    climb = np.linspace(0, math.pi, sides // 2 + 1)
    rings = [(z - radius * math.cos(a), (r := round(radius * math.sin(a), 9)), r) for a in climb]
    return loft(rings, colour, gloss, sides)


def bar(profile: Sequence[tuple[float, float]], colour: str, gloss: float, sides: int = 10) -> Mesh:
    """A solid of revolution about the y axis, from (y, radius) pairs."""
    mesh = loft([(y, radius, radius) for y, radius in sorted(profile, key=lambda p: p[0])], colour, gloss, sides)
    return mesh[:, [1, 2, 0, 4, 5, 3, 6, 7, 8, 9]]


def moved(mesh: Mesh, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Mesh:
    return np.hstack([mesh[:, :3] + (x, y, z), mesh[:, 3:]])


def joined(meshes: Sequence[Mesh]) -> Mesh:
    return np.concatenate(meshes)
