"""Where the floor meets the walls, given a camera that is right for the rods."""

from copy import copy
from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter, uniform_filter1d
from scipy.signal import fftconvolve

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.ramps import SIDE_RAMP
from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.geometry.top_view import sample
from fuzbai_app.recording.log import Column

# Lengths are in m.
_STEP, _PIECE = 0.0025, 0.01  # between samples across an edge, and along it
_SIDE_LEEWAY, _END_LEEWAY = 0.11, 0.06  # by which a wall may be off its expected place
_PLAIN = 0.22  # from a wall inward, over which the floor's colour is taken
_PATCHES = 0.7, 0.15  # along an end wall and a side wall, likewise. Corner ramps fill much of an end
_BAND = 0.0125  # to either side of an edge, whose colours are compared
_RAMP = SIDE_RAMP[0][0]
_UNLIKE = 10.0  # difference of colour, at which something is half unlike the floor
_SLOPES = np.linspace(-0.06, 0.06, 25)
_MARKINGS = 0.8  # share of the width in which markings are compared with their mirror image
_FEW_MARKINGS = 30.0  # samples on lines, with which a likeness counts half
_FAINT_LINE = 1.0  # change of colour in a step
_ROD_HALF_WIDTH, _FIGURE_HALF_WIDTH = 0.014, 0.02
# What it costs a fit to be this far off the layout.
_COST = 0.03
_WIDTH_SPREAD, _TAPER_SPREAD, _LENGTH_SPREAD, _SHIFT_SPREAD = 0.03, 0.03, 0.05, 0.025
_MIDDLE_SPREAD, _SKEW_SPREAD = 0.15, 0.05
_SYMMETRY_WEIGHT, _END_WEIGHT = 0.5, 2.0  # against the edge of a long side
_CLEAR_EDGE, _CLEAR_SYMMETRY = 0.06, 0.15
_END_SCORES = 0.05, 0.11  # ramps and rims give up to the first, and more than the second adds nothing
_CLUES = 2  # of the two sides and the middle line, which together say where all three are
# The last, fine search.
_FINE_LEEWAY, _FINE_SLOPES = 0.0175, np.linspace(-0.015, 0.015, 13)
_RAMP_TOPS = 0.010, SIDE_RAMP[-1][1]  # the mean height at which ramps meet an end wall, and a side wall
_SHARP = 1.0  # the root of a step's change of colour, from which an edge is followed


class Walls(NamedTuple):
    corners: Floats  # in pixels
    score: float
    is_certain: bool


