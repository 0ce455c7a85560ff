"""What the ball does at walls and on the floor, measured with no model, and the twin's curves for the same."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fuzbai_app.calibration.cases.ball_case import SLIP, BallCase
from fuzbai_app.calibration.cases.bullet_twin import BulletTwin
from fuzbai_app.calibration.cases.case import Case
from fuzbai_app.calibration.segments.bounces import Passage, WallSide, passage
from fuzbai_app.calibration.segments.rolls import Kind
from fuzbai_app.core.config.params import Params
from fuzbai_app.core.physics import runs
from fuzbai_app.core.table import ramps
from fuzbai_app.core.table.frames import TICK, Floats
from fuzbai_app.core.table.table import Table

_LEAST_ROLL = 0.4  # s, for its slowing to show
_LEAD = 0.04  # s on the flat floor
_USUAL_SPEED, _USUAL_ANGLE = 0.8, 20.0  # m/s and degrees, where nothing was recorded
_POINTS = 6  # on each of the twin's curves


class Behaviour(NamedTuple):
    """Each array has rows of x and y, for a plot."""

    speeds: Floats  # toward a wall and away from it, m/s
    angles: Floats  # from its normal, in and out, degrees
    slowing: Floats  # a roll's speed, and its deceleration in m/s²


def _rows(pairs: Sequence[tuple[float, float]]) -> Floats:
    return np.array(pairs, float).reshape(-1, 2)


def _slowing(case: BallCase) -> tuple[float, float]:
    time = case.time - case.time.mean()
    if case.measured:  # half the roll is then enough, and its first may hold the end of a slide
        later = time > 0
        acceleration, velocity = np.polyfit(time[later] - time[later].mean(), case.ball.velocity[later], 1)
    else:
        half, velocity, _ = np.polyfit(time, case.ball.place, 2)
        acceleration = 2 * half
    speed = float(np.hypot(*velocity))
    return speed, float(-acceleration @ velocity / (speed + 1e-9))


def recorded_behaviour(cases: Sequence[Case]) -> Behaviour:
    """Rolls that begin with a slide are left out."""
    balls = [case for case in cases if isinstance(case, BallCase)]
    passages = [case.bounce.passage for case in balls if case.bounce]
    rolls = [c for c in balls if c.segment.kind is Kind.ROLL and c.time[-1] > _LEAST_ROLL and not c.guess[SLIP].any()]
    speeds, angles = [through.speeds for through in passages], [through.angles for through in passages]
    return Behaviour(_rows(speeds), _rows(angles), _rows([_slowing(case) for case in rolls]))


def _bounce(twin: BulletTwin, params: Params, table: Table, toward: float, angle: float) -> Passage:
    """Rolls a ball against the middle of a side wall, and measures it as a recorded bounce is measured."""
    edge, along = ramps.EDGE_Y + ramps.LEAD if table.ramps else table.ball_radius, toward * np.tan(np.radians(angle))
    start, seconds = np.zeros(runs.START_SIZE), _LEAD + (edge - table.ball_radius) / toward
    start[[runs.X, runs.Y]] = max(0.2 * table.length, table.length / 2 - along * (seconds + 0.1)), edge + toward * _LEAD
    start[[runs.VX, runs.VY]] = along, -toward
    time = np.arange(0.0, 2 * seconds + 0.2, TICK)
    place = twin.run(params, table, start, time)[:, :2]
    moment = min(float(time[place[:, 1].argmin()]), float(time[-5]))
    return passage(WallSide.TOP, time, place, _LEAD - TICK, moment)


def twin_behaviour(twin: BulletTwin, params: Params, table: Table, recorded: Behaviour) -> Behaviour:
    """Covers the recorded range, varying the speed at the median angle and the angle at the median speed."""
    some = len(recorded.speeds) > 0
    speed, angle = (
        (np.median(recorded.speeds[:, 0]), np.median(recorded.angles[:, 0])) if some else (_USUAL_SPEED, _USUAL_ANGLE)
    )
    slowest = 0.5 if table.ramps else 0.15
    speed, angle = max(slowest, float(speed)), min(60.0, float(angle))
    speeds = np.linspace(slowest, recorded.speeds[:, 0].max(initial=1.0), _POINTS).tolist()
    angles = np.linspace(0.0, min(70.0, np.degrees(np.arctan(2.5 / speed))), _POINTS).tolist()
    rolling = np.array([0.0, recorded.slowing[:, 0].max(initial=0.5)])
    return Behaviour(
        _rows([_bounce(twin, params, table, toward, angle).speeds for toward in speeds]),
        _rows([_bounce(twin, params, table, speed, slant).angles for slant in angles]),
        np.column_stack([rolling, params.floor.rolling_deceleration + params.floor.drag * rolling]),
    )
