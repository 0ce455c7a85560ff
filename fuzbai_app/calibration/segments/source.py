"""What calibration keeps of one log, besides its segments."""

import json
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fuzbai_app.analysis.runs import true_runs
from fuzbai_app.calibration.segments.bounces import LeftOut, WallSide
from fuzbai_app.calibration.segments.camera_faults import FaultSamples
from fuzbai_app.calibration.segments.noise import Residuals
from fuzbai_app.calibration.segments.rolls import MOVING, BallSurvey
from fuzbai_app.core.table import ramps
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.recording.log import MatchLog

_ON_RAMP = 0.005  # m past a ramp's edge, from which the ball is surely on it
_ALONG = 0.05  # m that a run along a side wall covers at least
_SHARE_UNIT = 0.05  # m; a larger unit is no pixel, but a length or a share of the field
_NEAREST_PERCENTILE = 0.1  # % of the frames that may be strays nearer to a wall
_PUSH_WINDOW, _FEWEST_PUSH_FRAMES = 0.1, 5  # s and frames, over which an acceleration is measured
_OFF_THE_WALL = 0.003  # m, within which the wall itself may push the ball
_BREAKING_GAP = 3  # usual steps between two frames, above which a run is broken


@dataclass(frozen=True)
class Scale:
    """Says how an import placed its track in space and time."""

    rate_given: bool = False
    along: float = 0.0  # m in one unit of the file; 0 if the log doesn't say
    across: float = 0.0
    unit: str = "unit"

    @classmethod
    def of(cls, log: MatchLog) -> "Scale":
        if log.video is None:
            return cls(log.header.given_rate > 0, log.header.scale_x, log.header.scale_y)
        corners = np.nanmedian(log.video.corners, axis=0)
        sides = np.hypot(*(np.roll(corners, -1, axis=0) - corners).T)
        along, across = 2 * log.table.length / sides[::2].sum(), 2 * log.table.width / sides[1::2].sum()
        return cls(_has_rate(log.video.marks), float(along), float(across), "pixel")

    @property
    def stretch(self) -> float:
        """This is the ratio of one axis's scale to the other's. A video's slant is already allowed for."""
        known = self.unit == "unit" and 0 < min(self.along, self.across) <= max(self.along, self.across) < _SHARE_UNIT
        return max(self.along / self.across, self.across / self.along) if known else 1.0

    @property
    def is_length(self) -> bool:
        """This is true if the file's positions were in m, cm or mm, and not in pixels."""
        return self.unit == "unit" and self.along == self.across and self.along in (1.0, 0.01, 0.001)

    @property
    def text(self) -> str:
        return f"{self.along * 1000:.4g} × {self.across * 1000:.4g} mm a {self.unit}" if self.along > 0 else ""


def _has_rate(marks: str) -> bool:
    try:
        return bool(json.loads(marks)["fps"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return False


@dataclass(frozen=True)
class Source:
    name: str
    origin: str
    imported: bool
    table: Table
    seconds: float
    moving: float  # s in which the ball moves
    residuals: Residuals
    frame_rate: float  # the median, a second
    scale: Scale
    nearest: dict[WallSide, float]  # m that the ball's edge stayed from each wall
    pushes: Floats
    stays: Floats
    left_out: Counter[LeftOut]
    faults: FaultSamples
    has_rods: bool  # whether their positions and angles were recorded

    @property
    def rate_text(self) -> str:
        return f"{self.frame_rate:.3g} a second" + (", as given" if self.scale.rate_given else "")


def nearest_approaches(survey: BallSurvey) -> dict[WallSide, float]:
    table = survey.table
    return {
        wall: float(np.percentile(wall.distance(table, survey.ball.place), _NEAREST_PERCENTILE)) - table.ball_radius
        for wall in WallSide
    }


def pushes_from_sides(survey: BallSurvey) -> Floats:
    """Returns the ball's acceleration away from the wall in m/s², each time it moves where a side ramp would be."""
    table, ball = survey.table, survey.ball
    count = max(_FEWEST_PUSH_FRAMES, round(_PUSH_WINDOW / max(1e-3, survey.track.step)))
    side = np.minimum(ball.place[:, 1], table.width - ball.place[:, 1])
    there = (side < ramps.EDGE_Y) & (side > table.ball_radius + _OFF_THE_WALL) & survey.apart & (survey.speed > MOVING)
    if len(ball) <= count:
        return np.empty(0)
    firsts = np.flatnonzero(sliding_window_view(there, count).all(axis=1))
    firsts = firsts[np.diff(firsts // count, prepend=-1) > 0]
    rows = firsts[:, None] + np.arange(count)
    rows = rows[np.ptp(ball.time[rows], axis=1) < 2 * count * survey.track.step]
    time = ball.time[rows] - ball.time[rows].mean(axis=1, keepdims=True)
    return np.asarray(2 * np.einsum("nk,nk->n", np.linalg.pinv(time[..., None] ** [2, 1, 0])[:, 0], side[rows]))


def stays_by_sides(survey: BallSurvey) -> Floats:
    """Returns the seconds of each unbroken run along a side wall. A ramp would turn the ball away at once."""
    table, (x, y), time = survey.table, survey.ball.place.T, survey.ball.time
    there = (np.minimum(y, table.width - y) < ramps.EDGE_Y - _ON_RAMP) & survey.apart & (survey.speed > MOVING)
    found = true_runs(there, np.diff(time, prepend=-np.inf) > _BREAKING_GAP * survey.track.step)
    return np.array([time[b - 1] - time[a] for a, b in found if abs(x[b - 1] - x[a]) > _ALONG])
