"""Triangles from simple solids."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.ramps import Point
from fuzbai_app.present.drawing.colours import rgb

# The columns of a vertex. `FINISH` is roughness, metalness, the share of the room's light that arrives, and glow.
POSITION, NORMAL, COLOUR, FINISH, UV = slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 13), slice(13, 15)
LIGHT, POSE = 11, 15  # `POSE` is the number of the pose that moves it
COLUMNS = 16

_SQUARE = (0, 0), (1, 0), (1, 1), (0, 1)


class Material(NamedTuple):
    colour: str
    roughness: float = 0.5
    metalness: float = 0.0
    light: float = 1.0
    glow: float = 0.0


@dataclass(frozen=True)
class Mesh:
    vertices: Floats  # (n, COLUMNS)
    triangles: NDArray[np.int64]  # (m, 3)

    def having(self, columns: slice | int, values: ArrayLike) -> "Mesh":
        vertices = self.vertices.copy()
        vertices[:, columns] = values
        return Mesh(vertices, self.triangles)

    def moved(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> "Mesh":
        return self.having(POSITION, self.vertices[:, POSITION] + (x, y, z))

    def turned(self, matrix: ArrayLike) -> "Mesh":
        """By a rotation, or a reflection."""
        turn = np.transpose(matrix)
        mesh = self.having(POSITION, self.vertices[:, POSITION] @ turn).having(NORMAL, self.vertices[:, NORMAL] @ turn)
        return mesh if np.linalg.det(turn) > 0 else Mesh(mesh.vertices, mesh.triangles[:, ::-1])

    def subdivided(self, parts: int) -> "Mesh":
        """Each triangle as `parts` × `parts` smaller ones, for light that is worked out at the corners."""
        steps = [(i, j) for i in range(parts + 1) for j in range(parts + 1 - i)]
        number = {step: k for k, step in enumerate(steps)}
        upright = [((i, j), (i + 1, j), (i, j + 1)) for i, j in steps if i + j < parts]
        inverted = [((i + 1, j), (i + 1, j + 1), (i, j + 1)) for i, j in steps if i + j < parts - 1]
        small = np.array([[number[corner] for corner in corners] for corners in upright + inverted])
        weights = np.array([(parts - i - j, i, j) for i, j in steps]) / parts
        return joined(Mesh(weights @ self.vertices[triangle], small) for triangle in self.triangles)

    def mapped(self, across: Point, down: Point, origin: tuple[float, float] = (0.0, 0.0)) -> "Mesh":
        """Lays a texture on it. `across` and `down` are its repeats for each metre of x, y and z."""
        return self.having(UV, self.vertices[:, POSITION] @ np.transpose([across, down]) + origin)


def joined(meshes: Iterable[Mesh]) -> Mesh:
    vertices, triangles, count = [np.empty((0, COLUMNS))], [np.empty((0, 3), np.int64)], 0
    for mesh in meshes:
        vertices.append(mesh.vertices)
        triangles.append(mesh.triangles + count)
        count += len(mesh.vertices)
    return Mesh(np.concatenate(vertices), np.concatenate(triangles))


def _mesh(points: Floats, normals: Floats, triangles: NDArray[np.int64], material: Material) -> Mesh:
    """Winds each triangle to face the way its normals do, for culling, and drops those without an area."""
    vertices = np.zeros((len(points), COLUMNS))
    vertices[:, POSITION], vertices[:, NORMAL] = points, normals
    vertices[:, COLOUR], vertices[:, FINISH] = rgb(material.colour), material[1:]
    a, b, c = points[triangles.T]
    agreement = (np.cross(b - a, c - a) * normals[triangles].sum(axis=1)).sum(axis=1)
    return Mesh(vertices, np.where(agreement[:, None] < 0, triangles[:, ::-1], triangles)[np.abs(agreement) > 1e-14])


def skin(points: Floats, normals: Floats, material: Material) -> Mesh:
    """A surface through a grid of points, of shape (rows, columns, 3)."""
    index = np.arange(points.size // 3).reshape(points.shape[:2])
    corners = [index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[:-1, :-1], index[1:, 1:], index[1:, :-1]]
    return _mesh(points.reshape(-1, 3), normals.reshape(-1, 3), np.stack(corners, axis=2).reshape(-1, 3), material)


def polygon(points: Sequence[Point], outward: Point, material: Material) -> Mesh:
    """A flat convex face, seen from the `outward` side."""
    corners = np.array(points, dtype=float)
    normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
    normal *= np.sign(normal @ outward) / np.linalg.norm(normal)
    fan = np.array([(0, k, k + 1) for k in range(1, len(corners) - 1)])
    return _mesh(corners, np.tile(normal, (len(corners), 1)), fan, material)


def patch(x0: float, y0: float, x1: float, y1: float, z: float, material: Material) -> Mesh:
    return polygon([(x0, y0, z), (x1, y0, z), (x1, y1, z), (x0, y1, z)], (0, 0, 1), material)


_FACES = list(product(range(3), range(2)))  # axis and side
_BOX_CORNERS = np.vstack([np.roll([(side, u, v) for u, v in _SQUARE], axis, axis=1) for axis, side in _FACES])
_BOX_NORMALS = np.repeat([np.eye(3)[axis] * (2 * side - 1) for axis, side in _FACES], len(_SQUARE), axis=0)
_BOX_TRIANGLES = np.vstack([np.array([(0, 1, 2), (0, 2, 3)]) + 4 * face for face in range(len(_FACES))])


def box(one: Point, other: Point, material: Material) -> Mesh:
    bounds = np.sort(np.array([one, other], dtype=float), axis=0)
    return _mesh(bounds[_BOX_CORNERS, range(3)], _BOX_NORMALS, _BOX_TRIANGLES, material)


def rounded_box(one: Point, other: Point, radius: float, material: Material, steps: int = 2) -> Mesh:
    """A sphere whose eighths are pulled apart to the corners. Each quarter turn has `steps` faces."""
    quarter = np.linspace(0, math.pi / 2, steps + 1)
    turn = np.concatenate([*(quarter + k * math.pi / 2 for k in range(4)), [0.0]])
    climb = np.concatenate([[-math.pi / 2], quarter - math.pi / 2, quarter, [math.pi / 2]])[:, None]
    normals = np.stack([np.cos(climb) * np.cos(turn), np.cos(climb) * np.sin(turn), np.sin(climb) + 0 * turn], axis=2)
    corner = np.ones_like(normals)
    corner[..., :2] = [*np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], steps + 1, axis=0), (1, 1)]
    corner[: steps + 2, :, 2] = -1
    corner[[0, -1], :, :2] = 0  # closes the top and the bottom
    middle, half = np.add(one, other) / 2, np.abs(np.subtract(one, other)) / 2
    return skin(middle + corner * (half - radius) + normals * radius, normals, material)


def loft(rings: ArrayLike, material: Material, sides: int = 8, squareness: float = 1.0) -> Mesh:
    """A smooth skin over cross-sections that rise along z. Squareness below 1 makes them boxy.

    A ring is its height, its half depth (x) and half width (y), and optionally its middle's x and y.
    """
    turn = (np.arange(sides + 1) + 0.5) * math.tau / sides
    across, along = (np.sign(wave) * np.abs(wave) ** squareness for wave in (np.cos(turn), np.sin(turn)))
    z, depth, width, *middle = np.array(rings, dtype=float).T[:, :, None]
    x, y = middle or (0.0, 0.0)
    grid = np.stack([x + depth * across, y + width * along, z + 0 * across], axis=2)
    around = np.stack([-(depth + 1e-6) * np.sin(turn), (width + 1e-6) * np.cos(turn), 0 * grid[..., 2]], axis=2)
    normals = np.cross(around, np.gradient(grid, axis=0))
    return skin(grid, normals / np.linalg.norm(normals, axis=2, keepdims=True), material)


def smoothed(rings: ArrayLike, passes: int) -> Floats:
    """Rounds a profile by cutting its corners (Chaikin, 1974). Each pass doubles the rings."""
    profile = np.array(rings, dtype=float)
    for _ in range(passes):
        cuts = np.stack([0.8 * profile[:-1] + 0.2 * profile[1:], 0.2 * profile[:-1] + 0.8 * profile[1:]], axis=1)
        profile = np.vstack([profile[0], cuts.reshape(-1, profile.shape[1])[1:-1], profile[-1]])
    return profile


def sphere(radius: float, material: Material, sides: int, z: float = 0.0) -> Mesh:
    climb = np.linspace(0, math.pi, sides // 2 + 1)
    return loft([(z - radius * math.cos(a), (r := round(radius * math.sin(a), 9)), r) for a in climb], material, sides)


def bar(profile: Iterable[tuple[float, float]], material: Material, sides: int = 10) -> Mesh:
    """A solid of revolution about the y axis, from (y, radius) pairs."""
    rings = [(y, radius, radius) for y, radius in sorted(profile, key=lambda pair: pair[0])]
    return loft(rings, material, sides).turned([(0, 1, 0), (0, 0, 1), (1, 0, 0)])


def cylinder(y0: float, y1: float, radius: float, material: Material, sides: int = 10) -> Mesh:
    """About the y axis, closed, with chamfered edges."""
    low, high = sorted((y0, y1))
    edge = min(0.001, (high - low) / 4, radius / 4)
    ends = (low, 0), (low, radius - edge), (low + edge, radius), (high - edge, radius), (high, radius - edge), (high, 0)
    mesh = bar(ends, material, sides)
    on_side = np.hypot(mesh.vertices[:, 0], mesh.vertices[:, 2]) > radius - edge / 2
    outward = mesh.vertices[:, POSITION] * (1, 0, 1) / radius
    return mesh.having(NORMAL, np.where(on_side[:, None], outward, mesh.vertices[:, NORMAL]))


def tube(start: Point, end: Point, radius: float, material: Material, sides: int = 8) -> Mesh:
    """Open at both ends."""
    along = np.subtract(end, start) / math.dist(start, end)
    aside = np.cross(along, np.eye(3)[np.abs(along).argmin()])
    aside /= np.linalg.norm(aside)
    turn = np.linspace(0, math.tau, sides + 1)[:, None]
    normals = np.tile(np.cos(turn) * aside + np.sin(turn) * np.cross(along, aside), (2, 1, 1))
    return skin(np.array([start, end])[:, None] + radius * normals, normals, material)


def capsule_quad(one: Point, other: Point, finish: tuple[float, float, float, float], pose: int) -> Mesh:
    """Four corners that a vertex shader spreads around a capsule. Its ends go in `POSITION` and `COLOUR`."""
    vertices = np.zeros((len(_SQUARE), COLUMNS))
    vertices[:, POSITION], vertices[:, COLOUR], vertices[:, FINISH] = one, other, finish
    vertices[:, UV], vertices[:, POSE] = _SQUARE, pose
    return Mesh(vertices, _BOX_TRIANGLES[:2])
