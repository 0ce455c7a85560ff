"""Opening a file that may be anything, and refusing it before it can do harm."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from fuzbai_app.recording.layout import FORMAT, GROUPS, MAX_OTHER_ROWS, MAX_ROWS, VERSION
from fuzbai_app.recording.log import Column
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause
from fuzbai_app.runtime.stopping import uninterrupted

MAX_BYTES = 2**30
EPOCH_TIMES = 1e8  # s; a later time is counted from 1970, not from the start of a game
_MAX_CHUNK_BYTES = 2**28
_MAX_LINKS = 1000
_CODES = {"team": range(-1, 2), "rod": range(-1, 8)}
# HDF5 tells these apart from damage only in words.
_NO_MEMORY = re.compile(
    r"memory allocation failed|(can't|unable to|couldn't) (re)?allocate|out of memory", re.IGNORECASE
)
_IN_USE = re.compile(r"flag values don't match|flag not the same|already open")


class Unreadable(FuzbaiError):
    """The file may well be sound, and worth another try."""


class _Refused(Exception):
    """Its text says what is wrong, and ends a sentence that begins with the file's name."""


@contextmanager
def opened(path: Path) -> Iterator[h5py.File]:
    """Whatever goes wrong in reading the file, within the block too, becomes a message that names it."""
    try:
        if path.exists() and not path.is_file():
            raise _Refused("is not a file")
        if path.stat().st_size > MAX_BYTES:
            raise _Refused(f"is too large: a log is at most {MAX_BYTES // 2**30} GiB")
        with path.open("rb"):
            if not h5py.is_hdf5(path):
                raise _Refused("is not an HDF5 file, so it is no match log. A CSV file needs importing first")
        with _open(path) as file:
            _check(file)
            yield file
    except _Refused as refusal:
        raise FuzbaiError(f"{path} {refusal}.") from None
    except FuzbaiError:
        raise
    except (OSError, RuntimeError, KeyError, TypeError, ValueError, OverflowError, MemoryError) as error:
        raise _explained(path, error) from None


def _open(path: Path) -> h5py.File:
    """Opens it without a lock, unless this process has it open already. HDF5 then insists on the same setting."""
    for locking in (False, None):
        try:
            return h5py.File(path, "r", locking=locking)
        except OSError as error:
            if not _IN_USE.search(str(error)):
                raise
    return h5py.File(path, "r", locking=True)


def _explained(path: Path, error: Exception) -> FuzbaiError:
    if isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)):
        return Unreadable(f"Cannot read {path}: there is not enough memory.")
    if isinstance(error, OSError) and error.errno:
        return Unreadable(f"Cannot read {path}: {cause(error)}.")
    if _IN_USE.search(str(error)):
        return Unreadable(f"Cannot read {path}: a program has it open for writing, or did not close it.")
    if "truncated" in str(error):
        return FuzbaiError(f"{path} is cut short, as by a copy that didn't finish.")
    return FuzbaiError(f"{path} is damaged: {error}.")


def attribute(file: h5py.Group, name: str) -> Any:
    """Returns an attribute as a plain value, however it was typed, or None if it is absent or no single value."""
    value = file.attrs.get(name)
    if isinstance(value, np.ndarray | np.generic):
        value = value.item() if value.size == 1 else None
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _check(file: h5py.File) -> None:
    if attribute(file, "format") != FORMAT:
        raise _Refused("is an HDF5 file, but not a FuzbAI match log")
    version = attribute(file, "format_version")
    if not isinstance(version, int | float) or not version >= 1:
        raise _Refused("is damaged: it has no format version")
    if version > VERSION:
        raise _Refused(f"is of the newer format version {version:g}, and this FuzbAI reads {VERSION}. Update FuzbAI")
    links: list[tuple[bytes, int]] = []

    def note(name: bytes, link: Any) -> bool | None:
        links.append((name, link.type))
        return len(links) > _MAX_LINKS or None  # anything but None ends the visit

    with uninterrupted():
        file.id.links.visit(note, info=True)
    if len(links) > _MAX_LINKS:
        raise _Refused(f"is too large: it holds over {_MAX_LINKS} objects")
    for name, kind in links:
        if kind != h5py.h5l.TYPE_HARD:
            raise _Refused(f"has a link, /{name.decode(errors='replace')}, which may lead to other files")


