"""How well the ball was seen, and what would make a better recording."""

import math
from collections.abc import Sequence

import numpy as np

from fuzbai_app.core.table.events import Call, Event
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.video.annotations import Annotations
from fuzbai_app.importing.video.geometry.camera import Camera
from fuzbai_app.importing.video.reading.file import VideoFile
from fuzbai_app.importing.video.scan import VideoTrack

_GOOD_SHARE_SEEN = 0.85
_SMALL_BALL = 16  # px across
LOW_RATE = 50  # frames a second
_STEEP = 35  # degrees from straight above
_MAX_DRIFT = 0.01  # m


def report_quality(
    clip: VideoFile,
    annotations: Annotations,
    camera: Camera,
    track: VideoTrack,
    events: Sequence[Event],
    account: Account,
) -> None:
    table, unread = annotations.table, np.isnan(track.corners[:, 0, 0])
    if clip.cut_short:
        account.warnings.append(f"The video is cut short. The log has its first {track.time[-1]:.1f} s.")
    if unread.any():
        account.warnings.append(
            f"{unread.sum():,} frames are damaged, first frame {unread.argmax()}. Those just after may be smeared."
        )
    account.leave_out(np.flatnonzero(unread), "that could not be decoded", "the ball")
    if clip.partial_frames:
        account.assumed.append(
            f"Frame 0 is the first whole frame. The {clip.partial_frames} before it lost their keyframe in a cut."
        )
    if clip.playback.note and annotations.fps is None:
        account.assumed.append(clip.playback.note)
    if np.nanmax(np.nanmax(track.place, axis=0) - np.nanmin(track.place, axis=0)) < table.ball_diameter:
        account.warnings.append("What was marked as the ball never moves. Check that it is the ball (--ball).")
    account.leave_out(np.flatnonzero(track.repeated), "showing the one before again")
    account.leave_out(np.flatnonzero(track.lost), "where the table was not found", "the ball")
    if not table.has_rods:
        account.assumed.append(f"The goals are {table.goal_width * 1000:.0f} mm wide.")
    account.assumed.append(f"The floor is {table.length * 1000:g} × {table.width * 1000:g} mm (--table, --field).")
    seen = _share_seen(track, events)
    tips = _tips(clip, camera, track, seen)
    account.closing.append(f"The ball was seen {seen:.0%} of the time in play.")
    account.closing.append(f"For a better recording: {' '.join(tips)}" if tips else "This is a good way to film.")


def _share_seen(track: VideoTrack, events: Sequence[Event]) -> float:
    """The time from a goal to the next serve doesn't count. Any other absence may be the tracker's fault."""
    seen, waiting = np.isfinite(track.pixel[:, 0]), np.zeros(len(track.time), bool)
    for event in events:
        if event.call in (Call.GOAL, Call.SERVE):
            waiting[np.searchsorted(track.time, event.time) :] = event.call is Call.GOAL
    return float(np.average(seen, weights=np.gradient(track.time) * (seen | ~waiting)))


def _tips(clip: VideoFile, camera: Camera, track: VideoTrack, seen: float) -> list[str]:
    table, tips = camera.table, []
    if (rate := clip.rate * (1 - track.repeated.mean())) < LOW_RATE:
        tips.append(f"Film at 60 frames a second or more. At {rate:.0f}, a hard shot is in few frames.")
    tips += view_tips(camera)
    scale = camera.pixels_per_metre([table.length / 2, table.middle])
    if np.nanmax(np.abs(track.corners - camera.corners)) > _MAX_DRIFT * scale:
        tips.append("Fix the phone in place. It moved.")
    if seen < _GOOD_SHARE_SEEN:
        tips.append("Use bright, even light, and a ball whose colour nothing else on the table has.")
    return tips


def view_tips(camera: Camera) -> list[str]:
    """Says what would make a better place or lens for the camera."""
    table, tips = camera.table, []
    middle = np.array([table.length / 2, table.middle])
    if (across := camera.pixels_per_metre(middle) * table.ball_diameter) < _SMALL_BALL:
        tips.append(f"Fill the picture with the table. The ball is only {across:.0f} pixels wide.")
    if ((camera.corners < 0) | (camera.corners > camera.size)).any():
        tips.append("Keep the whole floor and both goals in the picture.")
    if (slant := math.degrees(math.atan2(math.dist(camera.position[:2], middle), camera.position[2]))) > _STEEP:
        tips.append(f"Film from higher up. At {slant:.0f}° from above, figures and walls hide the ball more often.")
    if camera.bend < -0.1:
        tips.append("Use a narrower lens, such as a phone's main one. This one bends the walls.")
    return tips
