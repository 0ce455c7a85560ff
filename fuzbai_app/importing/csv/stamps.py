"""Dates and times of day, in the ways that people and spreadsheets spell them."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime

import numpy as np
from dateutil import parser

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.runtime.errors import FuzbaiError

DAY = 86_400
_STAMP = re.compile(
    r"\s*(.{0,40}?)[\sT,_]*(?<![\d:])(?:(\d\d?):)?(\d\d?):(\d\d)(?:[.,:](\d{1,9}))?\s*([AP]M)?\s*(Z|UTC|[-+]\d\d:?\d\d)?\s*",
    re.IGNORECASE,
)
_TIMECODE = re.compile(r"\d\d?:\d\d:\d\d:(\d\d)")
_FASTEST_TIMECODE = 60  # frames a second
_EPOCH = date(1970, 1, 1).toordinal()
_NO_DATE = datetime.min
_MOST_DAYS = 1000


class _MonthNames(parser.parserinfo):
    def month(self, name: str) -> int | None:
        """Knows months by their first three letters, which many languages share."""
        return super().month(name[:3])


_DATES = parser.parser(_MonthNames())


def are_stamps(cells: Iterable[str]) -> bool:
    found = [":" in cell for cell in cells if cell.strip()]
    return sum(found) > len(found) / 2


def _timecode_rate(cells: Sequence[str]) -> int:
    """Returns the frame rate if the last part of 0:00:01:12 counts frames, and 0 if it is a decimal fraction."""
    counts = [int(found[1]) for cell in cells if (found := _TIMECODE.fullmatch(cell.strip()))]
    steps = np.diff(counts)
    counts_frames = (steps < 0).any() and np.median(steps) == 1 and max(counts) < _FASTEST_TIMECODE
    return max(counts) + 1 if counts_frames else 0


class Stamps:
    """Reads them as seconds since 1970, or since midnight if they have no date."""

    def __init__(self, order: str | None, sample: Sequence[str]) -> None:
        self._frame_rate = _timecode_rate(sample)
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
        return whole + int(fraction) / (self._frame_rate or 10 ** len(fraction)) if fraction else whole

    def _day(self, text: str) -> float:
        if len(self._days) > _MOST_DAYS:
            raise FuzbaiError(f"Its times name over {_MOST_DAYS:,} different days, so they are no track's.")
        try:
            month_first = _DATES.parse(text, _NO_DATE, ignoretz=True, fuzzy=True)
            year_first = re.search(r"^\D*\d{4}", text)
            day_first = _DATES.parse(text, _NO_DATE, ignoretz=True, fuzzy=True, dayfirst=not year_first)
        except (ValueError, OverflowError):
            return math.nan
        if day_first.year == _NO_DATE.year:
            return math.nan
        # Nobody who writes dots puts the month first.
        if day_first != month_first and self._order is None and "." not in text:
            raise FuzbaiError(f"Does the date {text} begin with the day or the month? Say so with --dates dmy or mdy.")
        self.dated = True
        return ((month_first if self._order == "mdy" else day_first).toordinal() - _EPOCH) * DAY
