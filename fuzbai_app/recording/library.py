"""A folder of logs: what each is, and the few edits that one allows."""

import io
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import h5py

from fuzbai_app.core.rules.clock import PlayingClock
from fuzbai_app.core.table.events import tally
from fuzbai_app.core.table.table import Table
from fuzbai_app.recording.inspection import Unreadable, attribute, datasets, opened
from fuzbai_app.recording.layout import MAX_NOTE, MAX_ROWS, VIDEO_LOCATION, columns_of, event_row, storable, write_group
from fuzbai_app.recording.log import Bookmark, GameSpan, Header, MatchLog, PositionSwap, Video, clock_of, is_abandoned
from fuzbai_app.recording.players import renamed
from fuzbai_app.recording.reader import read_events, read_games, read_header, read_swaps, table_of
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause, replacing
from fuzbai_app.runtime.folders import RESOURCES

SUFFIXES = (".h5", ".hdf5")
SAMPLE_GAME = RESOURCES / "samples" / "sample-game.h5"
_HEARTBEAT = 3.0  # s; a recorder touches its file more often than this


def sample_log(folder: Path) -> Path:
    """Makes a copy of the shipped game in the library, where it can take bookmarks."""
    if not (folder / SAMPLE_GAME.name).exists():
        with replacing(folder / SAMPLE_GAME.name) as scratch:
            scratch.write_bytes(SAMPLE_GAME.read_bytes())
    return folder / SAMPLE_GAME.name


def log_paths(folder: Path) -> list[Path]:
    try:
        return sorted((path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES), reverse=True)
    except OSError:
        return []


@dataclass(frozen=True)
class Entry:
    path: Path
    size: int = 0
    modified: float = 0.0
    header: Header | None = None
    score: tuple[int, int] | None = None
    seconds: float = 0.0
    finished: bool = True
    fault: str = ""
    try_again: bool = False  # the fault may not be the file's
    abandoned: bool = False
    table: Table | None = None
    played: float = 0.0  # s of playing time
    games: tuple[GameSpan, ...] = ()  # of a recording that is cut into games
    swaps: tuple[PositionSwap, ...] = ()

    @property
    def recording(self) -> bool:
        return not self.finished and time.time() - self.modified < _HEARTBEAT


def describe(path: Path, known: Entry | None = None) -> Entry:
    """Never raises: a bad file is an entry with a fault. `known` is returned if the file hasn't changed."""
    try:
        status = path.stat()
    except OSError as error:
        return Entry(path, fault=f"Cannot read {path}: {cause(error)}.")
    size, modified = status.st_size, status.st_mtime
    if known and not known.try_again and (known.size, known.modified) == (size, modified):
        return known
    try:
        with opened(path) as file:
            events, times = read_events(file), datasets(file, "frames").get("time", ())
            start, end = (float(times[0]), float(times[-1])) if len(times) else (0.0, 0.0)
            score = None if events is None else tally(events)
            finished = attribute(file, "finished") != 0
            header, seconds = read_header(file), end - start if 0 < end - start < 1e9 else 0.0
            abandoned, table = is_abandoned(header, events), table_of(header, str(path))
            clock = clock_of(header, events)
            entry = Entry(path, size, modified, header, score, seconds, finished, abandoned=abandoned, table=table)
            played = clock.played(end) - clock.played(start) if seconds else 0.0
            return replace(entry, played=played, games=read_games(file), swaps=read_swaps(file))
    except FuzbaiError as error:
        return Entry(path, size, modified, fault=str(error), try_again=isinstance(error, Unreadable))


def read_clock(path: Path) -> PlayingClock:
    """Reads a log's playing clock without reading its frames."""
    with opened(path) as file:
        return clock_of(read_header(file), read_events(file))


def _require_at_rest(path: Path) -> Entry:
    entry = describe(path)
    if entry.recording:
        raise FuzbaiError(f"{path.name} is still being recorded. Try again after the game.")
    return entry


