"""When each row was."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.csv.columns import DURATIONS
from fuzbai_app.importing.csv.options import CsvOptions
from fuzbai_app.importing.csv.reading import Columns
from fuzbai_app.importing.csv.stamps import DAY
from fuzbai_app.runtime.errors import FuzbaiError

_STEPS = 0.0015, 0.25  # s between the frames of any likely camera
_HOUR = 3600
_WRAP_GAP = 60  # s, the longest pause across which a clock is seen to come round
_SPREADSHEET_1970 = 25_569  # days


def row_times(columns: Columns, options: CsvOptions, account: Account) -> tuple[Floats, str]:
    """Returns seconds from any origin, NaN where a row has none, and the first row's date if the file gives it."""
    if "dt" in columns.values and "time" not in columns.values:
        columns = _with_summed_steps(columns, account)
    values, assumed = columns.values, account.assumed
    if options.fps:
        return _frame_numbers(columns, options.fps, account) / options.fps, ""
    if "time" not in values:
        raise FuzbaiError("It has no time column. Give its frame rate (--fps).")
    time = np.where(np.abs(values["time"]) < 1e19, values["time"], np.nan)
    known = np.unique(time[np.isfinite(time)])
    if not len(known):
        raise FuzbaiError(
            f"Its times can't be read, from line {values['line'][0]} on. Give its frame rate (--fps) instead."
        )
    if stamps := columns.stamps:
        if not stamps.dated:
            time = time + DAY * ((time < DAY / 4) & (known[-1] > DAY * 3 / 4))  # past midnight
        time = _unwrapped(time, account)
        return time, _date(np.nanmin(time), stamps.zone) if stamps.dated else ""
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


def _with_summed_steps(columns: Columns, account: Account) -> Columns:
    """A step is the time since the row before. If only the last row has none, it is the time until the next."""
    counted = ~columns.values["total"]
    steps, lines = columns.values["dt"][counted], columns.values["line"][counted]
    known = np.isfinite(steps) & (steps >= 0)
    if not known.any():
        raise FuzbaiError("Its time steps (dt) can't be read. Give its frame rate (--fps) instead.")
    until_next = known[0] and steps[0] > 0 and not steps[-1] > 0
    between = slice(-1) if until_next else slice(1, None)
    if len(unknown := lines[between][~known[between]]):
        account.warnings.append(f"Line {unknown[0]} has no time step (dt), so the usual one is taken for such rows.")
    account.assumed.append(f"dt is the time {'until the next row' if until_next else 'since the row before'}.")
    time = np.full(len(counted), np.nan)
    time[counted] = np.r_[0.0, np.cumsum(np.where(known, steps, np.median(steps[known]))[between])]
    return replace(columns, values=columns.values | {"time": time}, units=columns.units | {"time": columns.units["dt"]})


def _frame_numbers(columns: Columns, fps: float, account: Account) -> Floats:
    values, rate = columns.values, f"Rows are {fps:g} frames a second"
    counter = values.get("counter", np.empty(0))
    if "frame" in values:
        account.assumed.append(f"{rate}, by their frame numbers.")
        frames = values["frame"]
    elif len(counter) and (np.diff(counter[np.isfinite(counter)]) > 0).all():
        account.assumed.append(f"{rate}, numbered by the column that counts up from {np.nanmin(counter):g}.")
        frames = counter
    else:
        account.assumed.append(f"{rate}, with none missing.")
        frames = np.arange(len(values["x"]), dtype=float)
        if (odd := np.flatnonzero(np.abs(np.diff(counter) - 1) > 0)).size:
            line = values["line"][odd[0] + 1]
            account.warnings.append(f"A column counts the rows until line {line}. If it is the frame, name it so.")
    if "time" in values and _contradicts(values["time"], frames / fps):
        account.warnings.append(f"Its time column doesn't agree with {fps:g} frames a second, and was not used.")
    return frames


def _contradicts(stated: Floats, counted: Floats) -> bool:
    """Returns whether the file's own times span another duration in every unit. Times that count frames say nothing."""
    both = np.isfinite(stated + counted)
    if both.sum() < 2 or np.array_equal(np.diff(stated[both]), np.ones(both.sum() - 1)):
        return False
    span, wanted = np.ptp(stated[both]), np.ptp(counted[both])
    slack = 0.03 * wanted + (0 if (stated[both] % 1).any() else 1)  # it may have lost its milliseconds
    return all(abs(span * unit - wanted) > (slack if unit == 1 else 0.03 * wanted) for unit in DURATIONS.values())


def _unwrapped(time: Floats, account: Account) -> Floats:
    """A clock without hours comes round each hour, and one without AM and PM twice a day. Summer time ends, too."""
    timed, time = np.isfinite(time), time.copy()
    for period in (_HOUR, DAY // 2):
        steps = np.diff(time[timed], prepend=time[timed][0])
        turns = (np.abs(steps + period) < _WRAP_GAP).astype(int)
        if turns.any() or np.ptp(time[timed]) < period:  # in rows out of order, it also goes back again
            turns -= np.abs(steps - period) < _WRAP_GAP
        if turns.any():
            time[timed] += period * np.cumsum(turns)
            account.assumed.append(f"The clock comes round after {period // _HOUR} h, and time goes on.")
    return time


def _date(seconds: float, zone: float | None) -> str:
    try:
        moment = datetime(1970, 1, 1) + timedelta(seconds=round(seconds, 3))
        if zone is not None:
            moment = moment.replace(tzinfo=UTC).astimezone(timezone(timedelta(seconds=zone)))
    except OverflowError:
        return ""
    return moment.isoformat(timespec="milliseconds")
