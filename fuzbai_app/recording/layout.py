"""Where each thing lies in a log file. docs/reference/log-format.md describes it for readers."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import h5py
import numpy as np

from fuzbai_app.core.table.events import Event
from fuzbai_app.recording.log import Column, Header

FORMAT = "fuzbai-match"
VERSION = 1
MAX_FRAMES = 4 * 3600 * 100
MAX_NOTE = 500  # characters, which take up to four bytes each
MAX_NAME = 200  # likewise


class Layout(NamedTuple):
    unit: str
    shape: tuple[int, ...] = ()
    dtype: Any = np.float32


def _text(size: int) -> Layout:
    # Of fixed length: HDF5 keeps other strings in a heap, which a kill can tear.
    return Layout("text", dtype=h5py.string_dtype("utf-8", size))


_TIME = Layout("s", dtype=np.float64)
GROUPS: dict[str, dict[str, Layout]] = {
    "frames": {
        "time": _TIME,
        "ball_position": Layout("m", (3,)),
        "ball_velocity": Layout("m/s", (3,)),
        "rod_position": Layout("share of travel", (8,)),
        "rod_angle": Layout("rad", (8,)),
    },
    "cameras": {
        "time": _TIME,
        "ball_position": Layout("m", (2, 2)),
        "ball_velocity": Layout("m/s", (2, 2)),
        "ball_size": Layout("1", (2,)),
        "rod_position": Layout("share of travel", (2, 8)),
        "rod_angle": Layout("rad", (2, 8)),
    },
    "commands": {
        "time": _TIME,
        "rod": Layout("index", dtype=np.int8),
        "position": Layout("share of travel"),
        "angle": Layout("rad"),
        "slide_speed": Layout("share of limit"),
        "turn_speed": Layout("share of limit"),
    },
    "events": {
        "time": _TIME,
        "call": _text(16),
        "reason": _text(200),
        "team": Layout("0 red, 1 blue, -1 neither", dtype=np.int8),
        "rod": Layout("index, -1 for none", dtype=np.int8),
    },
    "parameter_changes": {"time": _TIME, "key": _text(48), "value": Layout("that of the key", dtype=np.float64)},
    "bookmarks": {"time": _TIME, "note": _text(4 * MAX_NOTE)},
    "games": {"time": _TIME, "end": _TIME, "red": _text(4 * MAX_NAME), "blue": _text(4 * MAX_NAME)},
    "swaps": {"time": _TIME, "team": Layout("0 red, 1 blue", dtype=np.int8)},
    "video": {"time": _TIME, "ball_pixel": Layout("px", (2,)), "corners": Layout("px", (4, 2))},
}
VIDEO_LOCATION = ("path", "relative_path", "fingerprint")
VIDEO_ATTRIBUTES = (*VIDEO_LOCATION, "width", "height", "focal", "bend", "marks")
MAX_ROWS = dict.fromkeys(("frames", "cameras", "video"), MAX_FRAMES) | {"commands": 8 * MAX_FRAMES, "bookmarks": 10_000}
MAX_ROWS |= {"games": 1000, "swaps": 10_000}
MAX_OTHER_ROWS = 200_000

Columns = Mapping[str, Column]


def columns_of(group: str, rows: Sequence[Sequence[Any]]) -> Columns:
    """Turns rows of plain values into this group's columns."""
    columns = {}
    for index, (name, layout) in enumerate(GROUPS[group].items()):
        values = [row[index] for row in rows]
        if layout.unit == "text":
            values = [value.encode(errors="replace") for value in values]
        columns[name] = np.array(values, layout.dtype).reshape(-1, *layout.shape)
    return columns


def event_row(event: Event) -> tuple[float, str, str, int, int]:
    team, rod = (-1 if value is None else int(value) for value in (event.team, event.rod))
    return event.time, event.call.value, event.reason, team, rod


def storable(text: str) -> str:
    return text.replace("\0", "").encode(errors="replace").decode()


def write_header(file: h5py.File, header: Header, finished: bool) -> None:
    values = {name: storable(value) if isinstance(value, str) else value for name, value in asdict(header).items()}
    file.attrs.update(format=FORMAT, format_version=VERSION, finished=int(finished), **values)


def write_group(file: h5py.File, group: str, columns: Columns) -> None:
    """Writes a finished group, compressed."""
    for name, layout in GROUPS[group].items():
        data = np.asarray(columns[name], layout.dtype)
        packing = {"chunks": (min(len(data), 8192), *layout.shape), "compression": 2, "shuffle": True}
        dataset = file.create_dataset(f"{group}/{name}", data=data, **(packing if data.nbytes > 2000 else {}))
        dataset.attrs["unit"] = layout.unit
    if group == "video":
        write_video_attributes(file, columns)


def write_video_attributes(file: h5py.File, values: Mapping[str, Any]) -> None:
    for name in VIDEO_ATTRIBUTES:
        file["video"].attrs[name] = storable(values[name]) if isinstance(values[name], str) else values[name]
