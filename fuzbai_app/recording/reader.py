"""Reading a match log."""

from dataclasses import fields, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from fuzbai_app.core.config.table_file import table_from_toml
from fuzbai_app.core.config.toml_file import MAX_BYTES
from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.events import GOALS, Call, Event
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.core.tracking.merge import merge
from fuzbai_app.recording.inspection import attribute, opened, read_group
from fuzbai_app.recording.layout import MAX_NAME, VIDEO_ATTRIBUTES
from fuzbai_app.recording.log import (
    Bookmark,
    CameraReports,
    Frames,
    GameSpan,
    Header,
    LoggedCommands,
    MatchLog,
    ParameterChange,
    PositionSwap,
    Video,
)
from fuzbai_app.recording.migrations import migrated
from fuzbai_app.runtime.errors import FuzbaiError

_CALLS = {call.value: call for call in Call}


def load_log(path: str | Path, *, merge_cameras: bool = True) -> MatchLog:
    """Where a log has only the cameras, its frames are worked out from them, or else left empty."""
    path = Path(path)
    with opened(path) as file:
        header = read_header(file)
        table = table_of(header, str(path))
        frames, cameras, commands = (read_group(file, group) for group in ("frames", "cameras", "commands"))
        reports = CameraReports(**cameras) if cameras and len(cameras["time"]) else None
        if frames is None and reports is None:
            raise FuzbaiError(f"{path} is damaged: it has no /frames/time.")
        track = Frames(**frames) if frames else None
        if reports and (track is None or np.isnan(track.ball_position).all()):
            track = merged(table, reports if merge_cameras else replace(reports, time=reports.time[:0]))
        assert track is not None
        return MatchLog(
            header,
            track,
            table,
            reports,
            LoggedCommands(**commands) if commands and len(commands["time"]) else None,
            read_events(file),
            tuple(ParameterChange(*row) for row in _rows(file, "parameter_changes")),
            tuple(Bookmark(*row) for row in _rows(file, "bookmarks")),
            path,
            read_video(file),
            read_games(file) if len(track) else (),
            read_swaps(file),
        )


def read_games(file: h5py.File) -> tuple[GameSpan, ...]:
    games = tuple(GameSpan(*row) for row in _rows(file, "games"))
    if not all(game.start < game.end for game in games) or any(a.end > b.start for a, b in pairwise(games)):
        raise FuzbaiError(f"{file.filename} is damaged: the games in /games overlap, or end before they begin.")
    return games


def read_swaps(file: h5py.File) -> tuple[PositionSwap, ...]:
    return tuple(sorted(PositionSwap(time, Team(team)) for time, team in _rows(file, "swaps")))


def read_video(file: h5py.File) -> Video | None:
    columns = read_group(file, "video")
    if columns is None:
        return None
    found = {name: attribute(file["video"], name) for name in VIDEO_ATTRIBUTES}
    sound: dict[str, Any] = {name: value for name, value in found.items() if type(value) is type(getattr(Video, name))}
    sound.update(columns)
    return Video(**sound)


def load_bookmarks(path: Path) -> list[Bookmark]:
    with opened(path) as file:
        return [Bookmark(*row) for row in _rows(file, "bookmarks")]


def merged(table: Table, cameras: CameraReports) -> Frames:
    """Returns the frames that the cameras alone give."""
    rows = np.empty((len(cameras.time), at.FRAME_SIZE), np.float32)
    for index, row in enumerate(rows):
        row[:] = merge(table, cameras[index]).packed()
    parts = at.FRAME_BALL_POSITION, at.FRAME_BALL_VELOCITY, at.FRAME_ROD_POSITION, at.FRAME_ROD_ANGLE
    return Frames(cameras.time, *(rows[:, part] for part in parts))


def read_header(file: h5py.File) -> Header:
    usual, values = Header(started_at="", app_version="", source="import"), {}
    for name in (field.name for field in fields(Header)):
        value, default = attribute(file, name), getattr(usual, name)
        values[name] = value if type(value) is type(default) else default
        if isinstance(value, str) and name not in ("params", "table"):
            values[name] = values[name][:MAX_NAME] if isinstance(default, str) else default
    return migrated(Header(**values))


def table_of(header: Header, origin: str) -> Table:
    return table_from_toml(header.table[:MAX_BYTES], f"The table in {origin}")


def _rows(file: h5py.File, group: str) -> list[tuple[Any, ...]]:
    columns = (read_group(file, group) or {}).values()
    plain = ([v.decode(errors="ignore") for v in c.tolist()] if c.dtype.kind == "S" else c.tolist() for c in columns)
    return list(zip(*plain, strict=True))


def read_events(file: h5py.File) -> tuple[Event, ...] | None:
    """Returns None if nobody refereed, or if another program laid the events out its own way."""
    if "events/call" not in file:
        return None
    events = tuple(
        Event(
            time,
            _CALLS.get(call.strip().lower(), Call.NOTE),
            reason,
            None if team < 0 else Team(team),
            None if rod < 0 else rod,
        )
        for time, call, reason, team, rod in _rows(file, "events")
    )
    for event in events:
        if event.call in GOALS and event.team is None:
            raise FuzbaiError(f"{file.filename} has a goal for neither team in /events, at {event.time:g} s.")
    return events
