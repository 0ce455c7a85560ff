"""What the table and the scoreboard showed at a moment of a log."""

import numpy as np

from fuzbai_app.controllers.scene import TRAIL_SECONDS, Ghost, Scene, between, trail
from fuzbai_app.drawing import colours
from fuzbai_app.recording.log import MatchLog
from fuzbai_app.table.events import tally
from fuzbai_app.table.frames import LONGEST_FRAME, Frame, Observation
from fuzbai_app.table.table import Table

CAMERA_COLOURS = (colours.ACCENT, "#d78cff")


def frame_at(log: MatchLog, time: float) -> Frame:
    frames = log.frames
    if not len(frames):
        return Frame.empty()
    index = frames.index_at(time)
    before, after = frames[index], frames[min(index + 1, len(frames) - 1)]
    gap = after.time - before.time
    if time - before.time < 1e-6 or not 0 < gap <= LONGEST_FRAME:
        return before
    return between(before, after, (time - before.time) / gap)


def camera_ghosts(table: Table, seen: Observation) -> list[Ghost]:
    views = zip(seen.ball_position, seen.ball_size, CAMERA_COLOURS, strict=True)
    return [Ghost(np.append(position, table.ball_radius), colour) for position, size, colour in views if size > 0]


def scene_at(log: MatchLog, time: float, ghosts: bool = False) -> Scene:
    frame = frame_at(log, time)
    path = np.vstack([log.frames.ball_position[log.frames.span(time - TRAIL_SECONDS, time)], frame.ball_position])
    seen = camera_ghosts(log.table, log.cameras[log.cameras.index_at(time)]) if ghosts and log.cameras else []
    return Scene(frame, log.table, (), [trail(path[np.isfinite(path).all(axis=1)])], seen)


def score_at(log: MatchLog, time: float) -> tuple[int, int] | None:
    return None if log.events is None else tally(event for event in log.events if event.time <= time + 1e-6)
