"""A track as a log, with an account of what was assumed and left out."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tomli_w

from fuzbai_app.importing.account import Account
from fuzbai_app.importing.columns import ROD_ROLES
from fuzbai_app.importing.options import Options
from fuzbai_app.importing.ordering import rows_to_keep
from fuzbai_app.importing.placing import place_ball
from fuzbai_app.importing.plausibility import Cause, check_track
from fuzbai_app.importing.reading import Columns, read_columns
from fuzbai_app.importing.rods import read_rods
from fuzbai_app.importing.sheet import Sheet
from fuzbai_app.importing.timing import row_times
from fuzbai_app.importing.velocities import checked_velocity, derived_velocity
from fuzbai_app.recording.log import Column, Frames, Header, MatchLog, now
from fuzbai_app.recording.writer import save_log
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.table.frames import Floats
from fuzbai_app.table.table import Table

_REMEDIES = {
    Cause.PLACEMENT: "Check the unit (--units, --extent), the corner (--origin) and the table's size (--field).",
    Cause.TURNED: "Swap x and y (--swap-xy).",
    Cause.CLOCK: "Check the frame rate (--fps) or the unit of time (--time-unit).",
    Cause.TRACKING: "Frames may be missing, or the tracker may have followed something else.",
}


@dataclass(frozen=True)
class Imported:
    log: MatchLog
    account: Account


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


def import_to(path: Path, options: Options, output: Path, progress: Callable[[float], None]) -> Account:
    imported = import_trace(path, options, lambda done: progress(0.8 * done))
    save_log(imported.log, output)
    return imported.account


def _build(path: Path, columns: Columns, options: Options) -> Imported:
    account, table = Account(assumed=list(columns.layout)), options.table
    time, started = row_times(columns, options, account)
    time = np.where(columns.values["total"], np.nan, time)
    place, scale = place_ball(columns, options, np.isfinite(time), account)
    rows = rows_to_keep(columns, time, place, account)
    time, lines = (time[rows] - time[rows[0]]).round(6), columns.values["line"][rows]
    place, jumps = _plausible(time, place[rows], table, lines, account)
    _count_unreadable_cells(columns, rows, account)
    velocity = derived_velocity(time, place, jumps)
    if {"vx", "vy"} <= columns.values.keys():
        given = columns.measured(["vy", "vx"] if options.swap_xy else ["vx", "vy"], rows)
        unit = columns.units["vx"].rstrip("ps/_") or ("m" if columns.is_lab else "")
        velocity = checked_velocity(given, unit, scale, velocity, place, account)
    else:
        account.assumed.append("Velocities are worked out from the positions.")
    position, angle = read_rods(columns, options, rows, account)
    if options.flip_x:
        place[:, 0], velocity[:, 0] = table.length - place[:, 0], -velocity[:, 0]
        position, angle = position[:, ::-1], -angle[:, ::-1]
    if options.flip_y:
        place[:, 1], velocity[:, 1], position = table.width - place[:, 1], -velocity[:, 1], 1 - position
    if table.has_rods:
        account.assumed.append(
            f"The field is FuzbAI's own, {table.length * 1000:g} × {table.width * 1000:g} mm with ramps. For another "
            "table, give its size (--field)."
        )
    flat = place[:, :1] * 0
    frames = Frames(time, np.hstack([place, flat + table.ball_radius]), np.hstack([velocity, flat]), position, angle)
    size = tomli_w.dumps({"table": {"length": table.length, "width": table.width, "ramps": table.ramps}})
    header = Header("import", started_at=started or now(), params=size, origin=path.name)
    account.summary = _summary(frames, columns.cut_short)
    return Imported(MatchLog(header, frames, table), account)


def _plausible(time: Floats, place: Floats, table: Table, lines: Column, account: Account) -> tuple[Floats, Column]:
    """The places without those that can't be the ball's, and where the track jumps."""
    verdict = check_track(time, place, table)
    for doubt in verdict.doubts:
        text = f"{doubt.text} {_REMEDIES[doubt.cause]}"
        if doubt.fatal:
            raise FuzbaiError(text)
        account.warnings.append(text)
    account.leave_out(lines[verdict.off_field], "where it is off the field", "the ball")
    account.leave_out(lines[verdict.strays], "where it jumps away and back as no ball can", "the ball")
    return np.where((verdict.off_field | verdict.strays)[:, None], np.nan, place), verdict.jumps


def _count_unreadable_cells(columns: Columns, rows: Column, account: Account) -> None:
    parts = {"the velocity": ["vx", "vy"], "a rod": ROD_ROLES, "the size": ["size"], "the confidence": ["confidence"]}
    for part, roles in parts.items():
        unread = np.zeros(len(rows), bool)
        for role in columns.values.keys() & roles:
            unread |= np.abs(columns.values[role][rows]) >= columns.LARGEST
        account.leave_out(columns.values["line"][rows[unread]], "where it is no number", part)


def _summary(frames: Frames, cut_short: bool) -> str:
    beginning = "The first " if cut_short else ""
    lost, speed = int(np.isnan(frames.ball_position[:, 0]).sum()), np.hypot(*frames.ball_velocity[:, :2].T)
    peak = f" Its top speed is {np.nanmax(speed):.2f} m/s." if np.isfinite(speed).any() else ""
    return f"{beginning}{len(frames):,} frames over {frames.time[-1]:.2f} s, {lost:,} of them without the ball.{peak}"
