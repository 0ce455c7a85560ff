"""The file's own velocities, in m/s."""

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.csv.columns import LENGTHS
from fuzbai_app.importing.csv.options import CsvOptions
from fuzbai_app.importing.csv.reading import Columns
from fuzbai_app.importing.plausibility import TOP_SPEED
from fuzbai_app.recording.log import Column


def read_velocity(
    columns: Columns, options: CsvOptions, rows: Column, shown: Floats, scale: Floats, account: Account
) -> Floats | None:
    """Without a unit, they are in the one that comes nearest to what the places show. `scale` is that of the places."""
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
