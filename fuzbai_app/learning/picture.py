"""The table from above as an array of pixels, for `render()`. It needs neither Qt nor a screen."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table

Pixels = NDArray[np.uint8]
_Colour = tuple[int, int, int]

SCALE = 400  # pixels a metre
MARGIN = 0.05  # m of cabinet around the field
_CABINET, _FIELD, _LINE, _GOAL = (110, 76, 44), (47, 138, 76), (190, 220, 198), (20, 24, 29)
_STEEL, _BALL, _TEAMS = (170, 178, 186), (255, 197, 61), ((229, 72, 77), (62, 142, 247))
_BODY = 0.009  # m to either side of the rod


class TableImage:
    """Red's goal is on the left, and y runs down."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def of(self, frame: Frame) -> Pixels:
        table, pixels = self._table, self._empty_table.copy()
        figure = table.figure
        for rod, position, angle in zip(table.rods, frame.rod_position, frame.rod_angle, strict=True):
            foot, colour = rod.x - figure.foot_bottom * math.sin(angle), _TEAMS[rod.team]
            for number in range(rod.figures):
                y = rod.figure_y(position, number)
                _fill(pixels, (min(rod.x, foot), max(rod.x, foot)), _around(y, figure.foot_width / 2), colour)
                _fill(pixels, _around(rod.x, _BODY), _around(y, figure.shoulder_width / 2), colour)
        x, y, _ = frame.ball_position.tolist()
        if math.isfinite(x + y):
            _fill(pixels, _around(x, table.ball_radius), _around(y, table.ball_radius), _BALL, round_off=True)
        return pixels

    @cached_property
    def _empty_table(self) -> Pixels:
        table = self._table
        # Video encoders want even sizes.
        height, width = (2 * round((size / 2 + MARGIN) * SCALE) for size in (table.width, table.length))
        pixels = np.full((height, width, 3), _CABINET, np.uint8)
        _fill(pixels, (-MARGIN, table.length + MARGIN), _around(table.middle, table.goal_width / 2), _GOAL)
        _fill(pixels, (0, table.length), (0, table.width), _FIELD)
        for radius, colour in ((0.1, _LINE), (0.095, _FIELD)):
            _fill(pixels, _around(table.length / 2, radius), _around(table.middle, radius), colour, round_off=True)
        _fill(pixels, _around(table.length / 2, 0.0025), (0, table.width), _LINE)
        for rod in table.rods:
            _fill(pixels, _around(rod.x, table.rod_radius / 2), (-MARGIN, table.width + MARGIN), _STEEL)
        return pixels


def _around(middle: float, half: float) -> tuple[float, float]:
    return middle - half, middle + half


def _fill(
    pixels: Pixels, xs: tuple[float, float], ys: tuple[float, float], colour: _Colour, round_off: bool = False
) -> None:
    left, right, top, bottom = (max(0, round((metres + MARGIN) * SCALE)) for metres in (*xs, *ys))
    box = pixels[top:bottom, left:right]
    if round_off:
        down, across = ((np.arange(size) + 0.5) / max(1, size) - 0.5 for size in box.shape[:2])
        box[np.hypot(down[:, None], across) <= 0.5] = colour
    else:
        box[:] = colour
