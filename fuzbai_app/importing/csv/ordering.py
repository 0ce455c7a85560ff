"""Which rows make the track, and in what order."""

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.csv.reading import Columns
from fuzbai_app.recording.log import Column
from fuzbai_app.runtime.errors import FuzbaiError

_SAME = 1e-6  # s
_LONGEST = 7 * 86_400.0  # s, a week


def rows_to_keep(columns: Columns, time: Floats, place: Floats, account: Account) -> Column:
    """Returns the usable rows in the order of time."""
    values, lines = columns.values, columns.values["line"]
    untimed, unread = ~np.isfinite(time), np.isinf(values["x"]) | np.isinf(values["y"])
    account.leave_out(lines[untimed], "with no readable time")
    account.leave_out(lines[unread & ~untimed], "whose x or y is no number")
    written = np.flatnonzero(~untimed & ~unread)
    if len(written) < max(2, len(time) / 2):
        raise FuzbaiError(" ".join([f"Only {len(written)} of its {len(time)} rows can be read.", *account.cautions]))
    rows = written[np.lexsort((np.isnan(place[written, 0]), time[written]))]
    repeated = np.r_[False, np.diff(time[rows]) < _SAME]
    clashes = repeated[1:] & (_steps(place[rows]) > 0)
    if len(backward := written[1:][np.diff(time[written]) < 0]):
        if _interleaves(place, written, rows, clashes):
            raise FuzbaiError(
                f"Time starts again on line {lines[backward[0]]}, so it holds several runs or several objects. "
                "Save each in a file of its own."
            )
        account.warnings.append(f"Sorted by time: {len(backward):,} out of order, first on line {lines[backward[0]]}.")
    if repeated[1:].all() or clashes.mean() > 0.45:
        raise FuzbaiError(_why_times_are_shared(place[rows], repeated, lines[rows]))
    account.leave_out(lines[rows[repeated]], "with a repeated time")
    rows = rows[~repeated]
    if time[rows[-1]] - time[rows[0]] > _LONGEST:
        raise FuzbaiError(f"Line {lines[rows[-1]]} is over a week after line {lines[rows[0]]}.")
    return np.asarray(rows)


def _steps(place: Floats, stride: int = 1) -> Floats:
    return np.asarray(np.nan_to_num(np.hypot(*(place[stride:] - place[:-stride]).T)))


def _interleaves(place: Floats, written: Column, ordered: Column, clashes: Column) -> bool:
    """Sorting mends a shuffled track, but makes a zigzag of two runs."""
    seams = np.abs(np.diff(np.searchsorted(written, ordered))) > 1
    zigzags = _steps(place[ordered]).sum() > 1.05 * _steps(place[written]).sum()
    return bool(seams.sum() > 5 and (zigzags or (clashes & seams).mean() > 0.3))


def _why_times_are_shared(place: Floats, repeated: Column, lines: Column) -> str:
    each = round(len(place) / (~repeated).sum())
    if each < len(place) and np.median(_steps(place)) > 2 * np.median(_steps(place, each)):
        return (
            f"It has several places for each moment, first on line {lines[repeated][0]}, so it holds several objects. "
            "Keep only the ball's rows."
        )
    return (
        "Most rows share a timestamp with others, as when a spreadsheet drops the milliseconds. Save it with them, "
        "or give the frame rate (--fps)."
    )
