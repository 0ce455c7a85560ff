"""What the table is (a frame) and what its cameras report (an observation)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.core.table import rows as at
from fuzbai_app.runtime.errors import FuzbaiError

Floats = NDArray[np.float64]
Row = Sequence[float] | Floats  # a packed frame or one camera's report: a list in Python, an array when compiled

TICK = 0.01  # seconds from one frame to the next
TIME_TOLERANCE = 1e-6  # s, by which a sum of ticks may miss a round number
LONGEST_FRAME = 0.25  # s; of a longer gap nothing is known
CLEAR_VIEW = 60.0  # `ball_size` of a ball that nothing hides


def whole_ticks(seconds: float) -> int:
    ticks = round(seconds / TICK) if math.isfinite(seconds) else -1
    if ticks < 0 or abs(ticks * TICK - seconds) > 1e-9:
        raise FuzbaiError(f"A step is a whole number of {TICK} s ticks, not {seconds} s.")
    return ticks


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
        return cls(time, np.full(3, np.nan), np.full(3, np.nan), np.full(at.ROD_COUNT, 0.5), np.zeros(at.ROD_COUNT))

    @classmethod
    def unknown(cls, time: float) -> "Frame":
        return cls.of(time, np.full(at.FRAME_SIZE, np.nan))

    @classmethod
    def of(cls, time: float, values: Row) -> "Frame":
        """From a packed row, or a batch of them."""
        row = np.array(values)
        return cls(
            time,
            row[..., at.FRAME_BALL_POSITION],
            row[..., at.FRAME_BALL_VELOCITY],
            row[..., at.FRAME_ROD_POSITION],
            row[..., at.FRAME_ROD_ANGLE],
        )

    def packed(self) -> Floats:
        return np.concatenate((self.ball_position, self.ball_velocity, self.rod_position, self.rod_angle), axis=-1)

    def as_list(self) -> list[float]:
        """Like `packed`, and quicker for one frame."""
        ball: list[float] = self.ball_position.tolist() + self.ball_velocity.tolist()
        rods: list[float] = self.rod_position.tolist() + self.rod_angle.tolist()
        return ball + rods

    def __reduce__(self) -> tuple[object, ...]:
        # A window unpickles 100 a second, and one list is far quicker than four arrays.
        return Frame.of, (self.time, self.packed().tolist())


@dataclass(slots=True, eq=False)
class Observation:
    """What both cameras report, one row each, stamped with the time at which it arrives.

    A camera that can't see the ball has size 0 and repeats its last position. A ball out of play is NaN.
    """

    time: float
    rows: Floats  # (2, 21), packed as rows.py says; a batch puts its own axis first

    @property
    def ball_position(self) -> Floats:
        return self.rows[..., at.SEEN_BALL_POSITION]

    @property
    def ball_velocity(self) -> Floats:
        return self.rows[..., at.SEEN_BALL_VELOCITY]

    @property
    def ball_size(self) -> Floats:
        return self.rows[..., at.SEEN_BALL_SIZE]

    @property
    def rod_position(self) -> Floats:
        return self.rows[..., at.SEEN_ROD_POSITION]

    @property
    def rod_angle(self) -> Floats:
        return self.rows[..., at.SEEN_ROD_ANGLE]
