"""A raw track as a log: checked, with velocities, serves and goals, and an account of what was done."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import tomli_w

from fuzbai_app.core.table.events import Event, tally
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rows import ROD_COUNT
from fuzbai_app.core.table.table import Table
from fuzbai_app.importing.account import Account
from fuzbai_app.importing.calls import infer_calls
from fuzbai_app.importing.plausibility import Cause, check_track
from fuzbai_app.recording.log import Column, Frames, Header, MatchLog, now
from fuzbai_app.runtime.errors import FuzbaiError

_LONGEST_STEP = 0.1  # s across which a velocity is worked out, unless frames are always further apart
_AGREES = 0.7, 1.4  # the places' speed over the file's
_MOVED = 0.05  # m, below which the places can't test a velocity


@dataclass(frozen=True)
class RawTrack:
    """Holds what a reader found in a file. NaN stands for what it didn't see."""

    origin: str  # the file's name
    table: Table
    time: Floats  # s from 0, increasing
    place: Floats  # (n, 2), in m from the field's corner
    numbers: Column  # by which the user finds each frame in the file, such as its line
    velocity: Floats | None = None  # (n, 2) in m/s, if it was measured
    streak_velocity: Floats | None = None  # likewise, in the few frames where a video's blur shows it
    rods: tuple[Floats, Floats] | None = None  # positions and angles, each (n, 8)
    started_at: str = ""  # ISO 8601
    given_rate: float = 0.0  # frames a second, if the user gave them
    scale: tuple[float, float] = (0.0, 0.0)  # m in one of the file's units along x and y, if that is one number
    unit_stated: bool = False  # whether the file itself names the unit of its positions
    # Done after the checks, whose messages speak of the track as the file has it.
    flip_x: bool = False
    flip_y: bool = False
    guess_goals: bool = False  # even on a field whose goals' width is unknown, for a user who can correct them


@dataclass(frozen=True)
class Imported:
    log: MatchLog
    account: Account


def make_log(track: RawTrack, account: Account, remedies: Mapping[Cause, str]) -> Imported:
    """Refuses a track that can't be true. `remedies` say what this reader's user can do about each warning."""
    table = track.table
    place, jumps = _plausible(track, account, remedies)
    velocity = derived_velocity(track.time, place, jumps)
    if track.streak_velocity is not None:
        velocity = np.where(np.isnan(track.streak_velocity + place), velocity, track.streak_velocity)
        account.assumed.append("Velocities are worked out from the positions, and from a fast ball's streaks.")
    elif track.velocity is None:
        account.assumed.append("Velocities are worked out from the positions.")
    else:
        velocity = checked_velocity(track.velocity, velocity, place, account)
    frames = _frames(replace(track, place=place), velocity)
    account.summary = _summary(frames)
    size = tomli_w.dumps({"table": {"length": table.length, "width": table.width, "ramps": table.ramps}})
    header = Header("import", started_at=track.started_at or now(), params=size, origin=track.origin)
    header = replace(header, given_rate=track.given_rate, scale_x=track.scale[0], scale_y=track.scale[1])
    only_size = table == Table.bare(table.length, table.width)  # so its goals are a guess
    events = _calls(frames, jumps, track, account) if track.guess_goals or not only_size else None
    return Imported(MatchLog(header, frames, table, events=events), account)


def _plausible(track: RawTrack, account: Account, remedies: Mapping[Cause, str]) -> tuple[Floats, Column]:
    """Returns the places without those that can't be the ball's, and where the track jumps."""
    verdict = check_track(track.time, track.place, track.table, track.unit_stated)
    for warning in verdict.warnings:
        text = f"{warning.text} {remedies[warning.cause]}"
        if warning.fatal:
            raise FuzbaiError(text)
        account.warnings.append(text)
    account.leave_out(track.numbers[verdict.off_field], "where it is off the field", "the ball")
    account.leave_out(track.numbers[verdict.strays], "where it jumps away and back as no ball can", "the ball")
    return np.where((verdict.off_field | verdict.strays)[:, None], np.nan, track.place), verdict.jumps


def derived_velocity(time: Floats, place: Floats, jumps: Column) -> Floats:
    """Takes central differences. The velocity is NaN beside a gap or a jump."""
    steps = np.diff(time)
    broken = (steps > max(_LONGEST_STEP, 1.6 * float(np.median(steps)))) | jumps[1:]
    velocity = np.gradient(place, time, axis=0)
    velocity[np.r_[False, broken] | np.r_[broken, False] | np.isnan(place[:, 0])] = np.nan
    return np.asarray(velocity)


def checked_velocity(velocity: Floats, derived: Floats, place: Floats, account: Account) -> Floats:
    """Returns the measured velocity, filled in by the derived one, unless the two disagree."""
    both = np.isfinite(velocity + derived).all(axis=1)
    for axis in range(2):
        if both.any() and np.ptp(place[both, axis]) > _MOVED:
            stated, shown = velocity[both, axis], derived[both, axis]
            if not _AGREES[0] < stated @ shown / (stated @ stated) < _AGREES[1]:
                account.warnings.append(
                    "Its velocities disagree with its positions and times, so they are worked out from those. "
                    "Check the units of all three."
                )
                return derived
    velocity = np.where(np.isnan(velocity), derived, velocity)
    return np.where(np.isnan(place), np.nan, velocity)


def _frames(track: RawTrack, velocity: Floats) -> Frames:
    table, unknown = track.table, np.full((len(track.time), ROD_COUNT), np.nan)
    position, angle = track.rods or (unknown, unknown)
    (x, y), (vx, vy) = track.place.T, velocity.T
    if track.flip_x:
        x, vx = table.length - x, -vx
        position, angle = position[:, ::-1], -angle[:, ::-1]
    if track.flip_y:
        y, vy, position = table.width - y, -vy, 1 - position
    zero = np.where(np.isnan(x), np.nan, 0.0)
    ball = np.column_stack([x, y, zero + table.ball_radius])
    return Frames(track.time, ball, np.column_stack([vx, vy, zero]), position, angle)


def _calls(frames: Frames, jumps: Column, track: RawTrack, account: Account) -> tuple[Event, ...]:
    velocity = None if track.streak_velocity is None else frames.ball_velocity[:, :2]
    events = infer_calls(frames.time, frames.ball_position[:, :2], jumps, track.table, velocity)
    red, blue = tally(events)
    account.inferred = f"Goals and serves are inferred from the track, not refereed: red {red}, blue {blue}."
    return events


def _summary(frames: Frames) -> str:
    lost, speed = int(np.isnan(frames.ball_position[:, 0]).sum()), np.hypot(*frames.ball_velocity[:, :2].T)
    peak = f" Its top speed is {np.nanmax(speed):.2f} m/s." if np.isfinite(speed).any() else ""
    return f"{len(frames):,} frames over {frames.time[-1]:.2f} s, {lost:,} of them without the ball.{peak}"
