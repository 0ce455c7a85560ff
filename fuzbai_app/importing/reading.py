"""The columns of a file that have a role, as numbers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fuzbai_app.errors import FuzbaiError
from fuzbai_app.importing.columns import SKIP, checked_roles, is_header, named
from fuzbai_app.importing.numbers import decimal_mark, read_numbers
from fuzbai_app.importing.options import Options
from fuzbai_app.importing.sheet import Sheet
from fuzbai_app.importing.stamps import Stamps, are_stamps
from fuzbai_app.recording.layout import MAX_FRAMES
from fuzbai_app.recording.log import Column


@dataclass(frozen=True)
class Columns:
    values: dict[str, Column]  # by role, and `line`
    units: dict[str, str]  # that the titles gave
    stamps: Stamps | None  # if the times were dates or times of day
    is_lab: bool
    layout: str
    cut_short: bool  # whether only the beginning was asked for, and there is more


def header_of(sheet: Sheet) -> list[str]:
    return sheet.above[-1] if sheet.above and is_header(sheet.above[-1]) else []


def read_columns(sheet: Sheet, options: Options, progress: Callable[[float], None], most: int | None) -> Columns:
    header = header_of(sheet)
    titles = list(options.columns or header)
    roles = checked_roles(titles, given=options.columns is not None)
    used = {role: n for n, role in enumerate(roles) if role != SKIP}
    if sheet.width > max(len(titles), len(header)) or max(used["x"], used["y"]) >= sheet.width:
        hint = " With commas between cells, a decimal comma splits a number." * (
            sheet.separator_name == "commas" and sheet.width > len(titles)
        )
        raise FuzbaiError(f"The rows have {sheet.width} cells, but {len(titles)} columns are named.{hint}")
    sample = {role: [row[n] for row in sheet.sample if n < len(row)] for role, n in used.items()}
    stamps = Stamps(options.dates) if are_stamps(sample.get("time", ())) else None
    mark = decimal_mark(cell for role, cells in sample.items() if role != "date" for cell in cells)
    parts: dict[str, list[Column]] = {role: [] for role in (*used, "line") if role != "date"}
    count, cut_short = 0, False
    for lines, columns, share in sheet.blocks():
        if cut_short := most is not None and count >= most:
            break
        cells = {role: columns[n] if n < len(columns) else ("",) * len(lines) for role, n in used.items()}
        if (dates := cells.pop("date", None)) and stamps:
            cells["time"] = tuple(map(" ".join, zip(dates, cells["time"], strict=True)))
        for role, column in cells.items():
            parts[role].append(stamps.read(column) if stamps and role == "time" else read_numbers(column, mark))
        parts["line"].append(np.array(lines))
        if (count := count + len(lines)) > MAX_FRAMES:
            raise FuzbaiError(f"It has over {MAX_FRAMES:,} rows, which is the most that a log holds. Split it.")
        progress(share)
    units = {role: named(titles[n])[1] or (named(header[n])[1] if n < len(header) else "") for role, n in used.items()}
    is_lab = {"ballx", "ballsize"} <= {"".join(filter(str.isalpha, title.lower())) for title in header}
    layout = f"Cells are separated by {sheet.separator_name}" + ", with decimal commas" * (mark == ",") + "."
    return Columns(
        {role: np.concatenate(blocks) for role, blocks in parts.items()}, units, stamps, is_lab, layout, cut_short
    )
