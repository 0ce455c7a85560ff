"""A log as the CSV that the real table records."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from fuzbai_app.core.table.frames import CLEAR_VIEW
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.runtime.files import replacing

COLUMNS = ["Timestamp", "Ball_x", "Ball_y", "Ball_vx", "Ball_vy", "Ball_size"] + [
    f"Rod{rod}_{part}" for rod in range(8) for part in ("p", "fi")
]
_NUMBERS = ";".join(["%.2f"] * 2 + ["%.4f"] * 2 + ["%.0f"] + ["%.4f"] * 16)
_BLOCK = 5000


def _start_date(log: MatchLog) -> datetime:
    """Returns the log's own date, unless it has none or its rows would run outside the four-digit years."""
    with suppress(ValueError, OverflowError):
        began = datetime.fromisoformat(log.header.started_at)
        if all((began + timedelta(seconds=time)).year >= 1000 for time in (log.start, log.end + 0.001)):
            return began
    return datetime(2000, 1, 1)


def export_csv(log: MatchLog, path: Path, start: float, end: float, progress: Callable[[float], None]) -> None:
    """Angles are in radians. What the log doesn't know is left empty."""
    began = _start_date(log)
    frames, span = log.frames, log.frames.span(start, end)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write(";".join(COLUMNS) + "\r\n")
        for first in range(span.start, span.stop, _BLOCK):
            block = slice(first, min(first + _BLOCK, span.stop))
            rows = np.empty((len(frames.time[block]), 21))
            rows[:, :2], rows[:, 2:4] = frames.ball_position[block, :2] * 1000, frames.ball_velocity[block, :2]
            rows[:, 4], rows[:, 5::2], rows[:, 6::2] = CLEAR_VIEW, frames.rod_position[block], frames.rod_angle[block]
            rows[np.isnan(rows[:, :2]).any(axis=1), :5] = -1, -1, 0, 0, 0
            for time, row in zip(frames.time[block].tolist(), rows.tolist(), strict=True):
                moment = began + timedelta(milliseconds=round(time * 1000))
                numbers = (_NUMBERS % tuple(row)).replace("nan", "")
                file.write(f"{moment:%d.%m.%Y %H:%M:%S}.{moment.microsecond // 1000:03d};{numbers}\r\n")
            progress((block.stop - span.start) / (span.stop - span.start))
