"""How much each frame counts in a heat map."""

import numpy as np

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.core.table.frames import Floats

_RESTING, _ROLLING = 0.02, 0.15  # m/s


def heat_weights(analysis: Analysis) -> Floats:
    """Playing time, fading to none as the ball slows to rest, so that a dead ball is not the hottest spot."""
    speed = np.hypot(*analysis.log.frames.ball_velocity[:, :2].T)
    share: Floats = np.interp(np.nan_to_num(speed, nan=_ROLLING), (_RESTING, _ROLLING), (0.0, 1.0))
    return analysis.seconds * share
