"""A strip along each rod, cut from the picture as it would show from straight above."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.geometry.camera import Camera, floor_corners
from fuzbai_app.importing.video.reading.source import Image, VideoFrame
from fuzbai_app.recording.log import Column

CELL = 0.0025  # m, the side of a strip's pixel
AXIS = 38  # the column of the rod's axis; a raised foot is within as many to either side
COLUMNS = np.arange(-AXIS, AXIS + 1)
_MAX_OFFSET = 22  # columns between a rod and where the table's file has it
_SKEWS, _BOWS = np.arange(-10, 10.1, 0.5), np.arange(-4, 4.1)  # columns, at a rod's ends
BEYOND = 20  # rows past each side wall, since people mark the floor's colour and leave its ramps out
_MAX_DRIFT = 0.4  # px by which the camera may drift before the strips are aimed anew
_CANDIDATES = 3
_SIDE = 5  # columns from the axis to the floor beside a bare rod
_BARE_ROWS, _BARE_STEP = 19, 4  # that many rows, that far apart, show more of the bare rod than of its figures

View = tuple[VideoFrame, Camera]


def row_at(y: Floats) -> Floats:
    return y / CELL + BEYOND


class StripCutter:
    """`lines` has the x of each rod's axis in every row, at the rods' height."""

    def __init__(self, camera: Camera, lines: Floats) -> None:
        table = camera.table
        x = lines[..., None] + COLUMNS * CELL
        y = np.broadcast_to((np.arange(lines.shape[1])[:, None] - BEYOND) * CELL, x.shape)
        pixels = camera.to_pixel(np.stack([x, y], axis=-1), table.rod_height)
        self._pixels = pixels.reshape(-1, len(COLUMNS), 2).astype(np.float32)
        self._corners, self._count = self._corners_of(camera), len(lines)
        self._aimed = self._corners
        self._map: Column = self._pixels
        # Much more than a pixel to a cell would cost time, and be skipped over.
        self._scale = min(1.0, 2 / (CELL * camera.pixels_per_metre((table.length / 2, table.middle))))
        self.in_picture = ((pixels >= 0) & (pixels <= np.array(camera.size) - 1)).all(axis=-1)

    @staticmethod
    def _corners_of(camera: Camera) -> Column:
        return camera.to_pixel(floor_corners(camera.table), camera.table.rod_height).astype(np.float32)

    def cut(self, picture: VideoFrame, camera: Camera) -> Image:
        """Returns an array of the shape (lines, rows, columns, 3)."""
        corners = self._corners_of(camera)
        if self._scale < 0.6:
            size = np.round(np.multiply(camera.size, self._scale)).astype(int)
            image = picture.resized(tuple(size.tolist()))
            corners = ((corners + 0.5) * size / camera.size - 0.5).astype(np.float32)
        else:
            image = picture.pixels
        if np.abs(corners - self._aimed).max() > _MAX_DRIFT:
            self._aimed = corners
            self._map = cv2.perspectiveTransform(self._pixels, cv2.getPerspectiveTransform(self._corners, corners))
        strips = cv2.remap(image, self._map, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(strips, np.uint8).reshape(self._count, -1, len(COLUMNS), 3)


def candidate_lines(views: Sequence[View]) -> list[list[tuple[float, Floats]]]:
    """Finds the lines near each rod's place that look most like a bar, and how much. One may be its shadow."""
    camera = views[0][1]
    nominal = np.array([np.full(round(camera.table.width / CELL) + 2 * BEYOND, rod.x) for rod in camera.table.rods])
    cutter = StripCutter(camera, nominal)
    usual = np.median([cutter.cut(*view) for view in views], axis=0).astype(np.float32)
    along = np.linspace(-1, 1, nominal.shape[1])
    shapes = np.array([skew * along + bow * (along**2 - 1 / 3) for skew in _SKEWS for bow in _BOWS])
    rows, shifts = np.arange(BEYOND, len(along) - BEYOND, 4), np.arange(-_MAX_OFFSET, _MAX_OFFSET + 1)
    columns = (AXIS + shifts[:, None, None] + shapes[:, rows]).round().astype(int)
    found = []
    for line, strip, shown in zip(nominal, usual, cutter.in_picture, strict=True):
        likeness = (_likeness_to_a_bar(strip) * shown)[rows, columns].mean(axis=2)
        best = likeness.max(axis=1)
        peaks = [n for n in np.argsort(-best) if best[n] == best[max(0, n - 3) : n + 4].max()][:_CANDIDATES]
        found.append([(float(best[n]), line + (shifts[n] + shapes[likeness[n].argmax()]) * CELL) for n in peaks])
    return found


def _likeness_to_a_bar(strip: Column) -> Column:
    """Measures how each pixel's neighbours differ from both sides. Chrome may have the floor's colour on average."""

    def beside(columns: int) -> Column:
        return np.roll(strip, columns, axis=1)

    sides = [
        np.mean([np.linalg.norm(beside(inner) - beside(side), axis=2) for inner in range(-3, 4)], axis=0)
        for side in (-_SIDE, _SIDE)
    ]
    return np.asarray(np.sqrt(np.minimum(*sides)))


def without_figures(strips: Image) -> Image:
    """Takes the median of a rod's strips over time and along the rod, so a figure that never moves goes too."""
    usual = np.median(strips[:, ::_BARE_STEP], axis=0).astype(np.uint8)
    padded = np.pad(usual, ((_BARE_ROWS // 2,) * 2, (0, 0), (0, 0)), "reflect")
    bare = np.median(np.lib.stride_tricks.sliding_window_view(padded, _BARE_ROWS, axis=0), axis=-1)
    return np.asarray(cv2.resize(bare.astype(np.uint8), (strips.shape[2], strips.shape[1])), np.uint8)


class StripComparison(NamedTuple):
    """Compares a strip with the same strip without figures."""

    difference: Column  # for each pixel, the mean difference over the colours
    colour: Column  # for each row, across a figure's shoulders
    bare_colour: Column


def compare(strip: Image, bare: Image) -> StripComparison:
    gain = sum(cv2.mean(bare[::8])) / max(1.0, sum(cv2.mean(strip[::8])))  # phones change their exposure
    exposed = cv2.convertScaleAbs(strip, alpha=gain)
    blue, green, red = cv2.split(cv2.absdiff(exposed, bare))
    difference = (blue.astype(np.float32) + green + red) / 3
    colours = (cv2.reduce(one[:, AXIS - 4 : AXIS + 5], 1, cv2.REDUCE_AVG, dtype=cv2.CV_32F) for one in (exposed, bare))
    return StripComparison(difference, *(colour[:, 0] for colour in colours))
