"""Putting right a log that was made from a video. Each change replaces the file whole, or leaves it as it was."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from fuzbai_app.controllers.video.reader import VideoInfo
from fuzbai_app.core.table.events import GOALS
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.plausibility import in_walls
from fuzbai_app.importing.video.annotations import Answer, AnswerKind, Click
from fuzbai_app.importing.video.calls import annotations_of, video_of, with_annotations
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.match import import_video, track_on
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.recording.library import save_calls, save_tracking, save_video_location
from fuzbai_app.recording.log import MatchLog, Video
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.jobs import Progress

_NEAR = 2.5  # s from a goal within which the cursor is at it; a link lands 2 s before


def goal_choices(log: MatchLog, time: float) -> list[tuple[str, float, Team | None]]:
    """What can be corrected at this time: each choice's words, and the time and scorer for `correct_goal`."""
    near = [event for event in log.events or () if event.call in GOALS and abs(event.time - time) <= _NEAR]
    if not near:
        return [(f"Add a goal for {team.label} here", time, team) for team in Team]
    goal = min(near, key=lambda event: abs(event.time - time))
    other, name = Team.BLUE if goal.team is Team.RED else Team.RED, f"the goal at {log.clock.text(goal.time)}"
    return [(f"Give {name} to {other.label}", goal.time, other), (f"Remove {name}", goal.time, None)]


def correct_goal(path: Path, time: float, scorer: Team | None) -> None:
    """Adds a goal at this time, or gives the one that is there to `scorer`, or to nobody."""
    log = load_log(path)
    frame, kind = video_of(log).index_at(time), AnswerKind.OUT if scorer is None else AnswerKind.GOAL
    save_calls(path, with_answer(log, Answer(frame, frame, kind, scorer)))


def with_answer(log: MatchLog, answer: Answer) -> MatchLog:
    before = annotations_of(log)
    return with_annotations(log, replace(before, answers=(*before.answers, answer)))


def take_back_answer(path: Path) -> None:
    log = load_log(path)
    before = annotations_of(log)
    save_calls(path, with_annotations(log, replace(before, answers=before.answers[:-1])))


def with_click(clicks: tuple[Click, ...], new: Click) -> tuple[Click, ...]:
    """A frame has one click. The order stays, since the corners belong to the first."""
    return tuple({click.frame: click for click in (*clicks, new)}.values())


def camera_in(log: MatchLog, frame: int) -> Camera | None:
    """There is none for a frame that could not be read."""
    video = video_of(log)
    if frame >= len(video.time) or not (video.focal > 0 and np.isfinite(video.corners[frame]).all()):
        return None
    return Camera(video.corners[frame].astype(float), log.table, (video.width, video.height), video.focal, video.bend)


def with_ball(log: MatchLog, click: Click) -> MatchLog:
    """Puts the ball into this one frame at once, and keeps the click for `track_from`."""
    video, frames, table, before = video_of(log), log.frames, log.table, annotations_of(log)
    if np.isfinite(video.ball_pixel[click.frame]).all():
        raise FuzbaiError("The ball is known in this frame. Click it in one that has no ring.")
    camera = camera_in(log, click.frame)
    place = camera.to_table(click[:2], table.ball_radius) if camera else np.full(2, np.nan)
    if not np.isfinite(place).all() or in_walls(place[None], table).any():
        raise FuzbaiError("That click is not on the field.")
    pixels, places = video.ball_pixel.copy(), frames.ball_position.copy()
    pixels[click.frame], places[frames.index_at(video.time[click.frame])] = click[:2], (*place, table.ball_radius)
    log = replace(log, frames=replace(frames, ball_position=places), video=replace(video, ball_pixel=pixels))
    return with_annotations(log, replace(before, clicks=with_click(before.clicks, click)))


def track_from(path: Path, file: Path, clicks: Sequence[Click], progress: Progress) -> None:
    """Tracks on from each of these clicks, which the log has already."""
    log = load_log(path)
    for done, click in enumerate(clicks):
        part = partial(_part_of, progress, done, len(clicks))
        log = track_on(log, file, annotations_of(log), click.frame, part).log
    progress(1.0)  # the last moment to cancel
    save_tracking(path, log)


def _part_of(progress: Progress, done: int, parts: int, share: float) -> None:
    progress((done + share) / parts)


def track_again(path: Path, file: Path, clicks: tuple[Click, ...], progress: Progress) -> Account:
    """On from a click that is new. To take one back, or to move the first, the whole video is read again."""
    log = load_log(path)
    before = annotations_of(log)
    annotations, new = replace(before, clicks=clicks), [click for click in clicks if click not in before.clicks]
    if len(new) == 1 and new[0].frame != annotations.frame:
        imported = track_on(log, file, annotations, new[0].frame, progress)
    else:
        imported = import_video(file, annotations, progress)
    progress(1.0)  # the last moment to cancel
    save_tracking(path, imported.log)
    return imported.account


def use_video(path: Path, file: Path, progress: Progress) -> None:
    """The log's video has moved to `file`."""
    log = load_log(path)
    with VideoFile(file, as_stored=annotations_of(log).as_stored) as clip:
        check_same(video_of(log), clip, file)
    save_video_location(path, video_of(log).located_at(file, path))


def check_same(video: Video, info: VideoInfo | VideoFile, file: Path) -> None:
    found, expected = (len(info.times), *info.size), (len(video.time), video.width, video.height)
    if found != expected and not (video.cut_off and found[1:] == expected[1:]):
        shape = "{:,} frames of {} × {}"
        raise FuzbaiError(
            f"{file.name} isn't this log's video: it has {shape.format(*found)}, not {shape.format(*expected)}."
        )
