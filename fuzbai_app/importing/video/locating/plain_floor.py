"""A guess at the corners of a table whose rods were not found, for a person to put right. Pictures are BGR."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.locating.picture import lab_colours
from fuzbai_app.importing.video.reading.source import FrameSource
from fuzbai_app.recording.log import Column

_SIDE = 480  # pixels along the longer side, at which the floor is looked for
_SEEDS = 7  # colours are tried from a grid of this many points a side
_COLOUR_TOLERANCE = 9.0  # in `lab_colours`' units
_MIN_FLOOR = 0.04  # of the picture
_MIN_STRIPS = 3  # that rods and lines cut a floor into
# From the floor's axes, beyond which an edge is a corner's ramp. Seen from one end, only the long sides converge.
_SIDE_ASKEW, _END_ASKEW = math.radians(27), math.radians(9)
_FLAT = 200  # pixels a side, of a floor that is laid flat to be judged
_SAMPLES, _INTERVAL = 3, 1.4  # frames in which the floor is looked for, and the seconds between them


class _FloorCandidate(NamedTuple):
    corners: Floats
    score: float


def guess_corners(source: FrameSource) -> Floats | None:
    """A hand or a shadow spoils one frame, so the outline that agrees best with two others is taken."""
    last = min(len(source) - 1, round((_SAMPLES - 1) * _INTERVAL * source.rate))
    indices = np.unique(np.linspace(0, last, _SAMPLES).astype(int)).tolist()
    outlines = [corners for index in indices if (corners := _outline(source.frame(index).pixels)) is not None]
    return min(outlines, key=lambda one: sum(_distance(one, other) for other in outlines), default=None)


def _distance(one: Floats, other: Floats) -> float:
    """Whichever corner each begins with."""
    return float(np.linalg.norm(one[:, None] - other, axis=2).min(axis=1).sum())


def _outline(picture: Column) -> Floats | None:
    """The floor is the large four-sided patch of one colour that rods cut into strips. None if there is none.

    The corners run clockwise, a long side first.
    """
    scale = _SIDE / max(picture.shape[:2])
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    colours = lab_colours(np.asarray(small, np.uint8))
    floors = [_floor_in(mask) for seed in _seed_colours(colours) for mask in _like(colours, seed)]
    best = max((floor for floor in floors if floor), key=lambda floor: floor.score, default=None)
    if best is None:
        return None
    return np.asarray((best.corners + 0.5) / scale - 0.5)


def _like(colours: Column, colour: Column) -> list[Column]:
    """Returns masks from strict to lenient. A strong colour varies more with the light than a grey does."""
    allowed = _COLOUR_TOLERANCE / 1.5 + 0.35 * math.hypot(colour[1], colour[2])
    distance = np.sqrt(cv2.transform(np.square(colours - colour), np.ones((1, 3))))
    return [np.asarray(distance < allowed * leeway, np.uint8) for leeway in (0.6, 1.0, 1.6)]


def _seed_colours(colours: Column) -> list[Column]:
    seeds: list[Column] = []
    for band in np.array_split(colours, _SEEDS):
        for cell in np.array_split(band, _SEEDS, axis=1):
            colour = np.median(cell.reshape(-1, 3), axis=0)
            if all(np.linalg.norm(colour - seed) > _COLOUR_TOLERANCE / 2 for seed in seeds):
                seeds.append(colour)
    return seeds


def _disc(radius: int) -> Column:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))


def _flattening(corners: Floats, length: int, width: int) -> Column:
    flat = np.array([[0, 0], [length, 0], [length, width], [0, width]], np.float32)
    return cv2.getPerspectiveTransform(corners.astype(np.float32), flat)


def _floor_in(mask: Column) -> _FloorCandidate | None:
    pieces = cv2.morphologyEx(mask, cv2.MORPH_OPEN, _disc(2))
    joined = cv2.morphologyEx(pieces, cv2.MORPH_CLOSE, _disc(_SIDE // 60))
    outlines, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outline = max(outlines, key=cv2.contourArea, default=None)
    if outline is None or cv2.contourArea(outline) < _MIN_FLOOR * mask.size:
        return None
    hull = cv2.convexHull(outline)
    floors = []
    for turn in (0, 1):  # the long sides are the top and bottom, or the left and right
        corners = np.roll(_four_sides(hull, np.roll([_SIDE_ASKEW, _END_ASKEW] * 2, turn).tolist()), turn, axis=0)
        flat = cv2.warpPerspective(mask, _flattening(corners, _FLAT, _FLAT), (_FLAT, _FLAT))
        strips, filled = _strips(flat), float(flat.mean())
        if strips >= max(_MIN_STRIPS, _strips(flat.T)) and cv2.isContourConvex(corners.astype(np.float32)):
            floors.append(_FloorCandidate(corners, math.sqrt(cv2.contourArea(outline)) * filled**2 * min(strips, 8)))
    # A patch that runs out of the picture on many sides is more likely the cabinet or the room.
    rim = np.concatenate([joined[0], joined[-1], joined[:, 0], joined[:, -1]]).sum() / cv2.arcLength(hull, True)
    best = max(floors, key=lambda floor: floor.score, default=None)
    return _FloorCandidate(best.corners, best.score * (1 - rim) ** 2) if best and rim < 0.6 else None


def _strips(flat: Column) -> int:
    """Counts the bands of floor that lie side by side, from left to right."""
    share = flat[_FLAT // 4 : -_FLAT // 4].mean(axis=0)
    return int(np.count_nonzero(np.diff((share > 0.45).astype(int), prepend=0) == 1))


def _four_sides(hull: Column, askew: Sequence[float]) -> Floats:
    """Returns the corners, clockwise, where the longest edges to the top, right, bottom and left would meet."""
    points = cv2.approxPolyDP(hull, 2.0, True)[:, 0].astype(float)
    edges = np.roll(points, -1, axis=0) - points
    lengths, headings = np.hypot(*edges.T), np.arctan2(edges[:, 1], edges[:, 0])
    axis = np.angle(np.sum(lengths**2 * np.exp(4j * headings))) / 4
    normals = []
    for side, most in zip(axis + np.arange(4) * math.pi / 2, askew, strict=True):
        fitting = lengths * (np.cos(headings - side) > math.cos(most))
        heading = headings[fitting.argmax()] if fitting.max() > 0.04 * lengths.sum() else side
        normals.append((math.sin(heading), -math.cos(heading)))
    outward = np.array(normals)
    reach = (points @ outward.T).max(axis=0)
    return np.array([np.linalg.solve(outward[[n - 1, n]], reach[[n - 1, n]]) for n in range(4)])