def find_walls(colours: Column, camera: Camera, figures: list[Floats]) -> Walls:
    """`colours` is the picture in CIELAB, and `figures` has their y on each rod."""
    floor, table = _FloorSampler(colours, camera, figures), camera.table
    near, far = (floor.edge(1, side, _SIDE_LEEWAY, _SLOPES) for side in (-1, 1))
    symmetry, offsets = floor.symmetry(), _offsets(_SIDE_LEEWAY)
    # Each line has a slope and an offset. The middle line's lie half way between those of the two sides.
    a, i, b, j = np.ix_(*(range(count) for count in near.shape * 2))
    wider = offsets[j] - offsets[i]
    cost = np.minimum((wider / _WIDTH_SPREAD) ** 2, 1 + ((wider + 2 * _RAMP) / _WIDTH_SPREAD) ** 2)
    cost = cost + ((offsets[i] + offsets[j]) / 2 / _MIDDLE_SPREAD) ** 2
    cost = cost + ((_SLOPES[b] - _SLOPES[a]) / _TAPER_SPREAD) ** 2 + ((_SLOPES[a] + _SLOPES[b]) / 2 / _SKEW_SPREAD) ** 2
    total = near[a, i] + far[b, j] + _SYMMETRY_WEIGHT * symmetry[(a + b) // 2, (i + j) // 2] - _COST * cost
    one, at, other, to = np.unravel_index(total.argmax(), total.shape)
    middle = symmetry[(one + other) // 2, (at + to) // 2]
    clues = int(near[one, at] > _CLEAR_EDGE) + int(far[other, to] > _CLEAR_EDGE) + int(middle > _CLEAR_SYMMETRY)

    # Ramps often have the walls' colour. Then the edges are their feet, and the layout says where the walls are.
    narrower = offsets[at] - offsets[to] - table.width * _shrinkage(table, figures)
    ramp = narrower / 2 if narrower > _RAMP else 0.0
    x = np.array([0, table.length]) + _ends(floor)
    near_y = offsets[at] - ramp + _SLOPES[one] * (x - table.length / 2)
    far_y = table.width + offsets[to] + ramp + _SLOPES[other] * (x - table.length / 2)
    corners = np.column_stack([[*x, *x[::-1]], [*near_y, *far_y[::-1]]])
    sharpest = floor.seen_by(camera.moved(camera.to_pixel(corners))).sharpest_corners()
    return Walls(sharpest, float(total.max()), clues >= _CLUES)


def _shrinkage(table: Table, figures: list[Floats]) -> float:
    """Returns by what share the fullest rows look too short, as the whole width does with a wrong focal length."""
    most = max(rod.figures for rod in table.rods)
    rows = [(rod, places) for rod, places in zip(table.rods, figures, strict=True) if rod.figures == most]
    return max(0.0, 1 - float(np.mean([np.diff(places).mean() / rod.spacing for rod, places in rows])))


def _offsets(leeway: float) -> Floats:
    steps = round(leeway / _STEP)
    return np.asarray(np.arange(-steps, steps + 1) * _STEP, float)


def _ends(floor: "_FloorSampler") -> Floats:
    """Returns the offsets of the two end walls. They are equally far from the rods, so one tells of the other."""
    offsets = _offsets(_END_LEEWAY)
    first, last = (np.clip(floor.edge(0, side, _END_LEEWAY, np.zeros(1))[0], *_END_SCORES) for side in (-1, 1))
    longer, shifted = offsets - offsets[:, None], offsets + offsets[:, None]
    cost = (longer / _LENGTH_SPREAD) ** 2 + (shifted / _SHIFT_SPREAD) ** 2
    total = _END_WEIGHT * (first[:, None] + last) - _COST * cost
    return np.asarray(offsets[list(np.unravel_index(total.argmax(), total.shape))])


class _FloorSampler:
    """Samples the floor in strips, without what the rods and figures hide."""

    def __init__(self, colours: Column, camera: Camera, figures: list[Floats]) -> None:
        self._colours, self._camera, table = colours, camera, camera.table
        self._extent = table.length, table.width
        self._open = np.ones(colours.shape[:2], np.float32)
        for rod, places in zip(table.rods, figures, strict=True):
            for y in np.linspace(0, table.width, 5):  # in pieces, since a lens may bend it
                self._hide(rod.x, y, _ROD_HALF_WIDTH, table.width / 8, (table.rod_height,))
            for y in places:
                heights = table.rod_height / 2, table.rod_height
                self._hide(rod.x, y, table.figure.foot_bottom, _FIGURE_HALF_WIDTH, heights)

    def edge(self, axis: int, side: int, leeway: float, slopes: Floats) -> Floats:
        """Scores lines near a wall, by slope and offset, for having floor on the inside and none on the outside."""
        wall, offsets = self._extent[axis] * (side > 0), _offsets(leeway)
        if self._is_hidden(axis, side):
            return np.zeros((len(slopes), len(offsets)))
        outward = _offsets(_PLAIN)
        seen, shown = self._strip(axis, wall + side * outward)
        plain = np.median(seen[outward < -leeway / 2], axis=0)
        change = np.linalg.norm(seen - median_filter(plain, (round(_PATCHES[axis] / _PIECE), 1), mode="mirror"), axis=2)
        band = round(_BAND / _STEP)
        unlike = uniform_filter1d(change / (change + _UNLIKE), band, axis=0)
        inside, outside = (np.roll(unlike, way * (band + 1) // 2, axis=0) for way in (1, -1))
        shown = uniform_filter1d(shown, 2 * band + 1, axis=0) > 0.99
        return _mean_along_lines(((outside - inside) * (1 - inside))[::side], shown[::side], slopes, len(offsets))

    def seen_by(self, camera: Camera) -> "_FloorSampler":
        floor = copy(self)
        floor._camera = camera
        return floor

    def sharpest_corners(self) -> Floats:
        """Returns the corners in pixels, once each side is moved onto the sharpest edge that lies close to it."""
        left, top, right, bottom = (self._sharpest(axis, side) for side in (-1, 1) for axis in (0, 1))
        meetings = np.cross([left, top, right, bottom], [top, right, bottom, left])
        return self._camera.to_pixel(meetings[:, :2] / meetings[:, 2:])

    def symmetry(self) -> Floats:
        """Scores lines along the table, by slope and offset, for how well they mirror the floor's markings."""
        table = self._camera.table
        across = table.middle + _offsets(_MARKINGS * table.middle)
        seen, shown = self._strip(1, across)
        slope = gaussian_filter1d(seen, 1.2, axis=0, order=1)
        size = np.linalg.norm(slope, axis=2, keepdims=True)
        shown = 1.0 * (uniform_filter1d(shown * self._over_walls(across)[:, None], 7, axis=0) > 0.99)
        slope *= size / (size**2 + _FAINT_LINE**2) * shown[..., None]
        alike = -fftconvolve(slope, slope, axes=0).sum(axis=2)
        possible = fftconvolve(np.square(slope).sum(axis=2), shown, axes=0)  # where the mirror image shows too
        alike, possible = (_along_lines(sums[::2], _SLOPES, len(_offsets(_SIDE_LEEWAY))) for sums in (alike, possible))
        return np.asarray(alike / (possible + _FEW_MARKINGS))

    def _over_walls(self, across: Floats) -> Column:
        """Returns for each y whether the camera sees it over the long walls."""
        table, (_, y, height) = self._camera.table, self._camera.position
        crossing = across + (y - across) * table.wall_height / height
        return np.asarray(np.abs(crossing - table.middle) < table.middle - 2 * _BAND)

    def _is_hidden(self, axis: int, side: int) -> bool:
        """A wall hides its own foot from a camera that is beyond it."""
        return bool(side * (self._camera.position[axis] - self._extent[axis] * (side > 0)) > 0)

    def _sharpest(self, axis: int, side: int) -> Floats:
        """Returns a, b and c of the line a x + b y + c = 0."""
        wall, offsets = self._extent[axis] * (side > 0), _offsets(_FINE_LEEWAY)
        height = _RAMP_TOPS[axis] * self._camera.table.ramps
        seen, shown = self._strip(axis, wall + _offsets(2 * _FINE_LEEWAY), height)
        # The root lets a faint edge along the whole wall outweigh a few strong spots, such as the rods' bearings.
        change = np.sqrt(np.linalg.norm(gaussian_filter1d(seen, 1.0, axis=0, order=1), axis=2))
        scores = _mean_along_lines(change, uniform_filter1d(shown, 3, axis=0) > 0.99, _FINE_SLOPES, len(offsets))
        row, column = np.unravel_index(scores.argmax(), scores.shape)
        slope, offset = 0.0, 0.0
        if scores[row, column] > _SHARP and 0 < column < len(offsets) - 1 and not self._is_hidden(axis, side):
            before, peak, after = scores[row, column - 1 : column + 2]
            between = (after - before) / (4 * peak - 2 * (before + after))
            slope, offset = _FINE_SLOPES[row], offsets[column] + _STEP * between
        return np.array([*np.roll([1, -slope], axis), slope * self._extent[1 - axis] / 2 - wall - offset])

    def _strip(self, axis: int, across: Floats, height: float = 0.0) -> tuple[Floats, Floats]:
        """Returns the colours and how far each is open to view, with a row for each of these places on the axis."""
        pieces = round(self._extent[1 - axis] / _PIECE)
        along = np.linspace(0, self._extent[1 - axis], pieces * round(_PIECE / _STEP))
        points = np.dstack(np.meshgrid(along, across))
        pixels = self._camera.to_pixel(points if axis else points[..., ::-1], height).astype(np.float32)
        shown = cv2.remap(self._open, pixels, None, cv2.INTER_LINEAR)
        if axis == 0:  # a goal is as dark as many floors, and ends further out
            shown[:, np.abs(along - self._camera.table.middle) < self._camera.table.goal_width / 2 + _PIECE] = 0
        # Each piece is the mean of several samples, which lessens a dim picture's noise.
        seen, shown = (
            cv2.resize(strip, (pieces, len(across)), interpolation=cv2.INTER_AREA)
            for strip in (sample(self._colours, pixels), shown)
        )
        return np.asarray(seen, float), np.asarray(shown, float)

    def _hide(self, x: float, y: float, half_x: float, half_y: float, heights: tuple[float, ...]) -> None:
        box = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (half_x, half_y) + (x, y)
        pixels = np.vstack([self._camera.to_pixel(box, height) for height in heights])
        cv2.fillConvexPoly(self._open, cv2.convexHull(pixels.round().astype(np.int32)), (0,))


def _mean_along_lines(values: Floats, shown: Column, slopes: Floats, count: int) -> Floats:
    """A line of which less than half shows counts for less."""
    counts = _along_lines(shown.astype(float), slopes, count)
    return np.asarray(_along_lines(values * shown, slopes, count) / np.maximum(counts, shown.shape[1] / 2))


def _along_lines(values: Floats, slopes: Floats, count: int) -> Floats:
    """Sums a strip along lines of each slope, which pass through its `count` middle rows."""
    height, width = values.shape
    columns = np.arange(width)
    climb = np.rint(slopes[:, None, None] * (columns - (width - 1) / 2) * _PIECE / _STEP).astype(int)
    rows = (height - count) // 2 + np.arange(count)[:, None] + climb
    return np.asarray(values[rows.clip(0, height - 1), columns].sum(axis=2))