@contextmanager
def _edited(path: Path) -> Iterator[h5py.File]:
    """Yields a copy, which replaces the log whole. What other programs added to it stays."""
    if fault := _require_at_rest(path).fault:
        raise FuzbaiError(fault)
    with replacing(path.resolve()) as scratch:
        image = io.BytesIO(path.read_bytes())
        with h5py.File(image, "r+") as file:
            file.attrs["finished"] = 1  # or its new date would pass for a heartbeat
            yield file
        scratch.write_bytes(image.getbuffer())


def rename_players(path: Path, red: str, blue: str) -> None:
    with _edited(path) as file:
        header = read_header(file)
        _replace_rows(file, "games", renamed(read_games(file), header.names, (red, blue)))
        file.attrs.update(built_in=header.built_in, red=storable(red), blue=storable(blue))


def save_games(path: Path, games: Sequence[GameSpan], swaps: Sequence[PositionSwap] = ()) -> None:
    """The log's own names become those of its first game. One game that fills the log needs no cuts."""
    if len(games) > MAX_ROWS["games"] or len(swaps) > MAX_ROWS["swaps"]:
        raise FuzbaiError(f"A log holds {MAX_ROWS['games']:,} games and {MAX_ROWS['swaps']:,} swaps of positions.")
    with _edited(path) as file:
        times = datasets(file, "frames").get("time", ())
        whole = len(games) == 1 and len(times) and games[0].start <= times[0] and games[0].end >= times[-1]
        _replace_rows(file, "games", () if whole else games)
        _replace_rows(file, "swaps", sorted(swaps))
        for first in games[:1]:
            file.attrs.update(built_in=read_header(file).built_in, red=storable(first.red), blue=storable(first.blue))


def _replace_rows(file: h5py.File, group: str, rows: Sequence[Sequence[Any]]) -> None:
    file.pop(group, None)
    if rows:
        write_group(file, group, columns_of(group, rows))


def save_bookmarks(path: Path, bookmarks: Sequence[Bookmark]) -> None:
    if len(bookmarks) > MAX_ROWS["bookmarks"] or any(len(mark.note) > MAX_NOTE for mark in bookmarks):
        raise FuzbaiError(f"A log holds {MAX_ROWS['bookmarks']:,} bookmarks of up to {MAX_NOTE} characters.")
    with _edited(path) as file:
        file.pop("bookmarks", None)
        write_group(file, "bookmarks", columns_of("bookmarks", sorted(bookmarks)))


def save_tracking(path: Path, log: MatchLog) -> None:
    """Takes the frames and calls of `log`, made anew from the same video. Names, games and bookmarks stay."""
    assert log.video is not None
    with _edited(path) as file:
        places: dict[str, Any] = {name: attribute(file["video"], name) or "" for name in VIDEO_LOCATION}
        for group in ("frames", "video", "events"):
            file.pop(group, None)
        write_group(file, "frames", vars(log.frames))
        write_group(file, "video", vars(log.video) | places)
        if log.events is not None:
            write_group(file, "events", columns_of("events", [event_row(event) for event in log.events]))


def save_calls(path: Path, log: MatchLog) -> None:
    """Takes only the calls and the annotations of `log`, which is quicker than `save_tracking`."""
    assert log.video is not None
    with _edited(path) as file:
        file["video"].attrs["marks"] = storable(log.video.marks)
        file.pop("events", None)
        write_group(file, "events", columns_of("events", [event_row(event) for event in log.events or ()]))


def save_video_location(path: Path, video: Video) -> None:
    with _edited(path) as file:
        file["video"].attrs.update({name: storable(getattr(video, name)) for name in VIDEO_LOCATION})


def delete_log(path: Path) -> None:
    _require_at_rest(path)
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise FuzbaiError(f"Cannot delete {path}: {cause(error)}.") from None
