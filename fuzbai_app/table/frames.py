"""What the table is (a frame) and what its cameras report (an observation), and blue's view of both."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.table.geometry import LENGTH, WIDTH

Floats = NDArray[np.float64]

TICK = 0.01  # seconds from one frame to the next
LONGEST_FRAME = 0.25  # s; of a longer gap nothing is known
CLEAR_VIEW = 60.0  # `ball_size` of a ball that nothing hides


@dataclass(slots=True, eq=False)
class Frame:
    """The table at one moment. NaN stands for unknown, or for a ball out of play."""

    time: float
    ball_position: Floats  # x, y, z
    ball_velocity: Floats
    rod_position: Floats  # 8, each 0 to 1
    rod_angle: Floats

    @classmethod
    def empty(cls, time: float = 0.0) -> "Frame":
        """No ball, and every rod upright in the middle."""
        return cls(time, np.full(3, np.nan), np.full(3, np.nan), np.full(8, 0.5), np.zeros(8))

    @classmethod
    def of(cls, time: float, values: Sequence[float]) -> "Frame":
        """From the 22 values of the other fields, in their order."""
        row = np.array(values)
        return cls(time, row[:3], row[3:6], row[6:14], row[14:])

    def __reduce__(self) -> tuple[object, ...]:
        # A window unpickles 100 a second, and one list is far quicker than four arrays.
        parts = self.ball_position, self.ball_velocity, self.rod_position, self.rod_angle
        return Frame.of, (self.time, np.concatenate(parts).tolist())

    def mirrored(self) -> "Frame":
        """The same moment as the other team sees it."""
        return Frame(
            self.time,
            _FAR_CORNER + self.ball_position * _HALF_TURN,
            self.ball_velocity * _HALF_TURN,
            1.0 - self.rod_position[::-1],
            -self.rod_angle[::-1],
        )


_FAR_CORNER = np.array([LENGTH, WIDTH, 0.0])
_HALF_TURN = np.array([-1.0, -1.0, 1.0])


@dataclass(slots=True, eq=False)
class Observation:
    """What both cameras report, one row each, stamped with the time at which it arrives.

    A camera that can't see the ball has size 0 and repeats its last position. A ball out of play is NaN.
    """

    time: float
    rows: Floats  # (2, 21): x, y, vx, vy, size, 8 positions, 8 angles

    @property
    def ball_position(self) -> Floats:
        return self.rows[:, 0:2]

    @property
    def ball_velocity(self) -> Floats:
        return self.rows[:, 2:4]

    @property
    def ball_size(self) -> Floats:
        return self.rows[:, 4]

    @property
    def rod_position(self) -> Floats:
        return self.rows[:, 5:13]

    @property
    def rod_angle(self) -> Floats:
        return self.rows[:, 13:21]

    def mirrored(self) -> "Observation":
        """The same report in the other team's view, where camera 0 is again the one over its own goal."""
        return Observation(self.time, self.rows.take(_MIRROR_ORDER) * _MIRROR_SIGN + _MIRROR_SHIFT)


_COLUMNS = [0, 1, 2, 3, 4, *range(12, 4, -1), *range(20, 12, -1)]
_MIRROR_ORDER = np.array([[21 + column for column in _COLUMNS], _COLUMNS])
_MIRROR_SIGN = np.array([[-1.0] * 4 + [1.0] + [-1.0] * 16] * 2)
_MIRROR_SHIFT = np.array([[LENGTH, WIDTH, 0.0, 0.0, 0.0] + [1.0] * 8 + [0.0] * 8] * 2)
