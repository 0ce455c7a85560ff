"""The columns of a file that have a role, as numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.csv.columns import SKIP, checked_roles, given_roles, header_roles, named
from fuzbai_app.importing.csv.numbers import decimal_mark, read_flags, read_numbers
from fuzbai_app.importing.csv.options import CsvOptions
from fuzbai_app.importing.csv.sheet import Sheet
from fuzbai_app.importing.csv.stamps import Stamps, are_stamps
from fuzbai_app.recording.layout import MAX_FRAMES
from fuzbai_app.recording.log import Column
from fuzbai_app.runtime.errors import FuzbaiError

_FEWEST_RISING = 10  # values that keep rising, which steps between frames never do
_TOTALS = {"total", "totals", "sum", "mean", "average", "median", "min", "max"}


@dataclass(frozen=True)
class Columns:
    LARGEST: ClassVar = 1e6  # of any measurement

    # By role; `line`; `total`, for a spreadsheet's rows of totals; and `counter`, for a spare column that counts up.
    values: dict[str, Column]
    units: dict[str, str]  # that the titles gave
    stamps: Stamps | None  # if the times were dates or times of day
    is_lab: bool
    layout: list[str]  # how the file was read, in words
    cut_short: bool  # whether only the beginning was asked for, and there is more

    def measured(self, roles: Sequence[str], rows: Column) -> Floats:
        """Returns these columns side by side, with NaN where one is absent or a cell is no number."""
        absent = np.full(len(rows), np.nan)
        values = np.column_stack([self.values[role][rows] if role in self.values else absent for role in roles])
        return np.where(np.abs(values) < self.LARGEST, values, np.nan)


def suggested_roles(sheet: Sheet) -> list[str]:
    """Follows the header unless the cells contradict it. A score may be the game's, and a frame a picture's name."""
    roles = header_roles(sheet.header)
    for n, role in enumerate(roles):
        if role in ("frame", "confidence"):
            cells = _sample(sheet, n)
            is_goals = "score" in sheet.header[n].lower() and all(cell.strip().isdecimal() for cell in cells)
            if is_goals or not np.isfinite(read_flags(cells, ".")).any():
                roles[n] = SKIP
        elif role == "dt":
            roles[n] = SKIP if "time" in roles else _role_of_dt(_sample(sheet, n))
    return roles


def _role_of_dt(cells: Sequence[str]) -> str:
    """A column with such a name may also hold dates and times, or count the steps."""
    if are_stamps(cells):
        return "time"
    values = read_numbers(cells, ".")
    values = values[np.isfinite(values)]
    if len(values) > _FEWEST_RISING and (np.diff(values) > 0).all():
        return SKIP if _counts_up(values) else "time"
    return "dt"


def _sample(sheet: Sheet, column: int) -> list[str]:
    return [row[column] for row in sheet.sample if column < len(row)]


def _counts_up(values: Floats) -> bool:
    """Returns whether these are whole numbers that mostly rise by one."""
    steps = np.diff(values[np.isfinite(values)])
    return len(steps) > 3 and bool((steps % 1 == 0).all() and np.mean(steps == 1) > 0.5)


def _layout(sheet: Sheet, used: dict[str, int], mark: str) -> list[str]:
    decimals = ", with decimal commas" if mark == "," else ""
    layout = [f"Cells are separated by {sheet.separator_name}{decimals}."]
    titles = {role: sheet.header[n] for role, n in used.items() if n < len(sheet.header) and role != "counter"}
    if unusual := [f"{role} is {title!r}" for role, title in titles.items() if named(title).rank]:
        layout.append(f"Of the columns, {', '.join(unusual)}.")
    return layout


def read_columns(sheet: Sheet, options: CsvOptions, progress: Callable[[float], None], most: int | None) -> Columns:
    header = sheet.header
    titles = list(options.columns or header)
    if not titles:
        sheet.check_no_boxes()
    roles = checked_roles(given_roles(options.columns) if options.columns else suggested_roles(sheet))
    used = {role: n for n, role in enumerate(roles) if role != SKIP}
    if header or max(map(len, sheet.sample)) >= len(titles):
        sheet.check_filled({role: used[role] for role in ("x", "y")})
    if sheet.width > max(len(titles), len(header)) or max(used["x"], used["y"]) >= sheet.width:
        split = sheet.separator_name == "commas" and sheet.width > len(titles)
        hint = " With commas between cells, a decimal comma splits a number." if split else ""
        raise FuzbaiError(f"The rows have {sheet.width} cells, but {len(titles)} columns are named.{hint}")
    sample = {role: _sample(sheet, n) for role, n in used.items()}
    stamps = Stamps(options.dates, sample["time"]) if are_stamps(sample.get("time", ())) else None
    mark = decimal_mark(cell for role, cells in sample.items() if role != "date" for cell in cells)
    if options.fps and "frame" not in used:
        spare = (n for n in range(sheet.width) if n not in used.values())
        if counters := [n for n in spare if _counts_up(read_numbers(_sample(sheet, n), mark))]:
            used["counter"] = counters[0]
    parts: dict[str, list[Column]] = {role: [] for role in (*used, "line", "total") if role != "date"}
    count, cut_short = 0, False
    for lines, columns, share in sheet.blocks():
        if cut_short := most is not None and count >= most:
            break
        cells = {role: columns[n] if n < len(columns) else ("",) * len(lines) for role, n in used.items()}
        if (dates := cells.pop("date", None)) and stamps:
            cells["time"] = tuple(map(" ".join, zip(dates, cells["time"], strict=True)))
        for role, column in cells.items():
            read = read_flags if role == "confidence" else read_numbers
            parts[role].append(stamps.read(column) if stamps and role == "time" else read(column, mark))
        parts["line"].append(np.array(lines))
        parts["total"].append(np.array([cell.strip(" :").lower() in _TOTALS for cell in columns[0]]))
        if (count := count + len(lines)) > MAX_FRAMES:
            raise FuzbaiError(f"It has over {MAX_FRAMES:,} rows, which is the most that a log holds. Split it.")
        progress(share)
    units = {role: named(header[n]).unit if n < len(header) else "" for role, n in used.items()}
    units |= {role: unit for role, title in zip(roles, titles, strict=True) if (unit := named(title).unit)}
    is_lab = {"ballx", "ballsize"} <= {"".join(filter(str.isalpha, title.lower())) for title in header}
    values = {role: np.concatenate(blocks) for role, blocks in parts.items()}
    return Columns(values, units, stamps, is_lab, _layout(sheet, used, mark), cut_short)
