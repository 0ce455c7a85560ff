"""What a file may hold besides the ball's position: its velocity, and the rods' positions and angles."""

import math

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.csv.columns import LENGTHS
from fuzbai_app.importing.csv.options import ANGLES, CsvOptions
from fuzbai_app.importing.csv.reading import Columns
from fuzbai_app.importing.plausibility import TOP_SPEED
from fuzbai_app.recording.log import Column
from fuzbai_app.runtime.errors import FuzbaiError

_MOST_RADIANS = 1.15 * math.tau  # a drive is sent at most a turn either way, and may overshoot


def read_velocity(
    columns: Columns, options: CsvOptions, rows: Column, shown: Floats, scale: Floats, account: Account
) -> Floats | None:
    """Returns m/s. Without a stated unit, it takes the one that best suits the positions, whose scale is `scale`."""
    if not {"vx", "vy"} <= columns.values.keys():
        return None
    given = columns.measured(["vy", "vx"] if options.swap_xy else ["vx", "vy"], rows)
    unit = columns.units["vx"].rstrip("ps/_") or ("m" if columns.is_lab else "")
    if unit in LENGTHS:
        return given * LENGTHS[unit]
    both = np.isfinite(given).all(axis=1) & (np.hypot(*shown.T) < TOP_SPEED)
    readings = {"m/s": given, "the units of the positions, a second": given * scale}
    unit = min(readings, key=lambda name: np.abs(readings[name] - shown)[both].sum())
    account.assumed.append(f"Velocities are in {unit}.")
    return readings[unit]


def read_rods(columns: Columns, options: CsvOptions, rows: Column, account: Account) -> tuple[Floats, Floats]:
    """Returns the positions in shares of the travel, and the angles in radians."""
    position, angle = (columns.measured([f"rod{n}_{part}" for n in range(ROD_COUNT)], rows) for part in ("p", "fi"))
    beyond = np.abs(position - 0.5) > 0.75
    account.leave_out(
        columns.values["line"][rows[beyond.any(axis=1)]], "where it is far outside 0 to 1", "a rod's slide"
    )
    position[beyond] = np.nan
    if options.angles is None and np.isfinite(angle).any():
        if (reach := np.nanmax(np.abs(angle))) > _MOST_RADIANS:
            raise FuzbaiError(
                f"Which unit are the rod angles in? They reach {reach:g}, which is over a turn in radians. The lab's "
                "code counts 64 to a turn. Give their unit (--angles 64, deg or rad)."
            )
        account.assumed.append("Rod angles are in radians; if not, give their unit (--angles).")
    return position, angle * ANGLES[options.angles or "rad"]
