"""When each row was."""

from datetime import UTC, datetime, timedelta, timezone

import numpy as np

from fuzbai_app.errors import FuzbaiError
from fuzbai_app.importing.columns import DURATIONS
from fuzbai_app.importing.options import Options
from fuzbai_app.importing.reading import Columns
from fuzbai_app.importing.stamps import DAY
from fuzbai_app.table.frames import Floats

_STEPS = 0.0015, 0.25  # s between the frames of any likely camera
_SPREADSHEET_1970 = 25_569  # days


def row_times(columns: Columns, options: Options, assumed: list[str]) -> tuple[Floats, str]:
    """Seconds from any origin, NaN where a row has none; and the first one's date, if the file gives it."""
    values = columns.values
    if options.fps:
        assumed.append(
            f"Rows are {options.fps:g} frames a second, "
            + ("by their frame numbers." if "frame" in values else "with none missing.")
        )
        return values.get("frame", np.arange(len(values["x"]))) / options.fps, ""
    if "time" not in values:
        raise FuzbaiError("It has no time column. Give its frame rate (--fps).")
    time = np.where(np.abs(values["time"]) < 1e19, values["time"], np.nan)
    known = np.unique(time[np.isfinite(time)])
    if not len(known):
        raise FuzbaiError(
            f"Its times can't be read, from line {values['line'][0]} on. Give its frame rate (--fps) instead."
        )
    if stamps := columns.stamps:
        if stamps.dated:
            return time, _date(known[0], stamps.zone)
        past_midnight = (time < DAY / 4) & (known[-1] > DAY * 3 / 4)
        return time + DAY * past_midnight, ""
    step = float(np.median(np.diff(known))) if len(known) > 1 else 0.0
    unit = options.time_unit or columns.units["time"]
    if unit not in DURATIONS:
        if _STEPS[0] < step * DAY < _STEPS[1] and _SPREADSHEET_1970 < known[0] < 3 * _SPREADSHEET_1970:
            assumed.append("Times are a spreadsheet's days.")
            return (time := ((time - _SPREADSHEET_1970) * DAY).round(3)), _date(np.nanmin(time), None)
        unit = next((name for name, size in DURATIONS.items() if _STEPS[0] < step * size <= _STEPS[1]), "")
        if not unit:
            raise FuzbaiError(
                f"Its times are {step:g} apart. Give their unit (--time-unit), or the frame rate (--fps)."
            )
        assumed.append(f"Times are in {unit}, which makes {1 / (step * DURATIONS[unit]):.3g} frames a second.")
    return (time - known[0]) * DURATIONS[unit], ""


def _date(seconds: float, zone: float | None) -> str:
    try:
        moment = datetime(1970, 1, 1) + timedelta(seconds=round(seconds, 3))
        if zone is not None:
            moment = moment.replace(tzinfo=UTC).astimezone(timezone(timedelta(seconds=zone)))
    except OverflowError:
        return ""
    return moment.isoformat(timespec="milliseconds")
