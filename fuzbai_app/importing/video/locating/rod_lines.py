"""Where the rods may be: long lines that meet in one point, and that are spaced as the table's are."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import minimize
from scipy.signal import find_peaks

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.video.geometry.camera import Camera, bent, floor_corners, straightened
from fuzbai_app.importing.video.reading.source import Image, Size

# Lengths in the picture are in half diagonals.
_SHORTEST, _PIECE = 0.02, 0.02  # of a segment that counts, and of the pieces that it is cut into
_MIN_SEGMENTS = 16
_HEADINGS = np.radians(np.arange(0, 180, 1.0))
_CONVERGENCES = np.linspace(-0.9, 0.9, 37)
_PENCILS, _APART = 3, math.radians(15)  # directions that are tried, and the least angle between two
_ALIGNED, _ROUGHLY_ALIGNED = math.radians(1.5), math.radians(6)  # the latter allows for a lens's bend
_BLURS = 0.006, 0.002  # at which the lines are sharpened, in turn
_BENDS = -0.45, 0.15
_BIN, _FURTHEST = 0.001, 2.0
_PEAKS, _PEAK_BLUR = 36, 0.005
_MIN_SPAN = 0.25  # from the first rod to the last
_DEPTH_RATIOS = np.exp(np.linspace(-1.1, 1.1, 49))  # of the first rod's distance from the camera to the last's
_ROD_REACH = 0.015  # m to either side of a rod's axis, within which its edges lie
_ROWS = 5  # that are returned for each direction


class _Pencil(NamedTuple):
    """Lines that meet in one point once the lens's bend is undone."""

    heading: float  # rad, by which the line through the picture's centre is turned from upright
    convergence: float  # 1 over the distance from the centre to where they meet
    bend: float = 0.0

    @property
    def axes(self) -> Floats:
        """These are the directions across the lines and along them."""
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return np.array([[cos, sin], [-sin, cos]])

    def offsets(self, points: Floats) -> Floats:
        """Returns how far from the centre the line through each point passes."""
        across, along = self.axes @ straightened(points, self.bend).T
        return np.asarray(across / np.maximum(1 - self.convergence * along, 0.05))


@dataclass(frozen=True)
class RodLines:
    """These fix the camera, but for its focal length and its place along the rods."""

    pencil: _Pencil
    spacing: Floats  # a, b and c, where the rod at x has the offset (a x + b) / (c x + 1)
    support: float  # the typical length of edge on a rod
    table: Table
    size: Size

    def camera(self, focal: float, shift: float = 0.0) -> Camera | None:
        """`shift` moves the table along its rods, in m. None if a corner would lie behind the camera."""
        table, reach, (a, b, c) = self.table, math.hypot(*self.size) / 2, self.spacing
        lens = np.array([focal / reach, focal / reach, 1.0])
        ahead, along, origin = np.array([[a, 0, c], [0, 1, self.pencil.convergence], [b, 0, 1]]) / lens
        along /= np.linalg.norm(along)
        square = ahead - (ahead @ along) * along
        scale = 1 / np.linalg.norm(square)
        centre = scale * (origin + ahead * table.length / 2 + table.rod_height * np.cross(square, along))
        places = floor_corners(table) - (table.length / 2, table.middle - shift)
        rays = (centre + places @ np.array([scale * square, along])) * lens
        if rays[:, 2].min() < 0.1 * rays[:, 2].max():
            return None
        corners = reach * bent(rays[:, :2] / rays[:, 2:] @ self.pencil.axes, self.pencil.bend)
        return Camera(corners + (np.array(self.size) - 1) / 2, table, self.size, focal, self.pencil.bend)


def find_rod_lines(picture: Image, table: Table) -> Iterator[RodLines]:
    """Yields several, since shadows, rims and floorboards make such lines too."""
    size = picture.shape[1], picture.shape[0]
    found = cv2.createLineSegmentDetector().detect(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))[0]
    if found is None:
        return
    ends = (found.reshape(-1, 2, 2) - (np.array(size) - 1) / 2) / (math.hypot(*size) / 2)
    ends = ends[_lengths(ends) > _SHORTEST]
    if len(ends) < _MIN_SEGMENTS:
        return
    for rough in _main_pencils(ends):
        pencil = _sharpened(rough, *_pieces(ends[_askew(ends, *rough[:2]) < _ROUGHLY_ALIGNED]))
        points, weights = _pieces(ends[_askew(straightened(ends, pencil.bend), *pencil[:2]) < 2 * _ALIGNED])
        for row in _spacings(_profile(pencil.offsets(points), weights), np.array([rod.x for rod in table.rods])):
            yield RodLines(pencil, *row, table, size)


def _lengths(ends: Floats) -> Floats:
    return np.asarray(np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1))


