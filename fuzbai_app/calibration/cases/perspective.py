"""Where a camera reports the twin's ball. One in the air seems further out."""

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table


def seen_from(table: Table, camera_x: Floats, paths: Floats) -> tuple[Floats, Floats]:
    """Returns the places and velocities. `camera_x` has a value for each time of the paths."""
    depth = table.camera_height - paths[..., 2:3]
    scale = (table.camera_height - table.ball_radius) / depth
    out = paths[..., :2] - np.column_stack([camera_x, np.full(len(camera_x), table.middle)])
    return paths[..., :2] + out * (scale - 1), (paths[..., 3:5] + out * paths[..., 5:] / depth) * scale
