"""Writing logs: whole, or a few rows at a time as a game goes on."""

import errno
import io
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import h5py
import numpy as np

from fuzbai_app.core.config.table_file import table_to_toml
from fuzbai_app.recording.layout import (
    GROUPS,
    Columns,
    columns_of,
    event_row,
    write_group,
    write_header,
    write_video_attributes,
)
from fuzbai_app.recording.log import Header, MatchLog, Video
from fuzbai_app.recording.ordered_file import OrderedFile
from fuzbai_app.runtime.claims import locked
from fuzbai_app.runtime.files import move_into_place, replacing, scratch_beside

GROWING = ("frames", "cameras", "commands", "events", "parameter_changes")
_CHUNK_ROWS = {"frames": 2048, "cameras": 2048, "commands": 8192, "video": 2048}
_MARKS = h5py.string_dtype("utf-8", 4096)  # of a fixed length, so that it changes in place and no kill can tear it


def _write_whole(path: Path, header: Header, groups: Mapping[str, Columns]) -> None:
    # Built in memory, so that a full disk is Python's error and not HDF5's.
    image = io.BytesIO()
    with h5py.File(image, "w") as file:
        write_header(file, header, finished=True)
        for group, columns in groups.items():
            write_group(file, group, columns)
    with replacing(path) as scratch:
        scratch.write_bytes(image.getbuffer())


def save_log(log: MatchLog, path: Path) -> None:
    tracks = {"frames": log.frames, "cameras": log.cameras, "commands": log.commands, "video": log.video}
    groups: dict[str, Columns] = {name: vars(track) for name, track in tracks.items() if track is not None}
    if log.events is not None:
        groups["events"] = columns_of("events", [event_row(event) for event in log.events])
    lists = {"parameter_changes": log.changes, "bookmarks": log.bookmarks, "games": log.games, "swaps": log.swaps}
    for name, rows in lists.items():
        if rows:
            groups[name] = columns_of(name, rows)
    _write_whole(path, replace(log.header, table=table_to_toml(log.table)), groups)


class GrowingLog:
    """The file is uncompressed while it grows, since a kill ruins compressed chunks. Disk trouble is an OSError."""

    def __init__(self, path: Path, header: Header, overwrite: bool = False, video: Video | None = None) -> None:
        """Of `video` only the attributes are taken. Its rows are appended, as any group's are."""
        self.path, self.header, self.video = path, header, video
        path.parent.mkdir(parents=True, exist_ok=True)
        # The log takes its name only once it can be opened. Until then the lock reserves that name.
        with locked(path.with_name(f".{path.name}.lock")), scratch_beside(path) as scratch:
            if path.exists() and not overwrite:
                raise FileExistsError(errno.EEXIST, "exists", str(path))
            with scratch.open("rb+") as disk:
                self._lay_out(disk)
            move_into_place(scratch, path)
        self._ordered.disk = path.open("rb+")

    def _lay_out(self, disk: BinaryIO) -> None:
        self._ordered = OrderedFile(disk)
        self._file = h5py.File(self._ordered, "w", rdcc_nbytes=0)
        write_header(self._file, self.header, finished=False)
        groups = (*GROWING, "video") if self.video else GROWING
        self._datasets: dict[str, dict[str, h5py.Dataset]] = {group: {} for group in groups}
        self._rows = dict.fromkeys(groups, 0)
        for group, datasets in self._datasets.items():
            for name, (unit, shape, dtype) in GROUPS[group].items():
                chunks = (_CHUNK_ROWS.get(group, 256), *shape)
                datasets[name] = self._file.create_dataset(
                    f"{group}/{name}", (0, *shape), dtype, maxshape=(None, *shape), chunks=chunks
                )
                datasets[name].attrs["unit"] = unit
        if self.video:
            write_video_attributes(self._file, vars(self.video))
            self._file["video"].attrs.create("marks", self.video.marks.encode(), dtype=_MARKS)
        self.commit()

    def append(self, group: str, columns: Columns) -> None:
        start = self._rows[group]
        self._rows[group] += len(columns["time"])
        for name, dataset in self._datasets[group].items():
            dataset.resize(self._rows[group], axis=0)
            dataset[start:] = columns[name]

    def overwrite(self, group: str, row: int, columns: Columns) -> None:
        for name, dataset in self._datasets[group].items():
            dataset[row : row + 1] = columns[name]

    def set_marks(self, marks: str) -> None:
        """Marks that are too long to be written in place are stored only when the log is finished."""
        assert self.video is not None
        self.video = replace(self.video, marks=marks)
        if len(marks.encode()) <= _MARKS.itemsize:
            self._file["video"].attrs.modify("marks", np.array(marks.encode(), _MARKS))

    def commit(self) -> None:
        self._file.flush()
        self._ordered.commit()

    def touch(self) -> None:
        """Show a library that the log is still being written, though nothing is added."""
        os.utime(self.path)

    def abandon(self) -> None:
        """Leave the file as of the last commit."""
        self._file.close()
        with suppress(OSError):
            self._ordered.disk.close()

    def finish(self) -> None:
        groups = {
            group: {name: dataset[...] for name, dataset in datasets.items()}
            for group, datasets in self._datasets.items()
            if self._rows[group] or group in ("frames", "events")
        }
        if self.video and "video" in groups:
            groups["video"] = vars(self.video) | groups["video"]
        self.abandon()
        _write_whole(self.path, self.header, groups)