def _askew(ends: Floats, heading: float, convergence: float | Floats) -> Floats:
    """Returns the sine of each segment's angle to the pencil's line through it."""
    axes = _Pencil(heading, 0.0).axes
    (x, y), (dx, dy) = axes @ ends.mean(axis=1).T, axes @ (ends[:, 1] - ends[:, 0]).T / _lengths(ends)
    to_x, to_y = -convergence * x, 1 - convergence * y
    return np.asarray(np.abs(dx * to_y - dy * to_x) / np.sqrt(to_x**2 + to_y**2))


def _main_pencils(ends: Floats) -> Iterator[_Pencil]:
    lengths = _lengths(ends)
    askew = (_askew(ends, heading, _CONVERGENCES[:, None]) for heading in _HEADINGS)
    support = np.array([np.maximum(0, 1 - angles / (2 * _ALIGNED)) @ lengths for angles in askew])
    for _ in range(_PENCILS):
        row, column = np.unravel_index(support.argmax(), support.shape)
        if support[row, column] > 0:
            yield _Pencil(float(_HEADINGS[row]), float(_CONVERGENCES[column]))
        support[np.abs(np.sin(_HEADINGS - _HEADINGS[row])) < math.sin(_APART)] = 0


def _pieces(ends: Floats) -> tuple[Floats, Floats]:
    """Cuts segments into short pieces, and returns their middles and lengths."""
    lengths = _lengths(ends)
    counts = np.ceil(lengths / _PIECE).astype(int)
    owner = np.repeat(np.arange(len(ends)), counts)
    share = (np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner] + 0.5) / counts[owner]
    return ends[owner, 0] + share[:, None] * (ends[owner, 1] - ends[owner, 0]), (lengths / counts)[owner]


def _profile(offsets: Floats, weights: Floats) -> Floats:
    """Returns the length of line at each offset. A piece is shared between two bins, so that this changes smoothly."""
    bins, inside = round(2 * _FURTHEST / _BIN), np.abs(offsets) < _FURTHEST - _BIN
    cells, part = np.divmod((offsets[inside] + _FURTHEST) / _BIN, 1)
    lower, upper = (np.bincount(cells.astype(int), weights[inside] * share, bins) for share in (1 - part, part))
    return np.asarray(lower + np.roll(upper, 1), float)


def _sharpened(pencil: _Pencil, points: Floats, weights: Floats) -> _Pencil:
    """Returns the pencil and bend with which the most pieces fall on the same lines."""
    spread = pencil.offsets(points).std()

    def blurriness(values: Floats, blur: float) -> float:
        offsets = _Pencil(*values).offsets(points)
        offsets *= spread / max(offsets.std(), _BIN)  # or shrinking the picture would pass for sharpening it
        return -float(np.square(gaussian_filter1d(_profile(offsets, weights), blur / _BIN)).sum())

    values, bounds = np.array(pencil), [(None, None), (None, None), _BENDS]
    for blur in _BLURS:
        simplex = values + np.vstack([np.zeros(3), np.diag([2, 6, -20]) * blur])
        options = {"initial_simplex": simplex, "xatol": blur / 2, "fatol": math.inf, "maxfev": 100}
        values = minimize(blurriness, values, (blur,), "Nelder-Mead", bounds=bounds, options=options).x
    return _Pencil(*values.tolist())


def _spacings(profile: Floats, rods: Floats) -> Iterator[tuple[Floats, float]]:
    """Tries each two strong lines as the first rod and the last, in every perspective."""
    offsets = np.arange(len(profile)) * _BIN - _FURTHEST
    smooth = gaussian_filter1d(profile, _PEAK_BLUR / _BIN)
    peaks = find_peaks(smooth)[0]
    lines = offsets[peaks[np.argsort(-smooth[peaks])[:_PEAKS]]]
    first, last = (lines[index][:, None, None] for index in np.nonzero(lines - lines[:, None] > _MIN_SPAN))

    def offsets_at(x: Floats) -> Floats:
        share, ratio = (x - rods[0]) / np.ptp(rods), _DEPTH_RATIOS[:, None]
        return np.asarray(first + (last - first) * ratio * share / (1 + (ratio - 1) * share)).reshape(-1, len(x))

    lower, upper = offsets_at(rods - _ROD_REACH), offsets_at(rods + _ROD_REACH)

    def near_rods(values: Floats, rows: slice | int = slice(None)) -> Floats:
        below, above = (np.interp(edge[rows], offsets, np.cumsum(values)) for edge in (lower, upper))
        return np.asarray(above - below)

    lengths = near_rods(profile)
    scores = (np.prod(lengths, axis=1) * lengths.min(axis=1)) ** (1 / (len(rods) + 1))
    for _ in range(_ROWS):
        if not scores.any():
            return
        best = int(scores.argmax())
        middles = near_rods(profile * offsets, best) / lengths[best]
        spacing = np.linalg.lstsq(np.column_stack([rods, np.ones(len(rods)), -rods * middles]), middles)[0]
        yield spacing, float(scores[best])
        scores[(np.abs(lower - lower[best]) < upper[best] - lower[best]).sum(axis=1) >= len(rods) - 1] = 0
