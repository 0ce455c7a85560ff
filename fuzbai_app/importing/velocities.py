"""The ball's velocity: the file's if it agrees with the places, and else from the places."""

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.account import Account
from fuzbai_app.recording.log import Column

_LONGEST_STEP = 0.1  # s across which a velocity is worked out, unless frames are always further apart
_AGREES = 0.7, 1.4  # the places' speed over the file's
_MOVED = 0.05  # m, below which the places can't test a velocity


def derived_velocity(time: Floats, place: Floats, jumps: Column) -> Floats:
    """NaN beside a gap or a jump."""
    steps = np.diff(time)
    broken = (steps > max(_LONGEST_STEP, 1.6 * float(np.median(steps)))) | jumps[1:]
    velocity = np.gradient(place, time, axis=0)
    velocity[np.r_[False, broken] | np.r_[broken, False] | np.isnan(place[:, 0])] = np.nan
    return np.asarray(velocity)


def checked_velocity(velocity: Floats, derived: Floats, place: Floats, account: Account) -> Floats:
    """The measured velocity, filled in by the derived one, unless the two disagree."""
    both = np.isfinite(velocity + derived).all(axis=1)
    for axis in range(2):
        if both.any() and np.ptp(place[both, axis]) > _MOVED:
            stated, shown = velocity[both, axis], derived[both, axis]
            if not _AGREES[0] < stated @ shown / (stated @ stated) < _AGREES[1]:
                account.warnings.append(
                    "Its velocities disagree with its positions and times, so they are worked out from those. "
                    "Check the units of all three."
                )
                return derived
    velocity = np.where(np.isnan(velocity), derived, velocity)
    return np.where(np.isnan(place), np.nan, velocity)
