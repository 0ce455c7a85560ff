"""A text file as a header and rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile, zip_longest
from pathlib import Path

from fuzbai_app.importing.csv.columns import is_header, is_unit
from fuzbai_app.importing.csv.numbers import is_marker
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause

MAX_BYTES = 400 * 1024**2
MAX_LINE = 10_000
MAX_COLUMNS = 200
_SAMPLE = 400  # lines from which the layout is told
_BLOCK = 1000  # rows; larger blocks keep the garbage collector busy
_SEPARATORS = {";": "semicolons", "\t": "tabs", "|": "bars", ",": "commas", " ": "spaces"}
_NUMERIC = re.compile(r"\s*[-+−]?[.,]?\d[\d.,'\s]*([eE][-+]?\d+)?\s*")
_SPACED = re.compile(r"\s*[-+]?\d+([.,]\d+)?(\s+[-+]?\d+([.,]\d+)?)+\s*")


def _is_data(cells: list[str]) -> bool:
    return sum(bool(_NUMERIC.fullmatch(cell)) for cell in cells) >= 2


def _is_caption(cells: list[str]) -> bool:
    """A further row of the header, as TrackMate writes them. A row that only says "lost" is data."""
    words = [cell for cell in cells if not is_marker(cell)]
    return len(words) > 1 and not re.search(r"\d", "".join(words))


def _titles(above: list[list[str]], header: list[str], below: list[list[str]]) -> list[str]:
    """DeepLabCut names each point above its x and y. Others put the units below."""
    titles = [title.strip() for title in header]
    for row in above:
        if row and row[0].strip().lower() in ("bodyparts", "individuals"):
            for n, owner in enumerate(row[1 : len(titles)], 1):
                titles[n] = f"{owner.strip()} {titles[n]}"
    for row in below:
        for n, cell in enumerate(row[: len(titles)]):
            if is_unit(cell):
                titles[n] = f"{titles[n]} ({cell.strip(' ()[]')})"
    return titles


class Sheet:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.size = path.stat().st_size
        except OSError as error:
            raise FuzbaiError(f"Cannot read {path}: {cause(error)}.") from None
        if self.size > MAX_BYTES or not path.is_file():
            raise FuzbaiError(f"{path} must be a file of at most {MAX_BYTES // 1024**2} MiB.")
        lines = list(islice(self._lines(), _SAMPLE))
        self._separator = _separator(lines)
        rows = list(self._split(iter(lines)))
        self.header, self._first = self._top(rows)
        self.sample = [row for row in rows[self._first :] if _is_data(row)]
        self.width = max(max(n for n, cell in enumerate(row, 1) if cell.strip()) for row in self.sample)
        if self.width > MAX_COLUMNS:
            raise FuzbaiError(f"{path} has {self.width} columns, and the limit is {MAX_COLUMNS}.")

    @property
    def separator_name(self) -> str:
        return _SEPARATORS[self._separator]

    def _top(self, rows: list[list[str]]) -> tuple[list[str], int]:
        """The columns' titles, if they name x and y, and the first row of data."""
        first = next((n for n, row in enumerate(rows) if _is_data(row)), None)
        if first is None:
            raise FuzbaiError(
                f"{self.path} has no rows of numbers in its first {_SAMPLE} lines. A row needs both x and y, "
                "as plain numbers without a unit."
            )
        # A title may hold numbers too, so a header further down decides. A track may begin with the ball lost.
        header = next((n for n, row in enumerate(rows) if is_header(row)), None)
        if header is not None and header < first + 20 and any(map(_is_data, rows[header + 1 :])):
            below = list(takewhile(_is_caption, rows[header + 1 : header + 5]))
            return _titles(rows[:header], rows[header], below), header + 1 + len(below)
        return [], first

    def _lines(self) -> Iterator[str]:
        self._read = 0
        try:
            with self.path.open(encoding="utf-8-sig", errors="replace") as file:
                while line := file.readline(MAX_LINE):
                    self._read += len(line)
                    if "\0" in line:
                        raise FuzbaiError(f"{self.path} is not UTF-8 text. Save it as CSV in UTF-8.")
                    if len(line) == MAX_LINE:
                        raise FuzbaiError(f"{self.path} has a line of over {MAX_LINE:,} characters, so it is no track.")
                    yield line
        except OSError as error:
            raise FuzbaiError(f"Cannot read {self.path}: {cause(error)}.") from None

    def _split(self, lines: Iterator[str]) -> Iterator[list[str]]:
        separator = self._separator
        for line in lines:  # one at a time, so that a stray quote costs only its own row
            if separator != ";":
                line = line.rstrip(";\n ")  # some programs end each line with one
            if separator == " ":
                yield line.removeprefix("#").split()
            elif '"' in line:
                yield next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            else:
                yield line.rstrip("\n").split(separator)

    def blocks(self) -> Iterator[tuple[list[int], list[tuple[str, ...]], float]]:
        """The rows that aren't empty, some at a time: their line numbers, their columns, and the share read."""
        rows = islice(enumerate(self._split(self._lines()), 1), self._first, None)
        while block := list(islice(rows, _BLOCK)):
            block = [(n, row) for n, row in block if row and (row[0].strip() or "".join(row).strip())]
            if block:
                columns = zip_longest(*(row for _, row in block), fillvalue="")
                yield [n for n, _ in block], list(islice(columns, MAX_COLUMNS)), self._read / self.size


def _separator(lines: list[str]) -> str:
    votes = Counter(
        next(
            (mark for mark in ";\t|" if mark in line),
            " " if _SPACED.fullmatch(line) or "," not in line else ",",
        )
        for line in (line.strip().rstrip(";") for line in lines)
        if re.search(r"\d\D+\d", line) and len(re.findall(r"[^\W\d]", line)) < len(line) / 2
    )
    return votes.most_common(1)[0][0] if votes else ","
