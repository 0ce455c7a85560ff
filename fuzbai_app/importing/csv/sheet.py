"""A text file as a header and rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, takewhile, zip_longest
from pathlib import Path

from fuzbai_app.importing.csv.columns import header_roles, is_header, is_unit
from fuzbai_app.importing.csv.numbers import is_marker
from fuzbai_app.recording.layout import MAX_FRAMES
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import reading

MAX_BYTES = 400 * 1024**2
MAX_LINE = 10_000
MAX_COLUMNS = 200
_SAMPLE = 400  # lines from which the layout is told
_FEWEST_FILLED = 20  # rows with the ball that the sample should have
_BLOCK = 1000  # rows; larger blocks keep the garbage collector busy
_SEPARATORS = {";": "semicolons", "\t": "tabs", "|": "bars", ",": "commas", " ": "spaces"}
_NUMERIC = re.compile(r"\s*[-+−]?[.,]?\d[\d.,'\s]*+([eE][-+]?\d+)?\s*")
_TWO_NUMBERS = re.compile(r"\d\D++\d")
_SPACED = re.compile(r"[-+]?[\d:]++([.,]\d+)?(\s+[-+]?[\d:]++([.,]\d+)?)+")  # numbers or times of day
_NUMBER = r"[-+]?\d++(\.\d*)?"
_BRACKETED = re.compile(rf"[\[(]\s*{_NUMBER}([,;\s]++{_NUMBER})+\s*[\])]")
_FOUR_NUMBERS = re.compile(rf"{_NUMBER}([,;\s]++{_NUMBER}){{3}}")


def _is_data(cells: list[str]) -> bool:
    return sum(bool(_NUMERIC.fullmatch(cell)) for cell in cells) >= 2


def _is_caption(cells: list[str]) -> bool:
    """Tells a further row of the header, as TrackMate writes them. A row that only says "lost" is data."""
    words = [cell for cell in cells if not is_marker(cell)]
    if len(words) == 1:
        return words[0].strip().startswith(("(", "[")) or is_unit(words[0])
    return bool(words) and not re.search(r"\d", "".join(words))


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
        with reading(path):
            self.size = path.stat().st_size
        if self.size > MAX_BYTES or not path.is_file():
            raise FuzbaiError(f"{path} must be a file of at most {MAX_BYTES // 1024**2} MiB.")
        self._separator = _separator(islice(self._lines(), MAX_FRAMES))
        self.header, self._first = self._top()
        self.sample = self._sample()
        if not self.sample:
            self.check_filled(_ball_columns(self.header))
            self.check_no_boxes()
            raise FuzbaiError(
                f"{path} has no rows of numbers. A row needs both x and y, as plain numbers without a unit."
            )
        self.width = max(max(n for n, cell in enumerate(row, 1) if cell.strip()) for row in self.sample)
        if self.width > MAX_COLUMNS:
            raise FuzbaiError(f"{path} has {self.width} columns, and the limit is {MAX_COLUMNS}.")

    @property
    def separator_name(self) -> str:
        return _SEPARATORS[self._separator]

    def check_filled(self, columns: Mapping[str, int]) -> None:
        """Refuses a file in which one of these columns, given by role, has nothing in any row."""
        empty = [
            role for role, n in columns.items() if not any("".join(row[n : n + 1]).strip() for row in self._body())
        ]
        if empty:
            subject = f"{empty[0]} is" if len(empty) == 1 else f"{' and '.join(empty)} are"
            raise FuzbaiError(f"{self.path}: {subject} empty in every row. A track needs the ball's x and y.")

    def check_no_boxes(self) -> None:
        """A box may be two corners, a corner and a size, or a middle and a size, so its middle can't be told."""
        for number, row in enumerate(islice(self._rows(), _SAMPLE), 1):
            boxes = (_FOUR_NUMBERS.fullmatch(cell.strip()) for cell in row)
            if box := _BRACKETED.search(self._separator.join(row)) or next(filter(None, boxes), None):
                raise FuzbaiError(
                    f"{self.path}: line {number} has a box or a point in one cell, {box[0][:60]}. Save the ball's "
                    "middle as two columns, x and y."
                )

    def _top(self) -> tuple[list[str], int]:
        """Returns the columns' titles, if they name x and y, and the first row of data."""
        first = next((n for n, row in enumerate(islice(self._rows(), MAX_FRAMES)) if _is_data(row)), MAX_FRAMES)
        # A title may hold numbers too, so a header further down decides.
        rows = list(islice(self._rows(), _SAMPLE))
        header = next((n for n, row in enumerate(rows) if is_header(row)), None)
        if header is not None and header < first + 20 and (header < first or any(map(_is_data, rows[header + 1 :]))):
            below = list(takewhile(_is_caption, rows[header + 1 : header + 5]))
            return _titles(rows[:header], rows[header], below), header + 1 + len(below)
        return [], first

    def _sample(self) -> list[list[str]]:
        """Returns the first rows of numbers. A track may begin without the ball, so later rows with it are added."""
        rows, ball = self._body(), _ball_columns(self.header).values()

        def has_ball(row: list[str]) -> bool:
            cells = ["".join(row[n : n + 1]) for n in ball] or row
            return not any(map(is_marker, cells)) and _is_data(row)

        sample = [row for row in islice(rows, _SAMPLE) if _is_data(row)]
        if sum(map(has_ball, sample)) < _FEWEST_FILLED:
            sample += islice(filter(has_ball, rows), _SAMPLE)
        return sample

    def _body(self) -> Iterator[list[str]]:
        return islice(self._rows(), self._first, self._first + MAX_FRAMES)

    def _lines(self) -> Iterator[str]:
        self._read = 0
        with reading(self.path), self.path.open(encoding="utf-8-sig", errors="replace") as file:
            while line := file.readline(MAX_LINE):
                self._read += len(line)
                if "\0" in line:
                    raise FuzbaiError(f"{self.path} is not UTF-8 text. Save it as CSV in UTF-8.")
                if len(line) == MAX_LINE:
                    raise FuzbaiError(f"{self.path} has a line of over {MAX_LINE:,} characters, so it is no track.")
                yield line

    def _rows(self) -> Iterator[list[str]]:
        separator = self._separator
        for line in self._lines():  # one at a time, so that a stray quote costs only its own row
            if separator != ";":
                line = line.rstrip(";\n ")  # some programs end each line with one
            if separator == " ":
                yield line.removeprefix("#").split()
            elif '"' in line:
                yield next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            else:
                yield line.rstrip("\n").split(separator)

    def blocks(self) -> Iterator[tuple[list[int], list[tuple[str, ...]], float]]:
        """Yields the rows that aren't empty, some at a time: their line numbers, their columns, and the share read."""
        rows = islice(enumerate(self._rows(), 1), self._first, None)
        while block := list(islice(rows, _BLOCK)):
            block = [(n, row) for n, row in block if row and (row[0].strip() or "".join(row).strip())]
            if block:
                columns = zip_longest(*(row for _, row in block), fillvalue="")
                yield [n for n, _ in block], list(islice(columns, MAX_COLUMNS)), self._read / self.size


def _ball_columns(header: list[str]) -> dict[str, int]:
    return {role: n for n, role in enumerate(header_roles(header)) if role in ("x", "y")}


def _separator(lines: Iterable[str]) -> str:
    """Takes the one that most rows of numbers use. `csv.Sniffer` is misled by decimal commas and by title rows."""
    votes = Counter[str]()
    for line in islice(filter(_TWO_NUMBERS.search, lines), _SAMPLE):
        line = line.strip(" \n").removesuffix(";")
        if len(re.findall(r"[^\W\d]", line)) < len(line) / 2:
            usual = " " if _SPACED.fullmatch(line) or "," not in line else ","
            votes[next((mark for mark in ";\t|" if mark in line), usual)] += 1
    return votes.most_common(1)[0][0] if votes else ","
