"""From where the table is seen, and how screen and table map onto each other."""

import math
from typing import Literal

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.present.camera import CameraPose, Inset, around, extent, fitted

View = Literal["top", "player", "orbit"]
VIEWS: dict[View, str] = {"top": "Top", "player": "Player's", "orbit": "Orbit"}
_ORBIT_BOUNDS = np.array([(-0.43, -0.31), (0.43, 0.23)])  # a steady size, however the table is turned


class Viewpoint:
    def __init__(self) -> None:
        self.view: View = "top"
        self.side = Team.BLUE  # whose side the player's view is from
        self.table: Table = FUZBAI
        self.aspect = 16 / 9
        self.inset = Inset()
        self._yaw, self._pitch, self._zoom = 0.5, 0.85, 1.0
        self._cached: tuple[object, Floats, Floats] | None = None

    def orbit(self, right: float, down: float) -> None:
        if self.view != "orbit":
            self._yaw, self._pitch, *_ = self._pose()
            self.view = "orbit"
        self._yaw -= right
        self._pitch = min(math.pi / 2, max(0.15, self._pitch + down))

    def zoom(self, factor: float) -> None:
        self.orbit(0, 0)
        self._zoom = min(3.0, max(0.5, self._zoom * factor))

    def _pose(self) -> tuple[float, float, float, float]:
        """Yaw, pitch, distance and zoom."""
        if self.view == "top":
            return 0.0, math.pi / 2, 2.6, 1.0
        if self.view == "player":
            return math.pi * self.side, 1.13, 1.75, 1.0
        return self._yaw, self._pitch, 2.3, self._zoom

    def matrices(self) -> tuple[Floats, Floats]:
        """The matrix from table to clip space, and the eye."""
        key = self.view, self._pose(), self.aspect, self.table, self.inset
        if self._cached is None or self._cached[0] != key:
            self._cached = key, *self._aim(*self._pose()).matrices(self.aspect)
        return self._cached[1:]

    def _aim(self, yaw: float, pitch: float, distance: float, zoom: float) -> CameraPose:
        pose = around(self.table, yaw, pitch, distance)
        bounds = _ORBIT_BOUNDS / zoom if self.view == "orbit" else extent(self.table, pose)
        return fitted(pose, bounds, self.aspect, self.inset)

    def to_screen(self, x: float, y: float, z: float = 0.0) -> tuple[float, float]:
        """Shares of the widget's width and height, from its top left."""
        clip = self.matrices()[0] @ (x, y, z, 1.0)
        return float(1 + clip[0] / clip[3]) / 2, float(1 - clip[1] / clip[3]) / 2

    def to_table(self, across: float, down: float) -> tuple[float, float] | None:
        """Where a ball on the floor would lie under a point of the screen; None above the horizon."""
        matrix, eye = self.matrices()
        far = np.linalg.solve(matrix, (2 * across - 1, 1 - 2 * down, 0.5, 1.0))
        ray = far[:3] / far[3] - eye
        if ray[2] > -1e-6:
            return None
        x, y, _ = eye + ray * (self.table.ball_radius - eye[2]) / ray[2]
        return float(x), float(y)

    def push(self, right: float, down: float) -> tuple[float, float]:
        """A direction on the screen as (x, y) on the table, by the nearest quarter turn."""
        quarter = round(self._pose()[0] / (math.pi / 2)) % 4
        return ((right, down), (down, -right), (-right, -down), (-down, right))[quarter]
