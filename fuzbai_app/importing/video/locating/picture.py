"""The table in one picture, and whether it is certain."""

import math
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

import cv2
import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.importing.video.geometry.camera import USUAL_FOCAL, Camera
from fuzbai_app.importing.video.locating.figures import FigureRows, find_figures, has_more_keepers
from fuzbai_app.importing.video.locating.rod_lines import RodLines, find_rod_lines
from fuzbai_app.importing.video.locating.walls import Walls, find_walls
from fuzbai_app.importing.video.reading.source import Image, VideoFrame
from fuzbai_app.recording.log import Column

_SIDE = 960  # px along the longer side, at which the table is looked for
_WHITE, _MAX_GAIN = 235, 4.0  # the level to which a dim picture's brightest parts are raised
_LIGHTNESS = 0.6  # its weight against hue, so that a shadow changes little
_FOCALS = np.linspace(-0.75, 0.9, 12)  # logarithms, from a phone's usual one
_FOCAL_COST = 0.06  # score lost by the square of that
_SUPPORT_WEIGHT = 0.2  # of the logarithm of the rods' edges: a row of shadows has the figures too, but fewer edges
_FINALISTS = 2
_CLOSE = 0.1  # of score, within which another focal length is tried on the walls too
_MIN_SHOWN = 0.8  # share of the floor


class TableDoubt(StrEnum):
    NO_TABLE = "No table with eight rods and their figures was found."
    LAYOUT = "The figures are not arranged as on the chosen table."
    CUT_OFF = "Too much of the table is outside the picture."
    WALLS = "The rods were found, but the edges of the floor are not clear."


class Located(NamedTuple):
    corners: Floats | None  # in the order of --corners, from the redder team's end
    doubt: TableDoubt | None = None  # why they are not to be relied on


class _RodFit(NamedTuple):
    score: float
    lines: RodLines
    focal: float
    figures: FigureRows
    is_from_a_side: bool  # so that one long wall hides its foot


class _WalledFit(NamedTuple):
    score: float
    camera: Camera
    figures: FigureRows
    walls: Walls


def locate_table(frame: VideoFrame, table: Table) -> Located:
    """A table whose rods are unknown is looked for as if it had the usual ones."""
    table, layout_is_known = table if table.has_rods else replace(FUZBAI, ramps=table.ramps), table.has_rods
    shrink = max(1.0, max(frame.size) / _SIDE)
    size = max(1, round(frame.size[0] / shrink)), max(1, round(frame.size[1] / shrink))
    picture = _brightened(frame.resized(size))
    colours = lab_colours(picture)
    fits = _likely_fits(picture, colours, table)
    if not (found := [one for fit in fits if (one := _with_walls(colours, fit))]):
        return Located(None, TableDoubt.NO_TABLE)
    _, camera, figures, walls = max(found, key=lambda one: one.score)
    corners = (walls.corners + 0.5) * np.divide(frame.size, size) - 0.5
    corners = np.roll(corners, 2 * figures.ends_are_swapped, axis=0)
    if layout_is_known and (not figures.teams_fit or has_more_keepers(colours, camera, figures)):
        return Located(corners, TableDoubt.LAYOUT)
    if _share_in_picture(camera.moved(walls.corners)) < _MIN_SHOWN:
        return Located(corners, TableDoubt.CUT_OFF)
    return Located(corners, None if walls.is_certain else TableDoubt.WALLS)


def lab_colours(picture: Image) -> Column:
    """Converts to CIELAB, with lightness counting for less."""
    lab = cv2.cvtColor(picture.astype(np.float32) / 255, cv2.COLOR_BGR2Lab)
    return np.asarray(lab * np.array([_LIGHTNESS, 1, 1], np.float32))


def _brightened(picture: Image) -> Image:
    brightest = max(float(np.percentile(picture[::4, ::4], 99)), _WHITE / _MAX_GAIN)
    return np.asarray(cv2.convertScaleAbs(picture, alpha=max(1.0, _WHITE / brightest)))


def _fit(colours: Column, lines: RodLines, focal_step: float) -> _RodFit | None:
    focal = USUAL_FOCAL * max(lines.size) * math.exp(focal_step)
    if (camera := lines.camera(focal)) is None:
        return None
    figures = find_figures(colours, camera)
    score = figures.score + _SUPPORT_WEIGHT * math.log(lines.support) - _FOCAL_COST * focal_step**2
    return _RodFit(score, lines, focal, figures, not 0 < camera.position[1] - figures.shift < lines.table.width)


def _likely_fits(picture: Image, colours: Column, table: Table) -> list[_RodFit]:
    """In a slanted view, the figures' spacing tells the focal length. From a side, the walls must help."""
    rough = [fit for lines in find_rod_lines(picture, table) if (fit := _fit(colours, lines, 0.0))]
    finalists = sorted(rough, key=lambda fit: -fit.score)[:_FINALISTS]
    fits = [fit for finalist in finalists for step in _FOCALS if (fit := _fit(colours, finalist.lines, step))]
    best = max(fits, key=lambda fit: fit.score, default=None)
    if best is None or not best.figures.are_clear:
        return []
    if not best.is_from_a_side:
        return [best]
    alike = (fit for fit in fits if fit.lines is best.lines and fit.is_from_a_side)
    return [fit for fit in alike if fit.figures.are_clear and fit.score > best.score - _CLOSE]


def _with_walls(colours: Column, fit: _RodFit) -> _WalledFit | None:
    figures = fit.figures
    if (camera := fit.lines.camera(fit.focal, figures.shift)) is None:
        return None
    walls = find_walls(colours, camera, [places - figures.shift for places in figures.places])
    return _WalledFit(fit.score + walls.score, camera, figures, walls)


def _share_in_picture(camera: Camera) -> float:
    grid = np.dstack(np.meshgrid(np.linspace(0, camera.table.length, 30), np.linspace(0, camera.table.width, 20)))
    pixels = camera.to_pixel(grid)
    return float(((pixels >= 0) & (pixels < camera.size)).all(axis=2).mean())
