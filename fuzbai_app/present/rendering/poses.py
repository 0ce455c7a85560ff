"""Where each moving part is. A vertex names its pose by number, so that one call draws all the rods."""

import math

import numpy as np

from fuzbai_app.core.table.frames import LONGEST_FRAME, Floats, Frame
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.table.table import Table

# The poses' numbers. Pose 0 stands still. Each rod has three: with its angle, upright, and turned toward the eye.
BALL, TURNING = 1, 2
SLIDING, FACING, POSE_COUNT = (TURNING + k * ROD_COUNT for k in (1, 2, 3))
Pose = tuple[float, float, float, float]  # x, y, z, and the turn about y
STILL: Pose = 0.0, 0.0, 0.0, 0.0
OUT_OF_SIGHT: Pose = 100.0, 100.0, -100.0, 0.0
_LONGEST_ROLL = 0.3  # m between two pictures; a ball that went further was put there
_MOST_TURN = 0.5  # rad between two pictures; its spots would seem to turn backward with more


def poses(table: Table, frame: Frame, eye: Floats) -> list[Pose]:
    """A rod whose angle isn't known stands upright. One whose position isn't known is left out."""
    placed = [STILL] + [OUT_OF_SIGHT] * (POSE_COUNT - 1)
    x, y, z = frame.ball_position.tolist()
    if math.isfinite(x + y):
        placed[BALL] = x, y, z if math.isfinite(z) else table.ball_radius, 0.0
    eye_x, _, eye_z = eye.tolist()
    for rod, position, angle in zip(table.rods, frame.rod_position.tolist(), frame.rod_angle.tolist(), strict=False):
        if math.isfinite(position):
            place = rod.x, position * rod.travel, table.rod_height
            placed[TURNING + rod.index] = *place, angle if math.isfinite(angle) else 0.0
            placed[SLIDING + rod.index] = *place, 0.0
            placed[FACING + rod.index] = *place, math.atan2(eye_x - rod.x, eye_z - table.rod_height)
    return placed


class BallMotion:
    """The ball's spin and blur, from one picture to the next. Frames hold no spin, so it is shown rolling."""

    def __init__(self) -> None:
        self.orientation = np.eye(3)  # from the ball's own frame to the table's
        self.blur = 0.0, 0.0, 0.0  # m that it moved while the shutter was open
        self._last = math.nan, math.nan, math.nan  # time, x and y

    def follow(self, frame: Frame, radius: float, shutter: float = 1 / 60) -> None:
        """The shutter is open for the game's time between two pictures, and `shutter` seconds at most."""
        (x, y, _), (vx, vy, _) = frame.ball_position.tolist(), frame.ball_velocity.tolist()
        seconds, dx, dy = frame.time - self._last[0], x - self._last[1], y - self._last[2]
        self._last, way = (frame.time, x, y), math.hypot(dx, dy)
        self.blur = 0.0, 0.0, 0.0
        if not (0 < way < _LONGEST_ROLL and abs(seconds) < LONGEST_FRAME):
            return
        if seconds > 0 and math.isfinite(vx + vy):
            # After a kick or a bounce, the blur must not reach back past it.
            exposure = min(seconds, shutter, way / max(1e-6, math.hypot(vx, vy)))
            self.blur = vx * exposure, vy * exposure, 0.0
        angle = min(_MOST_TURN, way / radius)
        cross = np.array([(0, 0, dx), (0, 0, dy), (-dx, -dy, 0)]) / way  # Rodrigues' formula
        turn = np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross
        self.orientation = turn @ self.orientation
