"""Whether a placed track can be true, by the field and by what a ball can do.

Times are in s and increase. Places are (n, 2) in m from the field's corner, NaN where the ball is lost. Nothing here
knows where a track came from: an importer adds its own remedy to each warning.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.recording.log import Column

TOP_SPEED = 15.0  # m/s, well above a robot's kick
_SUDDEN = 6.0  # m/s, at which no ball leaves in one frame and is back in another
_NOISE = 0.04  # m that a tracker may be off by
_BRIEF = 0.25  # s, the longest that a stray lasts
_MOST_OFF_FIELD, _MOST_IN_WALLS = 0.05, 0.2  # shares of the frames, above which a track is refused
_MOST_STRAYS, _MOST_JUMPS = 0.25, 0.2  # likewise
_FASTEST_PLAY = 3.0  # m/s, far above the median speed of any game
_COVERED = 0.8  # share of the field's length and width that a game reaches
_WALL = 0.02  # m past a wall at which a lifted ball may still appear


class Cause(Enum):
    PLACEMENT = auto()  # the unit, the origin or the field's size
    TURNED = auto()  # x and y have changed places
    CLOCK = auto()
    TRACKING = auto()


@dataclass(frozen=True)
class TrackWarning:
    cause: Cause
    text: str
    fatal: bool = False  # the track cannot be true, as against being unlikely


@dataclass(frozen=True)
class TrackCheck:
    """Each mask has a value for every frame."""

    off_field: Column  # no ball can be there
    strays: Column  # the tracker was briefly on something else
    jumps: Column  # the ball cannot have come from where it was last seen, so no velocity spans this step
    warnings: list[TrackWarning]


def check_track(time: Floats, place: Floats, table: Table, unit_stated: bool = False) -> TrackCheck:
    off_field = _beyond(place, table).max(axis=1) > table.goal_depth + _WALL
    strays, jumps = np.zeros(len(time), bool), np.zeros(len(time), bool)
    warnings = _against_walls(place, table, off_field)
    seen = np.flatnonzero(np.isfinite(place).all(axis=1) & ~off_field)
    if len(seen) > 1 and not any(warning.fatal for warning in warnings):
        strays[seen] = _strays(time[seen], place[seen])
        if strays.sum() > max(5, _MOST_STRAYS * len(seen)):
            warnings.append(
                TrackWarning(Cause.TRACKING, "The track keeps leaping between places, as no ball can.", fatal=True)
            )
        seen = seen[~strays[seen]]
        jumps[seen[1:]] = _faster_than(TOP_SPEED, time[seen], place[seen])
        warnings += _against_motion(time[seen], place[seen], jumps[seen[1:]], table)
        warnings += _against_size(place[seen], table, unit_stated)
    return TrackCheck(off_field, strays, jumps, warnings)


def in_walls(place: Floats, table: Table) -> Column:
    """Marks the positions that are past a wall and in no goal."""
    along, across = _beyond(place, table).T
    before_goal = np.abs(place[:, 1] - table.width / 2) < table.goal_width / 2 + _NOISE
    return np.asarray((across > _WALL) | (along > np.where(before_goal, table.goal_depth + _WALL, _WALL)))


def fits(place: Floats, table: Table) -> bool:
    """Returns whether the track stays within the walls, but for a tracker's few slips."""
    seen = np.isfinite(place).all(axis=1).sum()
    return bool(in_walls(place, table).sum() <= max(0.02 * seen, min(1, seen // 20)))


def _beyond(place: Floats, table: Table) -> Floats:
    half = np.array([table.length, table.width]) / 2
    return np.asarray(np.abs(place - half) - half)


def _millimetres(length: float, width: float) -> str:
    return f"{length * 1000:.0f} × {width * 1000:.0f} mm"


def _against_walls(place: Floats, table: Table, off_field: Column) -> list[TrackWarning]:
    seen, walled = int(np.isfinite(place).all(axis=1).sum()), in_walls(place, table)
    fatal = bool(off_field.sum() > _MOST_OFF_FIELD * seen or walled.sum() > _MOST_IN_WALLS * seen)
    if not fatal and not (walled & ~off_field).any():
        return []
    low, high = np.nanmin(place, axis=0) * 1000, np.nanmax(place, axis=0) * 1000
    text = (
        f"In {walled.sum():,} of {seen:,} frames the ball is off the field of "
        f"{_millimetres(table.length, table.width)}: x runs from {low[0]:.0f} to {high[0]:.0f} mm, and y from "
        f"{low[1]:.0f} to {high[1]:.0f}."
    )
    if not fits(place, table) and in_walls(place[:, ::-1], table).sum() < walled.sum() / 3:
        return [TrackWarning(Cause.TURNED, f"{text} It fits better if y is what runs from goal to goal.", fatal)]
    return [TrackWarning(Cause.PLACEMENT, text, fatal)]


def _steps(place: Floats) -> Floats:
    return np.asarray(np.hypot(*np.diff(place, axis=0).T))


def _faster_than(speed: float, time: Floats, place: Floats) -> Column:
    return np.asarray(_steps(place) > speed * np.diff(time) + _NOISE)


def _strays(time: Floats, place: Floats) -> Column:
    """Marks the frames between a leap away and a leap back to about the same place."""
    strays = np.zeros(len(time), bool)
    for away, back in pairwise((np.flatnonzero(_faster_than(_SUDDEN, time, place)) + 1).tolist()):
        if time[back - 1] - time[away] <= _BRIEF and not strays[away - 1]:
            leap, progress = (np.hypot(*(place[row] - place[away - 1])) for row in (away, back))
            strays[away:back] = progress < leap / 2 and np.hypot(*(place[back - 1] - place[away])) < leap / 2
    return strays


def _against_motion(time: Floats, place: Floats, jumps: Column, table: Table) -> Iterator[TrackWarning]:
    if len(time) < 2:
        return
    speed, seconds = _steps(place) / np.diff(time), time[-1] - time[0]
    stride = min(5, len(time) - 1)  # over several frames, noise and uneven stamps count for little
    steady = np.hypot(*(place[stride:] - place[:-stride]).T) / (time[stride:] - time[:-stride])
    usual, fastest = np.median(steady), np.percentile(steady, 99)
    if usual > TOP_SPEED or jumps.sum() > max(3, _MOST_JUMPS * len(jumps)):
        text = f"The ball would keep moving at over {TOP_SPEED:g} m/s, up to {speed.max():.0f}, as no ball can."
        yield TrackWarning(Cause.CLOCK, text, fatal=True)
        return
    if jumps.any():
        times = "once" if jumps.sum() == 1 else f"{jumps.sum():,} times"
        text = (
            f"The track jumps as no ball can, {times}, at up to {speed[jumps].max():.0f} m/s, first at "
            f"{time[1:][jumps][0]:.2f} s."
        )
        yield TrackWarning(Cause.TRACKING, text)
    if usual > _FASTEST_PLAY and usual * seconds > 5:
        yield TrackWarning(Cause.CLOCK, f"The ball's median speed is {usual:.1f} m/s, far above that of any play.")
    crawl = table.length / (4 if seconds > 60 else 24)  # m/s
    if fastest < crawl and np.ptp(place, axis=0).max() > table.length / 4:
        yield TrackWarning(Cause.CLOCK, f"The ball crosses the field, yet hardly ever exceeds {fastest:.2g} m/s.")
    pause = int(np.diff(time).argmax())
    if (gap := time[pause + 1] - time[pause]) > max(30, seconds / 2):
        yield TrackWarning(Cause.CLOCK, f"There is no ball for {gap:,.0f} s, from {time[pause]:.2f} s on.")


def _against_size(place: Floats, table: Table, unit_stated: bool) -> Iterator[TrackWarning]:
    size, whole = np.array([table.length, table.width]), _millimetres(table.length, table.width)
    near = table.length / 30
    if (place.max(axis=0) < near / 2).all():
        yield TrackWarning(
            Cause.PLACEMENT, "The whole track lies in the field's corner, where no ball fits.", fatal=True
        )
        return
    span = np.ptp(np.percentile(place, [0.2, 99.8], axis=0), axis=0)
    travelled = _steps(place[::5]).sum()
    # A ball that goes to and fro meets the walls. One short roll says nothing, unless it starts from the origin.
    roams = travelled > 8 * span.max() and span.max() > near and (span < _COVERED * size).any()
    from_corner = (place.min(axis=0) < near).all() and (place.max(axis=0) < _COVERED * size).all()
    # In a stated unit, a small track is an experiment, such as rolling the ball at one foot again and again.
    if from_corner or (roams and not unit_stated):
        yield TrackWarning(Cause.PLACEMENT, f"The track covers only {_millimetres(*span)} of the field's {whole}.")
