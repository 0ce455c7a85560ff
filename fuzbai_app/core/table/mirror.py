"""Blue's view: the table turned half round, so that each team sees itself as red. Twice is no change."""

from typing import TypeVar

import numpy as np

from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.frames import Floats, Frame, Observation

_Value = TypeVar("_Value", float, Floats)

_HALF_TURN = np.array([-1.0, -1.0, 1.0])
_CELLS = np.arange(2 * at.SEEN_SIZE).reshape(2, at.SEEN_SIZE)[::-1]  # camera 0 is the one over a team's own goal
# A mirrored report is its cells in this order, times these signs, plus a mirror's `seen_shift`.
SEEN_ORDER = np.hstack(
    [_CELLS[:, at.SEEN_BALL], _CELLS[:, at.SEEN_ROD_POSITION][:, ::-1], _CELLS[:, at.SEEN_ROD_ANGLE][:, ::-1]]
)
SEEN_SIGN = np.full((2, at.SEEN_SIZE), -1.0)
SEEN_SIGN[:, at.SEEN_BALL_SIZE] = 1.0


def mirror_rod(position: _Value, angle: _Value) -> tuple[_Value, _Value]:
    """One rod's position and angle, or its targets."""
    return 1.0 - position, -angle


class Mirror:
    def __init__(self, length: float, width: float) -> None:
        self._length, self._width = length, width
        self._far_corner = np.array([length, width, 0.0])
        self.seen_shift = np.zeros((2, at.SEEN_SIZE))
        self.seen_shift[:, at.SEEN_BALL_POSITION] = length, width
        self.seen_shift[:, at.SEEN_ROD_POSITION] = 1.0

    def point(self, x: _Value, y: _Value) -> tuple[_Value, _Value]:
        return self._length - x, self._width - y

    def ball(self, x: float, y: float, vx: float, vy: float) -> tuple[float, float, float, float]:
        return *self.point(x, y), -vx, -vy

    def frame(self, frame: Frame) -> Frame:
        return Frame(
            frame.time,
            self._far_corner + frame.ball_position * _HALF_TURN,
            frame.ball_velocity * _HALF_TURN,
            *mirror_rod(frame.rod_position[..., ::-1], frame.rod_angle[..., ::-1]),
        )

    def observation(self, seen: Observation) -> Observation:
        cells = seen.rows.reshape(*seen.rows.shape[:-2], -1)
        return Observation(seen.time, cells.take(SEEN_ORDER, axis=-1) * SEEN_SIGN + self.seen_shift)
