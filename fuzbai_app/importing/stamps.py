"""Dates and times of day, in the ways that people and spreadsheets spell them."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date

import numpy as np

from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.table.frames import Floats

DAY = 86_400
_STAMP = re.compile(
    r"\s*(.{0,40}?)[\sT,_]*(?<![\d:])(?:(\d\d?):)?(\d\d?):(\d\d)(?:[.,:](\d{1,9}))?\s*([AP]M)?\s*(Z|UTC|[-+]\d\d:?\d\d)?\s*",
    re.IGNORECASE,
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_EPOCH = date(1970, 1, 1).toordinal()


def are_stamps(cells: Iterable[str]) -> bool:
    found = [":" in cell for cell in cells if cell.strip()]
    return sum(found) > len(found) / 2


class Stamps:
    """Reads them as seconds since 1970, or since midnight if they have no date."""

    def __init__(self, order: str | None) -> None:
        self._order = order  # `dmy` or `mdy`
        self._days: dict[str, float] = {"": 0.0}
        self.dated = False
        self.zone: float | None = None  # s ahead of UTC, if the first one says

    def read(self, cells: Sequence[str]) -> Floats:
        seconds, head, whole = [], "", math.nan
        for cell in cells:
            before, _, fraction = cell.rpartition(".")
            if fraction.isdecimal() and len(fraction) < 10 and before[-3:-2] == ":":  # a hundred rows share each second
                if before != head:
                    head, whole = before, self._seconds(f"{before}.0")
                seconds.append(whole + int(fraction) / 10 ** len(fraction))
            else:
                seconds.append(self._seconds(cell))
        return np.array(seconds)

    def _seconds(self, cell: str) -> float:
        if not (found := _STAMP.fullmatch(cell[:90])):
            return math.nan
        day, hour, minute, second, fraction, half, zone = found.groups()
        if hour is None and (day or half):  # a date has hours, so it is the seconds that are missing
            hour, minute, second = minute, second, "0"
        if day not in self._days:
            self._days[day] = self._day(day)
        hours = int(hour or 0) % 12 + 12 * (half.upper() == "PM") if half else int(hour or 0)
        ahead = (int(zone[:3]) * 60 + int(zone[0] + zone[-2:])) * 60 if zone and zone[0] in "+-" else 0
        if zone and self.zone is None:
            self.zone = ahead if abs(ahead) < DAY else 0
        whole = self._days[day] + hours * 3600 + int(minute) * 60 + int(second) - ahead
        return whole + int(fraction) / 10 ** len(fraction) if fraction else whole

    def _day(self, text: str) -> float:
        numbers = [int(part) for part in re.findall(r"\d+", text)]
        names = [word[:3] for word in re.findall(r"[a-z]{3,}", text.lower()) if word[:3] in _MONTHS]
        if names and len(numbers) == 2:
            day, year = sorted(numbers) if max(numbers) > 31 else numbers
            month = _MONTHS.index(names[0]) + 1
        elif len(numbers) != 3:
            return math.nan
        elif numbers[0] > 31:
            year, month, day = numbers
        else:
            day, month, year = numbers
            if month > 12 or (day <= 12 and day != month and self._month_first(text)):
                day, month = month, day
        try:
            days = date(year + 2000 * (year < 100), month, day).toordinal() - _EPOCH
        except (ValueError, OverflowError):
            return math.nan
        self.dated = True
        return days * DAY

    def _month_first(self, text: str) -> bool:
        if self._order is None and "." not in text:
            raise FuzbaiError(f"Does the date {text} begin with the day or the month? Say so with --dates dmy or mdy.")
        return self._order == "mdy"
