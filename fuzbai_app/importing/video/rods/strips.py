"""A strip along each rod, cut from the picture as it would show from straight above."""

from collections.abc import Sequence

import cv2
import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.geometry.camera import Camera, floor_corners
from fuzbai_app.importing.video.geometry.top_view import in_reduced, median_down_columns, median_picture, sample
from fuzbai_app.importing.video.reading.source import Image, VideoFrame
from fuzbai_app.recording.log import Column

CELL = 0.0025  # m, the side of a strip's pixel
AXIS = 38  # the column of the rod's axis; a raised foot is within as many to either side
COLUMNS = np.arange(-AXIS, AXIS + 1)
_MAX_OFFSET = 22  # columns between a rod and where the table's file has it
_SKEWS, _BOWS = np.arange(-10, 10.1, 0.5), np.arange(-4, 4.1)  # columns, at a rod's ends
BEYOND = 20  # rows past each side wall, since people mark the floor's colour and leave its ramps out
_MAX_DRIFT = 0.3  # px by which the camera may drift before the strips are aimed anew
_CANDIDATES = 3
_SIDE = 5  # columns from the axis to the floor beside a bare rod
_BARE_ROWS, _BARE_STEP = 19, 4  # that many rows, that far apart, show more of the bare rod than of its figures

View = tuple[VideoFrame, Camera]


def row_at(y: Floats) -> Floats:
    return y / CELL + BEYOND


class StripCutter:
    """`lines` has the x of each rod's axis in every row, at the rods' height. Pictures have four channels."""

    def __init__(self, camera: Camera, shrink: int, lines: Floats, columns: Column = COLUMNS) -> None:
        x = lines[..., None] + columns * CELL
        y = np.broadcast_to((np.arange(lines.shape[1])[:, None] - BEYOND) * CELL, x.shape)
        pixels = camera.to_pixel(np.stack([x, y], axis=-1), camera.table.rod_height)
        self.in_picture = ((pixels >= 0) & (pixels <= np.array(camera.size) - 1)).all(axis=-1)
        self._camera, self._shrink, self._shape = camera, shrink, (*x.shape, 4)
        self._pixels = in_reduced(pixels, camera, shrink).reshape(-1, columns.shape[-1], 2)
        self._corners = self._aimed = self._corners_of(camera)
        self._map: Column = self._pixels

    def cut(self, picture: VideoFrame, camera: Camera) -> Image:
        """Returns an array of the shape (lines, rows, columns, 4)."""
        self._aim(camera)
        # OpenCV is slow on short rows, so each strip is sampled as one long row.
        return sample(picture.reduced(self._shrink), self._map.reshape(self._shape[0], -1, 2)).reshape(self._shape)

    def cut_rows(self, picture: VideoFrame, camera: Camera, rows: Column) -> Image:
        """Returns only these rows, which are counted through all the strips."""
        self._aim(camera)
        pixels = self._map.take(rows, axis=0).reshape(len(rows), -1, 2)
        return sample(picture.reduced(self._shrink), pixels).reshape(*rows.shape, -1, 4)

    def _aim(self, camera: Camera) -> None:
        if camera is self._camera:
            return
        self._camera, corners = camera, self._corners_of(camera)
        if np.abs(corners - self._aimed).max() > _MAX_DRIFT:
            self._aimed = corners
            self._map = cv2.perspectiveTransform(self._pixels, cv2.getPerspectiveTransform(self._corners, corners))

    def _corners_of(self, camera: Camera) -> Column:
        return in_reduced(camera.to_pixel(floor_corners(camera.table), camera.table.rod_height), camera, self._shrink)


def candidate_lines(views: Sequence[View], shrink: int) -> list[list[tuple[float, Floats]]]:
    """Finds the lines near each rod's place that look most like a bar, and how much. One may be its shadow."""
    camera = views[0][1]
    nominal = np.array([np.full(round(camera.table.width / CELL) + 2 * BEYOND, rod.x) for rod in camera.table.rods])
    cutter = StripCutter(camera, shrink, nominal)
    usual = median_picture([cutter.cut(*view) for view in views])[..., :3].astype(np.float32)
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
    bare = median_down_columns(median_picture(list(strips[:, ::_BARE_STEP])), _BARE_ROWS)
    return np.asarray(cv2.resize(bare, (strips.shape[2], strips.shape[1])), np.uint8)
