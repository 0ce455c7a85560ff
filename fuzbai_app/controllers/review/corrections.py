"""Putting right a log that was made from a video. Each change replaces the file whole, or leaves it as it was."""

from dataclasses import replace
from pathlib import Path

from fuzbai_app.controllers.video.reader import VideoInfo
from fuzbai_app.core.table.events import GOALS
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.video.annotations import Annotations, Click, GoalCorrection
from fuzbai_app.importing.video.match import import_video, track_on, video_of, with_goals
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.recording.library import save_tracking, save_video_location
from fuzbai_app.recording.log import MatchLog, Video
from fuzbai_app.recording.reader import load_log
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.jobs import Progress

_NEAR = 2.5  # s from a goal within which the cursor is at it; a link lands 2 s before


def annotations_of(log: MatchLog) -> Annotations:
    return Annotations.from_json(log.video.marks if log.video else "", log.table)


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
    goals = (*annotations_of(log).goals, GoalCorrection(scorer, video_of(log).index_at(time)))
    save_tracking(path, with_goals(log, goals))


def with_click(clicks: tuple[Click, ...], new: Click) -> tuple[Click, ...]:
    """A frame has one click. The order stays, since the corners belong to the first."""
    return tuple({click.frame: click for click in (*clicks, new)}.values())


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
    if found != expected:
        shape = "{:,} frames of {} × {}"
        raise FuzbaiError(
            f"{file.name} isn't this log's video: it has {shape.format(*found)}, not {shape.format(*expected)}."
        )
