"""A CSV file as a log."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from fuzbai_app.core.table.table import FUZBAI
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.csv.columns import ROD_ROLES
from fuzbai_app.importing.csv.measurements import read_rods, read_velocity
from fuzbai_app.importing.csv.options import CsvOptions
from fuzbai_app.importing.csv.ordering import rows_to_keep
from fuzbai_app.importing.csv.placing import place_ball, states_its_unit
from fuzbai_app.importing.csv.reading import Columns, read_columns
from fuzbai_app.importing.csv.sheet import Sheet
from fuzbai_app.importing.csv.timing import row_times
from fuzbai_app.importing.plausibility import Cause
from fuzbai_app.importing.track import Imported, RawTrack, make_log
from fuzbai_app.recording.log import Column
from fuzbai_app.recording.writer import save_log
from fuzbai_app.runtime.errors import FuzbaiError

_REMEDIES = {
    Cause.PLACEMENT: "Check the unit (--units, --extent), the corner (--origin) and the table (--table, --field).",
    Cause.TURNED: "Swap x and y (--swap-xy).",
    Cause.CLOCK: "Check the frame rate (--fps) or the unit of time (--time-unit).",
    Cause.TRACKING: "Frames may be missing, or the tracker may have followed something else.",
}


def import_trace(
    path: Path, options: CsvOptions, progress: Callable[[float], None] = lambda _: None, most: int | None = None
) -> Imported:
    """`most` reads about that many rows, for a preview."""
    sheet = Sheet(path)
    try:
        with np.errstate(all="ignore"):
            columns = read_columns(sheet, options, progress, most)
            account = Account(assumed=list(columns.layout))
            imported = make_log(_raw_track(path, columns, options, account), account, _REMEDIES)
    except FuzbaiError as error:
        raise FuzbaiError(str(error) if str(path) in str(error) else f"{path}: {error}") from None
    if columns.cut_short:
        account.summary = f"The first {account.summary}"
    return imported


def import_to(path: Path, options: CsvOptions, output: Path, progress: Callable[[float], None]) -> Account:
    imported = import_trace(path, options, lambda done: progress(0.8 * done))
    save_log(imported.log, output)
    return imported.account


def _raw_track(path: Path, columns: Columns, options: CsvOptions, account: Account) -> RawTrack:
    time, started = row_times(columns, options, account)
    time = np.where(columns.values["total"], np.nan, time)
    place, scale = place_ball(columns, options, np.isfinite(time), account)
    rows = rows_to_keep(columns, time, place, account)
    time, place = (time[rows] - time[rows[0]]).round(6), place[rows]
    _count_unreadable_cells(columns, rows, account)
    if options.table is None and options.field is None:
        account.assumed.append(
            f"The field is FuzbAI's own, {FUZBAI.length * 1000:g} × {FUZBAI.width * 1000:g} mm with ramps. For "
            "another, choose its table (--table) or give its size (--field)."
        )
    return RawTrack(
        path.name,
        options.chosen_table,
        time,
        place,
        numbers=columns.values["line"][rows],
        velocity=read_velocity(columns, options, rows, np.gradient(place, time, axis=0), scale, account),
        rods=read_rods(columns, options, rows, account),
        started_at=started,
        given_rate=float(options.fps or 0.0),
        scale=(float(scale[0]), float(scale[1])),
        unit_stated=states_its_unit(columns, options),
        flip_x=options.flip_x,
        flip_y=options.flip_y,
    )


def _count_unreadable_cells(columns: Columns, rows: Column, account: Account) -> None:
    parts = {"the velocity": ["vx", "vy"], "a rod": ROD_ROLES, "the size": ["size"], "the confidence": ["confidence"]}
    for part, roles in parts.items():
        unread = np.zeros(len(rows), bool)
        for role in columns.values.keys() & roles:
            unread |= np.abs(columns.values[role][rows]) >= columns.LARGEST
        account.leave_out(columns.values["line"][rows[unread]], "where it is no number", part)
