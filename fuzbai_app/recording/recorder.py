"""Records a game as it is played. Trouble with the disk ends the recording, never the game."""

import re
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Floats, Frame, Observation
from fuzbai_app.core.table.mirror import mirror_rod
from fuzbai_app.core.table.rod import TEAM_INDICES
from fuzbai_app.core.table.teams import Team
from fuzbai_app.recording.layout import GROUPS, MAX_FRAMES, columns_of, event_row
from fuzbai_app.recording.log import Header, ParameterChange
from fuzbai_app.recording.writer import GrowingLog
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.files import cause
from fuzbai_app.runtime.stopping import stop_requested, uninterrupted

_COMMIT_EVERY = 0.5  # seconds of the game or of the clock, whichever comes first
_QUICK_TO_COMPRESS = 60_000  # frames; a longer log stays as it is when the program must stop
_LISTED = "frames", "commands", "events", "parameter_changes", "video"  # the groups that are gathered row by row

_Made = TypeVar("_Made")


def file_stem(header: Header) -> str:
    """Names a log's file. Only the letters and digits of the players' names are used."""
    red, blue = (re.sub(r"[\W_]+", "-", name)[:20].strip("-") or "player" for name in header.titles)
    stamp = header.started_at[:19].replace(":", "").replace("T", "_")
    return f"{stamp}_{red}_{blue}" + (f"_{header.seed}" if header.seed >= 0 else "")


def under_free_name(folder: Path, stem: str, create: Callable[[Path], _Made]) -> _Made:
    """`create` raises FileExistsError for a log's name that is taken."""
    folder.mkdir(parents=True, exist_ok=True)
    number = 1
    while True:
        try:
            return create(folder / (f"{stem}.h5" if number == 1 else f"{stem}-{number}.h5"))
        except FileExistsError:
            number += 1


def log_in_folder(folder: Path, header: Header) -> GrowingLog:
    """Makes a new log under a name that no other has."""
    return under_free_name(folder, file_stem(header), lambda path: GrowingLog(path, header))


def copy_into_folder(folder: Path, stem: str, log: bytes) -> Path:
    """Store a finished log under a name that no other has."""

    def create(path: Path) -> Path:
        path.touch(exist_ok=False)
        try:
            path.write_bytes(log)
        except OSError:
            path.unlink()
            raise
        return path

    return under_free_name(folder, stem, create)


class Recorder:
    def __init__(self, begin: Callable[[], GrowingLog], place: Path, warn: Callable[[str], None]) -> None:
        self._place, self._warn = place, warn
        self._rows: dict[str, list[Any]] = {group: [] for group in _LISTED}
        self._seen: list[Observation] = []
        self._ordered: list[object] = [None] * 8
        self._frames = 0
        self.game_seconds = _COMMIT_EVERY  # between two commits
        self._game_time, self._clock = 0.0, time.monotonic()
        self._log: GrowingLog | None = None
        try:
            with uninterrupted():
                self._log = begin()
        except OSError as error:
            warn(f"This game is not being recorded: cannot write to {place}: {cause(error)}.")
        self.path = self._log.path if self._log else None

    @classmethod
    def into(cls, folder: Path, header: Header, warn: Callable[[str], None]) -> "Recorder":
        return cls(lambda: log_in_folder(folder, header), folder, warn)

    def frame(self, frame: Frame, seen: Observation | None = None) -> None:
        self._rows["frames"].append(
            (frame.time, frame.ball_position, frame.ball_velocity, frame.rod_position, frame.rod_angle)
        )
        if seen is not None:
            self._seen.append(seen)
        self._frames += 1
        if self._frames == MAX_FRAMES and self._log:
            self.close()
            self._warn(f"The recording has stopped: a log holds at most {MAX_FRAMES // 360_000} hours.")
        elif frame.time - self._game_time >= self.game_seconds:
            self._game_time = frame.time
            self.commit()

    def command(self, when: float, team: Team, command: Command) -> None:
        """A repeat of a drive's last command changes nothing, and is left out."""
        drive, position, angle, slide_speed, turn_speed = command
        rod = TEAM_INDICES[team][drive - 1]
        if command != self._ordered[rod]:
            self._ordered[rod] = command
            if team:
                position, angle = mirror_rod(position, angle)
            self._rows["commands"].append((when, rod, position, angle, slide_speed, turn_speed))

    def event(self, event: Event) -> None:
        self._rows["events"].append(event_row(event))

    def amend_event(self, number: int, event: Event) -> None:
        """Puts this event in the place of an earlier one, counted from 0."""
        self.commit()
        if self._log:
            self._log.overwrite("events", number, columns_of("events", [event_row(event)]))

    def video_frame(self, time: float, ball_pixel: Floats, corners: Floats) -> None:
        self._rows["video"].append((time, ball_pixel, corners))

    def amend_marks(self, marks: str) -> None:
        if self._log:
            self._log.set_marks(marks)

    def locate_video(self, file: Path) -> None:
        """Call it once the video is whole, and before `close`."""
        if self._log and self._log.video:
            self._log.video = self._log.video.located_at(file, self._log.path)

    def change(self, change: ParameterChange) -> None:
        self._rows["parameter_changes"].append(change)

    def amend_header(self, **changes: Any) -> None:
        """The changes take effect when the log is finished."""
        if self._log:
            self._log.header = replace(self._log.header, **changes)

    def keep_up(self) -> None:
        """Call often in real time, so that a slow or paused game is on disk too."""
        if time.monotonic() - self._clock >= _COMMIT_EVERY:
            self.commit()

    def commit(self) -> None:
        self._clock = time.monotonic()
        with uninterrupted():
            try:
                if self._log:
                    self._write(self._log)
            except OSError as error:
                if self._log:
                    self._log.abandon()
                self._log = None
                why = f"cannot write to {self._place}: {cause(error)}"
                self._warn(f"The recording has stopped: {why}. The rest is kept.")
            for rows in (*self._rows.values(), self._seen):
                rows.clear()

    def _write(self, log: GrowingLog) -> None:
        with np.errstate(over="ignore"):  # an agent may order anything
            for group, rows in self._rows.items():
                if rows:
                    log.append(group, columns_of(group, rows))
        if self._seen:
            stack = Observation(0.0, np.array([seen.rows for seen in self._seen], np.float32))
            parts = stack.ball_position, stack.ball_velocity, stack.ball_size, stack.rod_position, stack.rod_angle
            times = np.array([seen.time for seen in self._seen])
            log.append("cameras", dict(zip(GROUPS["cameras"], (times, *parts), strict=True)))
        log.commit()
        log.touch()

    def close(self) -> None:
        with uninterrupted():
            self.commit()
            log, self._log = self._log, None
            try:
                if log and stop_requested() and self._frames > _QUICK_TO_COMPRESS:
                    log.abandon()
                elif log:
                    log.finish()
            except FuzbaiError as error:
                self._warn(f"The log is whole, but could not be compressed. {error}")
