"""How a rod follows a ball that is in front of it. A goalkeeper faces few shots, but follows all the time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fuzbai_app.analysis.match import Analysis
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.rod import Rod
from fuzbai_app.core.table.teams import Role
from fuzbai_app.recording.log import Column

STRETCH = 15.0  # s
_STEP = 0.04  # s
_EARLIEST, _LATEST = 3, 15  # steps by which a rod may be ahead of the ball, or behind it
_FEWEST_STEPS = 75  # in which the ball is in front of the rod, for a stretch to count
_FOLLOWS = 0.2  # correlation, below which a rod isn't following at all
_FASTEST_FOLLOWED = 0.4  # m/s
_CALM, _CALM_STEPS = 0.15, 8  # m/s, under which the ball gives no cause to move, and for how long
_FEWEST_CALM = 10  # steps, to measure sliding without cause


@dataclass(frozen=True, slots=True)
class Stretch:
    start: float
    lag: float  # s behind the ball's moves across the table; NaN if it doesn't follow them
    lean: float  # m by which its nearest figure keeps to one side of the ball
    pace: float  # m/s in its quickest slides
    wander: float  # m/s at which it slides while the ball is all but still; NaN if it never was
    tilt: float  # rad by which its feet are mostly off upright; NaN if unknown


def _lag(ball: Floats, rod: Floats) -> float:
    """Returns the delay at which the two speeds agree best."""
    agreement = sliding_window_view(np.pad(rod, (_EARLIEST, _LATEST)), len(ball)) @ ball
    if not agreement.max() > _FOLLOWS * np.sqrt((ball @ ball) * (rod @ rod)):
        return np.nan
    return max(0, int(agreement.argmax()) - _EARLIEST) * _STEP


def _wander(ball: Floats, slide: Floats, facing: Column) -> float:
    stirred = sliding_window_view(np.pad(~facing | (ball > _CALM), (_CALM_STEPS, 0)), _CALM_STEPS + 1).any(axis=1)
    return float(np.abs(slide[~stirred]).mean()) if np.count_nonzero(~stirred) >= _FEWEST_CALM else np.nan


def stretches(analysis: Analysis, rod: Rod) -> Iterator[Stretch]:
    table, frames = analysis.log.table, analysis.log.frames
    # By the stretches that hold play, so that a pause costs nothing.
    for start in (np.unique(frames.time[analysis.seconds > 0] // STRETCH) * STRETCH).tolist():
        rows, times = frames.span(start, start + STRETCH), np.arange(start, start + STRETCH, _STEP)
        columns = *frames.ball_position[rows, :2].T, frames.rod_position[rows, rod.index], analysis.seconds[rows]
        x, y, position, playing = (np.interp(times, frames.time[rows], one, np.nan, np.nan) for one in columns)
        if rod.role is Role.GOALKEEPER:
            y = y.clip(table.middle - table.goal_width / 2, table.middle + table.goal_width / 2)
        facing = ((x - rod.x) * rod.team.forward > rod.reach) & (playing > 0) & np.isfinite(y + position)
        facing &= ~analysis.sight.hides(times)
        facing = facing[1:] & facing[:-1]
        if np.count_nonzero(facing) < _FEWEST_STEPS:
            continue
        ball, slide = (np.where(facing, np.diff(one) / _STEP, 0.0) for one in (y, position * rod.travel))
        figures = np.array([rod.figure_y(0.0, figure) for figure in range(rod.figures)])
        aside = (y - position * rod.travel)[1:][facing, None] - figures
        nearest = aside[np.arange(len(aside)), np.abs(aside).argmin(axis=1)]
        lag = _lag(*(speed.clip(-_FASTEST_FOLLOWED, _FASTEST_FOLLOWED) for speed in (ball, slide)))
        pace = np.sort(np.abs(slide[facing]))[-len(aside) // 20 :].mean()
        wander = _wander(np.hypot(np.diff(x) / _STEP, ball), slide, facing)
        leaning = np.abs(wrap_angle(frames.rod_angle[rows, rod.index]))
        tilts = np.interp(times, frames.time[rows], leaning)[1:][facing]
        tilt = float(np.median(tilts[np.isfinite(tilts)])) if np.isfinite(tilts).any() else np.nan
        yield Stretch(start, lag, abs(float(nearest.mean())), float(pace), wander, tilt)
