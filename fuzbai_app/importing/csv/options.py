"""What a user can say about a file. None leaves it to be worked out."""

import math
import re
from dataclasses import dataclass

from fuzbai_app.core.table.checks import LIMITS
from fuzbai_app.core.table.table import FUZBAI, Table
from fuzbai_app.importing.csv.columns import DURATIONS, LENGTHS
from fuzbai_app.runtime.errors import FuzbaiError

ANGLES = {"rad": 1.0, "deg": math.pi / 180, "turns": math.tau, "64": math.tau / 64}
DATES = ("dmy", "mdy")
MIN_CONFIDENCE = 0.5
Size = tuple[float, float]


@dataclass(frozen=True)
class CsvOptions:
    columns: tuple[str, ...] | None = None
    fps: float | None = None
    extent: Size | None = None  # the field, in the file's units
    field: Size | None = None  # in mm, of a table whose rods are unknown
    units: str | None = None
    time_unit: str | None = None
    angles: str | None = None
    dates: str | None = None
    swap_xy: bool = False
    flip_x: bool = False
    flip_y: bool = False
    origin: Size | None = None  # the field's corner with the least x and y, in the file's units
    min_confidence: float = MIN_CONFIDENCE
    table: Table | None = None

    def __post_init__(self) -> None:
        if self.fps is not None and not 1 <= self.fps <= 10_000:
            raise FuzbaiError(f"The frame rate must be from 1 to 10,000, not {self.fps:g}.")
        if self.field and self.table:
            raise FuzbaiError("Give --table or --field, not both: a table has its own size.")
        if self.field:
            _check_field(*self.field)
        if not 0 <= self.min_confidence <= 1:
            raise FuzbaiError(f"The least confidence must be from 0 to 1, not {self.min_confidence:g}.")
        for name, known in (("units", LENGTHS), ("time_unit", DURATIONS), ("angles", ANGLES), ("dates", DATES)):
            if (value := getattr(self, name)) not in (None, *known):
                raise FuzbaiError(f"--{name.replace('_', '-')} must be {' or '.join(known)}, not {value!r}.")

    @property
    def chosen_table(self) -> Table:
        """This is the field that the track is put on. One of FuzbAI's size is FuzbAI's, and another has no ramps."""
        if self.table:
            return self.table
        if self.field is None or FUZBAI.has_size(self.field[0] / 1000, self.field[1] / 1000):
            return FUZBAI
        return Table.bare(self.field[0] / 1000, self.field[1] / 1000)


def _check_field(length: float, width: float) -> None:
    (shortest, longest), (narrowest, widest) = ([1000 * end for end in LIMITS[key]] for key in ("length", "width"))
    if not (shortest <= length <= longest and narrowest <= width <= widest):
        raise FuzbaiError(
            f"A field is {shortest:g} to {longest:g} mm long and {narrowest:g} to {widest:g} mm wide, "
            "as in --field 1170x631."
        )
    if length < width:
        raise FuzbaiError("Give the field's length first, from goal to goal, as in --field 1170x631.")


def read_origin(text: str | None) -> Size | None:
    if not text or not text.strip():
        return None
    number = r"\s*([-+]?\d{1,9}(?:[.,]\d+)?)\s*"
    if not (found := re.fullmatch(rf"{number}[,;xX× ]{number}", text)):
        raise FuzbaiError(f"The field's corner must be two numbers, like 35,20, not {text!r}.")
    x, y = (float(part.replace(",", ".")) for part in found.groups())
    return x, y


def read_size(text: str | None, what: str) -> Size | None:
    if not text or not text.strip():
        return None
    found = re.fullmatch(r"\s*(\d{1,9}(?:[.,]\d+)?)\s*[xX×*]\s*(\d{1,9}(?:[.,]\d+)?)\s*", text)
    length, width = (float(part.replace(",", ".")) for part in found.groups()) if found else (0, 0)
    if not min(length, width) > 1e-6:
        raise FuzbaiError(f"The {what} must be two numbers above 0, like 742x395, not {text!r}.")
    return length, width
