"""A track as a log, with an account of what was assumed and left out."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fuzbai_app.errors import FuzbaiError
from fuzbai_app.importing.columns import LENGTHS
from fuzbai_app.importing.options import ANGLES, Options
from fuzbai_app.importing.placing import place_ball
from fuzbai_app.importing.reading import Columns, read_columns
from fuzbai_app.importing.sheet import Sheet
from fuzbai_app.importing.timing import row_times
from fuzbai_app.recording.log import Column, Frames, Header, MatchLog, now
from fuzbai_app.recording.writer import save_log
from fuzbai_app.table.field import Field
from fuzbai_app.table.frames import Floats
from fuzbai_app.table.geometry import BALL_RADIUS

_LONGEST_STEP = 0.1  # s across which a velocity is worked out
_LONGEST = 7 * 86_400.0


@dataclass(frozen=True)
class Imported:
    log: MatchLog
    account: list[str]


def import_trace(
    path: Path, options: Options, progress: Callable[[float], None] = lambda _: None, most: int | None = None
) -> Imported:
    """`most` reads about that many rows, for a preview."""
    sheet = Sheet(path)
    try:
        with np.errstate(all="ignore"):
            return _build(path, read_columns(sheet, options, progress, most), options)
    except FuzbaiError as error:
        raise FuzbaiError(str(error) if str(path) in str(error) else f"{path}: {error}") from None


def import_to(path: Path, options: Options, output: Path, progress: Callable[[float], None]) -> list[str]:
    imported = import_trace(path, options, lambda done: progress(0.8 * done))
    save_log(imported.log, output)
    return imported.account


def _build(path: Path, columns: Columns, options: Options) -> Imported:
    assumed, left_out = [columns.layout], list[str]()
    field = Field(options.field[0] / 1000, options.field[1] / 1000, False) if options.field else Field()
    time, started = row_times(columns, options, assumed)
    place, scale = place_ball(columns, options, field, assumed)
    rows = _rows_to_keep(columns, time, place, left_out)
    time, place = (time[rows] - time[rows[0]]).round(6), place[rows]
    if time[-1] > _LONGEST:
        raise FuzbaiError(
            f"Line {columns.values['line'][rows[-1]]} is over a week after line {columns.values['line'][rows[0]]}."
        )
    velocity = _velocity(columns, options, rows, time, place, scale, assumed)
    position, angle = (
        np.column_stack([_column(columns, f"rod{n}_{part}", rows) for n in range(8)]) for part in ("p", "fi")
    )
    if np.isfinite(angle).any():
        angle *= ANGLES[options.angles or "rad"]
        assumed += ["Rod angles are in radians; if not, give their unit (--angles)."] * (options.angles is None)
    if options.flip_x:
        place[:, 0], velocity[:, 0] = field.length - place[:, 0], -velocity[:, 0]
        position, angle = position[:, ::-1], -angle[:, ::-1]
    if options.flip_y:
        place[:, 1], velocity[:, 1], position = field.width - place[:, 1], -velocity[:, 1], 1 - position
    if not options.field:
        assumed.append("The field is FuzbAI's own, with ramps.")
    flat = place[:, :1] * 0
    frames = Frames(time, np.hstack([place, flat + BALL_RADIUS]), np.hstack([velocity, flat]), position, angle)
    table = f"[table]\nlength = {field.length}\nwidth = {field.width}\nramps = {str(field.ramps).lower()}\n"
    header = Header("import", started_at=started or now(), params=table, origin=path.name)
    first = "The first " * columns.cut_short
    summary = (
        f"{first}{len(time):,} frames over {time[-1]:.1f} s, {int(np.isnan(flat).sum()):,} of them without the ball."
    )
    account = [summary, *(f"Assumed: {line}" for line in assumed), *(left_out or ["No rows were left out."])]
    return Imported(MatchLog(header, frames, field), account)


def _column(columns: Columns, role: str, rows: Column) -> Floats:
    values = columns.values[role][rows] if role in columns.values else np.full(len(rows), np.nan)
    return np.where(np.abs(values) < 1e6, values, np.nan)


def _rows_to_keep(columns: Columns, time: Floats, place: Floats, account: list[str]) -> Column:
    """In the order of time."""
    values, lines = columns.values, columns.values["line"]

    def leave_out(rows: Column, reason: str) -> None:
        if len(rows):
            account.append(
                f"Left out: {len(rows):,} row{'s' * (len(rows) > 1)} {reason}, first on line {lines[rows].min()}."
            )

    untimed, unread = ~np.isfinite(time), np.isinf(values["x"]) | np.isinf(values["y"])
    leave_out(np.flatnonzero(untimed), "with no readable time")
    leave_out(np.flatnonzero(unread & ~untimed), "whose x or y is no number")
    rows = np.flatnonzero(~untimed & ~unread)
    if len(rows) < max(2, len(time) / 2):
        raise FuzbaiError(f"Only {len(rows)} of its {len(time)} rows can be read. {' '.join(account)}".strip())
    if backward := int((np.diff(time[rows]) < 0).sum()):
        account.append(f"Sorted by time: {backward:,} out of order.")
    rows = rows[np.argsort(time[rows], kind="stable")]
    repeated = np.r_[False, np.diff(time[rows]) < 1e-6]
    if (
        repeated.all(where=np.arange(len(rows)) > 0)
        or (repeated[1:] & (np.abs(np.diff(place[rows], axis=0)) > 0).any(axis=1)).mean() > 0.45
    ):
        raise FuzbaiError(
            "Most rows share a timestamp with others, as when a spreadsheet drops the milliseconds. Save it with them, "
            "or give the frame rate (--fps)."
        )
    leave_out(rows[repeated], "with a repeated time")
    return np.asarray(rows[~repeated])


def _velocity(
    columns: Columns, options: Options, rows: Column, time: Floats, place: Floats, scale: Floats, assumed: list[str]
) -> Floats:
    derived = np.gradient(place, time, axis=0)
    derived[np.maximum(np.diff(time, prepend=0), np.diff(time, append=time[-1])) > _LONGEST_STEP] = np.nan
    if not {"vx", "vy"} <= columns.values.keys():
        assumed.append("Velocities are worked out from the positions.")
        return np.asarray(derived + place * 0)
    given = np.column_stack([_column(columns, role, rows) for role in ("vx", "vy")])[:, :: -1 if options.swap_xy else 1]
    unit = columns.units["vx"].rstrip("s/_") or "m" * columns.is_lab
    if unit not in LENGTHS:
        speeds = [
            float(np.nansum(np.hypot(*v.T) * np.isfinite(derived + given).all(axis=1)))
            for v in (derived, given, given * scale)
        ]
        in_metres = abs(np.log(speeds[1] / (speeds[0] + 1e-9))) <= abs(np.log(speeds[2] / (speeds[0] + 1e-9)))
        unit = "m" * bool(in_metres)
        assumed.append(f"Velocities are in {'m/s' if unit else 'the units of the positions, a second'}.")
    return np.asarray(given * LENGTHS.get(unit, scale) + place * 0)
