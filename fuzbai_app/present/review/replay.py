"""What the table and the scoreboard showed at a moment of a log."""

from dataclasses import replace

import numpy as np

from fuzbai_app.core.table.events import tally
from fuzbai_app.core.table.frames import LONGEST_FRAME, Frame
from fuzbai_app.present.scene import TRAIL_SECONDS, Scene, between, camera_ghosts, trail
from fuzbai_app.recording.log import MatchLog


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


def scene_at(log: MatchLog, time: float, ghosts: bool = False) -> Scene:
    frame = frame_at(log, time)
    if log.video:  # it often shows a rod's slide but not its angle, and the rod is then drawn upright
        frame = replace(frame, rod_angle=np.nan_to_num(frame.rod_angle))
    path = np.vstack([log.frames.ball_position[log.frames.span(time - TRAIL_SECONDS, time)], frame.ball_position])
    seen = camera_ghosts(log.table, log.cameras[log.cameras.index_at(time)]) if ghosts and log.cameras else []
    return Scene(frame, log.table, (), [trail(path)], seen)


def score_at(log: MatchLog, time: float) -> tuple[int, int] | None:
    return None if log.events is None else tally(event for event in log.events if event.time <= time + 1e-6)
