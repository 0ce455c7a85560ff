"""Patches of the ball's width that came onto the floor, found without knowing what the ball looks like."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.ball.colours import TO_COLOURS, FloatImage, colours
from fuzbai_app.importing.video.ball.light import evenly_lit, quick_median
from fuzbai_app.importing.video.ball.pixel_kernels import mark_differences
from fuzbai_app.importing.video.geometry.top_view import Box, bare_floor, median_picture
from fuzbai_app.importing.video.reading.source import Image

SAME_COLOUR = 0.3  # share of a spot's contrast, within which another has its colour
SAME_HUE = math.cos(0.35)  # between two changes of colour
_MEDIAN_OF = 16  # frames
_MIN_CHANGE = 6.0  # levels, from the usual picture and from the bare floor
_FLOOR_LIKE = 0.5  # share of a spot's contrast, within which what lies around it is floor
_SHADE_ANGLE = 0.12  # rad between the floor's colour and that of a shadow on it
_MIDDLE = 0.8  # share of a spot's depth, from which a pixel is on its middle line
_AREA = 0.4, 8.0  # balls
# Lengths are in the ball's radii.
_THINNEST, _THICKEST = 0.55, 1.6  # half the width of a ball or its streak. A rod or a line is thinner
_RIM = 0.3, 1.0  # from a spot's edge
_CLEAR = 2.0  # from rods and lines, beyond which the floor is no plainer


class Spot(NamedTuple):
    frame: int
    point: Floats  # in the top view
    colour: FloatImage
    change: FloatImage  # from the floor's colour
    quality: float  # high where it lies free, and is clear and unlike the figures
    length: float  # over its width
    free: float  # the share of what lies around it that is floor
    plainest: Floats  # the point on its middle line that is furthest from rods and lines
    clearance: float  # radii from there to the nearest


class SpotFinder:
    """Leaves out shadows, and rows of figures."""

    def __init__(self, images: list[Image], allowed: Image, radius: float) -> None:
        self._radius, self._field = radius, allowed
        self._usual = median_picture(images[:: 1 + len(images) // _MEDIAN_OF])
        self._bare = bare_floor(self._usual, radius)
        self._solid, self._edge, self._rim = (
            cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(share * radius) + 1,) * 2)
            for share in (_THINNEST, *_RIM)
        )
        plain = 1 - _differences(self._usual, self._bare)
        self._clearance = np.minimum(cv2.distanceTransform(plain, cv2.DIST_L2, 3) / radius, _CLEAR)

    def find(self, frame: int, image: Image) -> Iterator[Spot]:
        image, reach = evenly_lit(image, self._usual), round(self._radius)
        things = _differences(image, self._bare) & self._field
        moved, things = self._thick(things & _differences(image, self._usual)), self._thick(things)
        for outline in cv2.findContours(moved, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, width, height = cv2.boundingRect(outline)
            x, y = max(left - reach, 0), max(top - reach, 0)
            box = np.s_[y : top + height + reach, x : left + width + reach]
            own = np.zeros_like(moved[box])
            cv2.drawContours(own, [outline], 0, (1,), cv2.FILLED, offset=(-x, -y))
            has_size = _AREA[0] < cv2.countNonZero(own) / (math.pi * self._radius**2) < _AREA[1]
            if has_size and (spot := self._spot(frame, image, moved, things, box, own)):
                yield spot

    def _spot(self, frame: int, image: Image, moved: Image, things: Image, box: Box, own: Image) -> Spot | None:
        radius, area, corner = self._radius, cv2.countNonZero(own), np.array([box[1].start, box[0].start], float)
        seen, bare, depth = colours(image[box]), colours(self._bare[box]), cv2.distanceTransform(own, cv2.DIST_L2, 3)
        core, thickness = depth > 0.6 * depth.max(), float(depth.max()) / radius
        colour, under = quick_median(seen[core]), quick_median(bare[core])
        contrast = float(np.linalg.norm(colour - under))
        if thickness > _THICKEST or contrast < _MIN_CHANGE or _is_shadow(colour, under):
            return None
        if self._moved_alike(image, moved, box, own, colour - under) > area / 3:  # a rod's figures move together
            return None
        plainness = np.where(depth > _MIDDLE * depth.max(), self._clearance[box] + depth / radius, 0)
        y, x = np.unravel_index(plainness.argmax(), depth.shape)
        plainest, clearance = corner + np.array([x, y]), float(self._clearance[box][y, x])
        cells = np.argwhere(core)[:, ::-1].astype(float)
        point = corner + cells[np.linalg.norm(cells - cells.mean(axis=0), axis=1).argmin()]
        # A part of a figure has the rest beside it, and a rod through it.
        rim = cv2.dilate(own, self._rim) > cv2.dilate(own, self._edge)
        free = float((size_of(seen[rim] - bare[rim]) < _FLOOR_LIKE * contrast).mean())
        # Figures come in teams. Only a streak has its own colour further along the table.
        elsewhere = things.copy()
        elsewhere[box[0]] = 0
        alike = size_of(_colours_where(image, elsewhere) - colour) < SAME_COLOUR * contrast
        rarity = area / (area + 2 * np.count_nonzero(alike))
        length = max(1.0, area / (math.pi * float(depth.max()) ** 2))  # the longer a streak, the fainter
        quality = math.sqrt(contrast * length) * min(1.0, thickness) ** 2 * free**2 * rarity
        return Spot(frame, point, colour, colour - under, quality, length, free, plainest, clearance)

    def _moved_alike(self, image: Image, moved: Image, box: Box, own: Image, change: FloatImage) -> int:
        """Counts the pixels across the table from a spot whose colour has changed as its own has."""
        left, _, width, _ = cv2.boundingRect(own)
        band = np.s_[:, box[1].start + left : box[1].start + left + width]
        others = moved[band].copy()
        others[box[0]] &= 1 - own[:, left : left + width]
        changes = _colours_where(image[band], others) - _colours_where(self._bare[band], others)
        return int(np.count_nonzero(changes @ change > SAME_HUE * size_of(changes) * size_of(change)))

    def _thick(self, mask: Image) -> Image:
        return np.asarray(cv2.morphologyEx(mask, cv2.MORPH_OPEN, self._solid), np.uint8)


def size_of(change: FloatImage) -> FloatImage:
    return np.asarray(np.sqrt(np.square(change) @ np.ones(3, np.float32)))


def _differences(image: Image, other: Image) -> Image:
    marks = np.empty(image.shape[:2], np.uint8)
    mark_differences(image.ravel(), other.ravel(), _MIN_CHANGE, marks.ravel())
    return marks


def _colours_where(image: Image, mask: Image) -> FloatImage:
    return np.asarray(image.reshape(-1, 3).take(np.flatnonzero(mask.view(bool)), axis=0) @ TO_COLOURS.T)


def _is_shadow(colour: FloatImage, floor: FloatImage) -> bool:
    alike = colour @ floor > math.cos(_SHADE_ANGLE) * np.linalg.norm(colour) * np.linalg.norm(floor)
    return bool(alike and colour[0] < floor[0])
