"""What a user can say about a file. None leaves it to be worked out."""

import math
import re
from dataclasses import dataclass

from fuzbai_app.errors import FuzbaiError
from fuzbai_app.importing.columns import DURATIONS, LENGTHS

ANGLES = {"rad": 1.0, "deg": math.pi / 180, "turns": math.tau, "64": math.tau / 64}
DATES = ("dmy", "mdy")
Size = tuple[float, float]


@dataclass(frozen=True)
class Options:
    columns: tuple[str, ...] | None = None
    fps: float | None = None
    extent: Size | None = None  # the field, in the file's units
    field: Size | None = None  # another table's size, in mm
    units: str | None = None
    time_unit: str | None = None
    angles: str | None = None
    dates: str | None = None
    swap_xy: bool = False
    flip_x: bool = False
    flip_y: bool = False

    def __post_init__(self) -> None:
        if self.fps is not None and not 1 <= self.fps <= 10_000:
            raise FuzbaiError(f"The frame rate must be from 1 to 10,000, not {self.fps:g}.")
        if self.field and not (500 <= self.field[0] <= 3000 and 300 <= self.field[1] <= 2000):
            raise FuzbaiError("A field is 500 to 3000 mm long and 300 to 2000 mm wide, as in --field 1170x631.")
        for name, known in (("units", LENGTHS), ("time_unit", DURATIONS), ("angles", ANGLES), ("dates", DATES)):
            if (value := getattr(self, name)) not in (None, *known):
                raise FuzbaiError(f"--{name.replace('_', '-')} must be {' or '.join(known)}, not {value!r}.")


def read_size(text: str | None, what: str) -> Size | None:
    if not text or not text.strip():
        return None
    found = re.fullmatch(r"\s*(\d{1,9}(?:[.,]\d+)?)\s*[xX×*]\s*(\d{1,9}(?:[.,]\d+)?)\s*", text)
    length, width = (float(part.replace(",", ".")) for part in found.groups()) if found else (0, 0)
    if not min(length, width) > 1e-6:
        raise FuzbaiError(f"The {what} must be two numbers above 0, like 742x395, not {text!r}.")
    return length, width
