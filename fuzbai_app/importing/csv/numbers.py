"""Numbers as people write them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.runtime.errors import FuzbaiError

UNREADABLE = math.inf  # as against NaN, for a cell that says there is no value
_MARKERS = {"", "-", "--", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "lost", "missing"}
_FLAGS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{other}\d*)?") for mark, other in (",.", ".,")}
_PADDING = re.compile(r"[\s']")


def _bare(cell: str) -> str:
    return _PADDING.sub("", unicodedata.normalize("NFKC", cell)).replace("−", "-")


def decimal_mark(cells: Iterable[str]) -> str:
    """Tells the decimal mark by the cells that can be read only one way."""
    votes, ambiguous = {".": 0, ",": 0}, ""
    for cell in map(_bare, cells):
        if re.fullmatch(r"[-+]?[\d.,]*[.,]\d+([eE][-+]?\d+)?", cell):
            mark = max(votes, key=cell.rfind)
            if _GROUPED[mark].fullmatch(cell):
                ambiguous = cell if mark == "," else ambiguous
            else:
                votes[mark] += 1
    if ambiguous and not any(votes.values()):
        raise FuzbaiError(f"Is {ambiguous} a decimal or in the thousands? Save the file without thousands separators.")
    return "," if votes[","] > votes["."] else "."


def is_marker(cell: str) -> bool:
    """Returns whether the cell says that there is no value."""
    return _bare(cell).lower() in _MARKERS


def read_flags(cells: Sequence[str], mark: str) -> Floats:
    """Reads numbers, percentages, or words for yes and no."""
    return np.array([_FLAGS.get(cell.strip().lower(), _number(cell.rstrip("% "), mark)) for cell in cells])


def read_numbers(cells: Sequence[str], mark: str) -> Floats:
    try:
        if mark == ".":
            return np.array(cells, float)
        if "." not in (joined := "\n".join(cells)):
            return np.array(joined.replace(",", ".").split("\n"), float)
    except ValueError:
        pass
    return np.array([_number(cell, mark) for cell in cells])


def _number(cell: str, mark: str) -> float:
    cell, other = _bare(cell), ",."[mark == ","]
    if cell.lower() in _MARKERS:
        return math.nan
    try:
        return float((cell.replace(other, "") if _GROUPED[other].fullmatch(cell) else cell).replace(",", "."))
    except ValueError:
        return UNREADABLE