def datasets(file: h5py.File, group: str) -> dict[str, h5py.Dataset]:
    """Returns those of a group's datasets that the file has. Each is checked but not read."""
    found = {}
    for name, layout in GROUPS[group].items():
        dataset, where = file.get(f"{group}/{name}"), f"/{group}/{name}"
        if dataset is None:
            continue
        if not isinstance(dataset, h5py.Dataset):
            raise _Refused(f"is damaged: {where} is no dataset")
        if dataset.is_virtual or dataset.external:
            raise _Refused(f"is linked to other files, in which it keeps {where}")
        most, item = MAX_ROWS.get(group, MAX_OTHER_ROWS), dataset.dtype.itemsize
        if (dataset.shape or (0,))[0] > most or np.prod(dataset.chunks or 1, dtype=float) * item > _MAX_CHUNK_BYTES:
            raise _Refused(f"is too large: {where} claims the shape {dataset.shape}, and the limit is {most:,} rows")
        kinds = "S" if layout.unit == "text" else "fiu"
        fits = dataset.dtype.kind in kinds and item <= max(8, np.dtype(layout.dtype).itemsize)
        if not (fits and dataset.shape and dataset.shape[1:] == layout.shape):
            raise _Refused(f"is damaged: {where} has the shape {dataset.shape} and the type {dataset.dtype}")
        found[name] = dataset
    return found


def read_group(file: h5py.File, group: str) -> dict[str, Column] | None:
    """Reads the rows that all of a group's datasets have, as a kill can leave them uneven. Missing values are NaN."""
    found = datasets(file, group)
    if "time" not in found:
        return None
    rows = min(len(dataset) for dataset in found.values())
    columns = {}
    for name, layout in GROUPS[group].items():
        if name in found:
            with np.errstate(all="ignore"):
                columns[name] = _read(found[name], rows).astype(layout.dtype, copy=False)
        elif layout.dtype is np.float32:
            columns[name] = np.full((rows, *layout.shape), np.nan, np.float32)
        else:
            raise _Refused(f"is damaged: /{group}/{name} is missing")
        if layout.dtype is np.float32:
            columns[name][np.abs(columns[name]) > 1e6] = np.nan
    time = columns["time"]
    if not np.isfinite(time).all() or (group in ("frames", "cameras") and (np.diff(time) < 0).any()):
        raise _Refused(f"is damaged: /{group}/time doesn't increase")
    if (np.abs(time) >= 1e10).any():
        raise _Refused(f"has times that are not in seconds: /{group}/time reaches {np.abs(time).max():.3g}")
    if (time > EPOCH_TIMES).any():
        time[time > EPOCH_TIMES] -= _epoch_start(file, found["time"])
    return columns


def _read(dataset: h5py.Dataset, rows: int) -> Column:
    try:
        values: Column = dataset[:rows]
    except OSError:
        properties = dataset.id.get_create_plist()
        for code, *_ in map(properties.get_filter, range(properties.get_nfilters())):
            if not h5py.h5z.filter_avail(code):
                raise _Refused(f"is compressed with HDF5 filter {code}, which FuzbAI lacks. Use gzip") from None
        # HDF5 reports a filter that ran out of memory as it does a bad chunk. This raises if memory is short.
        np.empty(4 * dataset.nbytes + 2**24, np.uint8)
        raise
    name = dataset.name.rpartition("/")[2]
    if name in _CODES and len(wrong := values[~np.isin(values, _CODES[name])]):
        raise _Refused(f"has the {name} {wrong[0]:g} in {dataset.name}. It must be from 0 to {_CODES[name][-1]}, or -1")
    return values


def _epoch_start(file: h5py.File, times: h5py.Dataset) -> float:
    """Returns the start of a log whose writer counted its times from 1970."""
    if times.dtype.kind == "f" and times.dtype.itemsize < 8:
        raise _Refused(f"counts {times.name} from 1970 in {times.dtype}, which can't tell one minute from the next")
    for group in ("frames", "cameras"):
        clock = datasets(file, group).get("time", ())
        if len(clock) and clock[0] > EPOCH_TIMES:
            return float(clock[0])
    raise _Refused(f"counts {times.name} from 1970, but its first frame from the start of the game")
