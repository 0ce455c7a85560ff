"""A video as a log."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from fuzbai_app.core.table.events import tally
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.plausibility import Cause, fits, in_walls
from fuzbai_app.importing.splitting import cut_into_games
from fuzbai_app.importing.track import Imported, RawTrack, make_log
from fuzbai_app.importing.video.advice import report_quality
from fuzbai_app.importing.video.annotations import Annotations
from fuzbai_app.importing.video.calls import check_goals, video_of, with_annotations
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.importing.video.rods.reader import RodReader
from fuzbai_app.importing.video.scan import Scan, VideoTrack
from fuzbai_app.importing.video.tracker import no_progress
from fuzbai_app.recording.log import Column, MatchLog, Video
from fuzbai_app.recording.writer import save_log
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.runtime.jobs import Progress

_SURVEY_SHARE = 0.08  # of the work, roughly
_MIN_SIGHTINGS, _MIN_SIGHTINGS_IN_A_SHOT = 5, 2
_REMEDIES = {
    Cause.PLACEMENT: "Check the corners (--corners) and the table (--table, --field).",
    Cause.TURNED: "The corners' first side must be a long one.",
    Cause.CLOCK: "If this is slow motion, give the rate at which it was filmed (--fps).",
    Cause.TRACKING: "Mark the ball in a frame where the track is wrong (another --ball).",
}


def preview(path: Path, annotations: Annotations, seconds: float = 3.0, progress: Progress = no_progress) -> VideoTrack:
    """Tracks the ball for a few seconds from the annotations' frame on."""
    with VideoFile(path, annotations.fps, annotations.as_stored) as clip:
        scan = Scan(clip, annotations, lambda done: progress(done / 2))
        stop = int(np.searchsorted(clip.times, clip.times[annotations.frame] + seconds))
        scan.scan(annotations.frame, stop, lambda done: progress((1 + done) / 2))
        return scan.track()


def import_video(path: Path, annotations: Annotations, progress: Progress = no_progress) -> Imported:
    with VideoFile(path, annotations.fps, annotations.as_stored) as clip:
        if clip.playback.may_be_slowed and annotations.fps is None:
            raise FuzbaiError(
                f"{path} may be slow motion, and doesn't say. If it is, give the rate at which it was filmed, such as "
                "--fps 240, after cutting off any part at normal speed. If it is not, give "
                f"--fps {clip.playback.rate:.0f}."
            )
        check_goals(annotations.goals, len(clip))
        scan = Scan(clip, annotations, lambda done: progress(_SURVEY_SHARE * done), rods=True)
        scan.scan(progress=lambda done: progress(_SURVEY_SHARE + (0.98 - _SURVEY_SHARE) * done))
        rods = (scan.rod_position, scan.rod_angle) if scan.tracker.rods else None
        return _as_log(clip, annotations, scan.camera, scan.track(), rods, scan.tracker.rods)


def track_on(
    log: MatchLog, path: Path, annotations: Annotations, frame: int, progress: Progress = no_progress
) -> Imported:
    """Tracks the log's ball anew from the click in this frame, until that track meets the old one."""
    video = video_of(log)
    rows = np.searchsorted(log.frames.time, video.time + 1e-6) - 1
    repeated = np.diff(rows, prepend=-1) == 0
    repeated[frame] = False
    place, pixel = log.frames.ball_position[rows, :2].astype(float), video.ball_pixel.astype(float)
    velocity = log.frames.ball_velocity[rows, :2].astype(float)
    with VideoFile(path, annotations.fps, annotations.as_stored) as clip:
        scan = Scan(clip, annotations, lambda done: progress(done / 2))
        new, stop = scan.track_until_it_meets(place, frame, lambda done: progress((1 + done) / 2))
        place[frame:stop], pixel[frame:stop] = new.place[frame:stop], new.pixel[frame:stop]
        velocity[frame:stop] = new.velocity[frame:stop]
        track = VideoTrack(clip.times, pixel, place, velocity, video.corners, repeated, new.lost)
        imported = _as_log(
            clip, annotations, scan.camera, track, (log.frames.rod_position[rows], log.frames.rod_angle[rows])
        )
    imported.account.summary = f"Frames {frame} to {stop - 1} were tracked again, and the rest is as it was."
    return imported


def _as_log(
    clip: VideoFile,
    annotations: Annotations,
    camera: Camera,
    track: VideoTrack,
    rods: tuple[Floats, Floats] | None,
    reader: RodReader | None = None,
) -> Imported:
    path = clip.path
    fewest = _MIN_SIGHTINGS if np.isnan(track.velocity).all() else _MIN_SIGHTINGS_IN_A_SHOT
    if np.isfinite(track.place[:, 0]).sum() < min(fewest, len(track.time)):
        raise FuzbaiError(
            f"No ball is seen in {path}: what is marked in frame {annotations.frame} is not found in the others. "
            "Mark the ball in a frame in which it lies free."
        )
    rows = np.flatnonzero(~track.repeated)
    account = Account("frame", "in frame")
    place = _without_carried(track.place[rows], rows, annotations.table, account)
    raw = RawTrack(path.name, annotations.table, track.time[rows], place, rows, guess_goals=True)
    raw = replace(raw, streak_velocity=track.velocity[rows])
    if rods:
        raw = replace(raw, rods=(rods[0][rows], rods[1][rows]))
        if reader:
            reader.tell(*rods, account)
    log = make_log(raw, account, _REMEDIES).log
    # What the checks left out was not the ball.
    kept = np.isfinite(log.frames.ball_position[:, 0])[np.cumsum(~track.repeated) - 1]
    track = replace(track, pixel=np.where(kept[:, None], track.pixel, np.nan))
    video = Video(track.time, track.pixel, track.corners, path.name, marks=annotations.to_json())
    video = replace(video, width=clip.size[0], height=clip.size[1], focal=float(camera.focal), bend=float(camera.bend))
    log = replace(log, video=video)
    if annotations.goals or annotations.answers:
        log = with_annotations(log, annotations)
        red, blue = tally(log.events or ())
        account.inferred += f" With your corrections: red {red}, blue {blue}."
    report_quality(clip, annotations, camera, track, log.events or (), account)
    return Imported(log, account)


def _without_carried(place: Floats, numbers: Column, table: Table, account: Account) -> Floats:
    """A hand brings the ball in over a wall. Many such frames mean wrong corners, and are left for the checks."""
    carried = in_walls(place, table) & fits(place, table)
    account.leave_out(numbers[carried], "where it is over a wall, as in a hand", "the ball")
    return np.where(carried[:, None], np.nan, place)


def import_to(path: Path, annotations: Annotations, output: Path, progress: Progress = no_progress) -> Account:
    imported = import_video(path, annotations, progress)
    log = cut_into_games(imported.log, imported.account)
    assert log.video is not None
    progress(1.0)
    save_log(replace(log, video=log.video.located_at(path, output)), output)
    return imported.account
