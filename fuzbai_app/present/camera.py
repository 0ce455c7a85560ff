"""Where a picture of the table is taken from, and how the table is fitted into it."""

import math
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.ramps import Point
from fuzbai_app.core.table.table import FUZBAI, Table

WALL = 0.036  # m, how thick the cabinet's long walls are drawn
END = 0.14  # m of cabinet beyond each goal line
_NEAR, _FAR = 0.02, 14.0  # m
_AIM_HEIGHT = 0.06  # m
_MARGIN = 0.008  # m that a fitted picture shows beyond each end


class Inset(NamedTuple):
    """The shares of a picture's width and height that the table leaves free at each edge."""

    left: float = 0.0
    top: float = 0.035
    right: float = 0.0
    bottom: float = 0.035


class CameraPose(NamedTuple):
    target: Point
    yaw: float  # rad; 0 looks from red's side of the table, with red's goal on the left
    pitch: float  # rad above the floor
    distance: float  # m
    focal: float  # in halves of the picture's shorter side
    shift: tuple[float, float] = (0.0, 0.0)  # of the target from the picture's middle, in halves of its sides

    def view(self) -> tuple[Floats, Floats]:
        """The matrix from the table's frame to the camera's, and the eye."""
        # The table's frame is left-handed; this basis is the one place where y is flipped.
        toward = np.array([math.sin(self.yaw), math.cos(self.yaw), 0.0])
        right = np.array([math.cos(self.yaw), -math.sin(self.yaw), 0.0])
        back = toward * math.cos(self.pitch) + (0, 0, math.sin(self.pitch))
        up = -toward * math.sin(self.pitch) + (0, 0, math.cos(self.pitch))
        eye = back * self.distance + self.target
        view = np.eye(4)
        view[:3, :3] = right, up, back
        view[:3, 3] = -view[:3, :3] @ eye
        return view, eye

    def matrices(self, aspect: float) -> tuple[Floats, Floats]:
        """The matrix from the table's frame to clip space, and the eye."""
        lens = np.zeros((4, 4))
        lens[0, 0], lens[1, 1] = self.focal / max(aspect, 1.0), self.focal * min(aspect, 1.0)
        lens[:2, 2] = np.negative(self.shift)
        lens[2, 2:] = (_FAR + _NEAR) / (_NEAR - _FAR), 2 * _FAR * _NEAR / (_NEAR - _FAR)
        lens[3, 2] = -1.0
        view, eye = self.view()
        return lens @ view, eye


def looking(eye: Point, target: Point, focal: float) -> CameraPose:
    x, y, z = np.subtract(eye, target).tolist()
    return CameraPose(target, math.atan2(x, y), math.atan2(z, math.hypot(x, y)), math.dist(eye, target), focal)


def around(table: Table, yaw: float, pitch: float, distance: float) -> CameraPose:
    """Aimed at the table's middle. `distance` is for FuzbAI's table, and grows with another's length."""
    target = table.length / 2, table.middle, _AIM_HEIGHT
    return CameraPose(target, yaw, pitch, distance * table.length / FUZBAI.length, 1.0)


def extent(table: Table, pose: CameraPose) -> Floats:
    """The cabinet's lowest and highest x and y in the picture, at a focal length of 1."""
    corners = [(x, y) for x in (-END - _MARGIN, table.length + END + _MARGIN) for y in (-WALL, table.width + WALL)]
    seen = np.array([(x, y, z, 1) for x, y in corners for z in (0, table.wall_height)]) @ pose.view()[0].T
    points = seen[:, :2] / -seen[:, 2:3]
    return np.array([points.min(axis=0), points.max(axis=0)])


def fitted(pose: CameraPose, bounds: Floats, aspect: float, inset: Inset) -> CameraPose:
    """Zoomed and shifted so that `bounds`, as `extent` gives them, fill what `inset` leaves."""
    lens = np.array([1 / max(aspect, 1.0), min(aspect, 1.0)])
    room = 2 * np.array([1 - inset.left - inset.right, 1 - inset.top - inset.bottom])
    focal = float((room / (lens * (bounds[1] - bounds[0]))).min())
    x, y = (inset.left - inset.right, inset.bottom - inset.top) - focal * lens * bounds.mean(axis=0)
    return pose._replace(focal=focal, shift=(float(x), float(y)))
