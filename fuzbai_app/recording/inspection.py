"""Opening a file that may be anything, and refusing it before it can do harm."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from fuzbai_app.errors import FuzbaiError
from fuzbai_app.files import cause
from fuzbai_app.recording.layout import FORMAT, GROUPS, MAX_OTHER_ROWS, MAX_ROWS, VERSION
from fuzbai_app.recording.log import Column

MAX_BYTES = 2**30
_MAX_CHUNK_BYTES = 2**28
_MAX_LINKS = 1000


class _Refused(Exception):
    """What is wrong, as the end of a sentence that begins with the file's name."""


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
        with h5py.File(path, "r", locking=False) as file:
            _check(file)
            yield file
    except _Refused as refusal:
        raise FuzbaiError(f"{path} {refusal}.") from None
    except FuzbaiError:
        raise
    except (OSError, RuntimeError, KeyError, TypeError, ValueError, OverflowError, MemoryError) as error:
        if isinstance(error, OSError) and error.errno:
            raise FuzbaiError(f"Cannot read {path}: {cause(error)}.") from None
        fault = "is cut short, as by a copy that didn't finish" if "truncated" in str(error) else f"is damaged: {error}"
        raise FuzbaiError(f"{path} {fault}.") from None


def attribute(file: h5py.File, name: str) -> Any:
    """A root attribute as a plain value, however the writer typed it. None if it is absent or no single value."""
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

    file.id.links.visit(note, info=True)
    if len(links) > _MAX_LINKS:
        raise _Refused(f"is too large: it holds over {_MAX_LINKS} objects")
    for name, kind in links:
        if kind != h5py.h5l.TYPE_HARD:
            raise _Refused(f"has a link, /{name.decode(errors='replace')}, which may lead to other files")


def datasets(file: h5py.File, group: str) -> dict[str, h5py.Dataset]:
    """Those of a group's datasets that the file has, each checked but not read."""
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
    """The rows that all of a group's datasets have; a kill can leave them uneven. A missing measurement is NaN."""
    found = datasets(file, group)
    if "time" not in found:
        return None
    rows = min(len(dataset) for dataset in found.values())
    columns = {}
    for name, layout in GROUPS[group].items():
        if name in found:
            with np.errstate(all="ignore"):
                columns[name] = found[name][:rows].astype(layout.dtype, copy=False)
        elif layout.dtype is np.float32:
            columns[name] = np.full((rows, *layout.shape), np.nan, np.float32)
        else:
            raise _Refused(f"is damaged: /{group}/{name} is missing")
        if layout.dtype is np.float32:
            columns[name][np.abs(columns[name]) > 1e6] = np.nan
    time = columns["time"]
    if not (np.abs(time) < 1e10).all() or (group in ("frames", "cameras") and (np.diff(time) < 0).any()):
        raise _Refused(f"is damaged: /{group}/time doesn't increase")
    return columns
