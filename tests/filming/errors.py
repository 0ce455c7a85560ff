"""How far an imported log is from a clip's truth. NaN where the import gave nothing."""

import numpy as np

from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.events import Call


def _rows(log, truth):
    return np.searchsorted(truth.frames.time, log.frames.time - 1e-3)


def ball_errors(log, truth):
    """In the frames that have the ball on the field."""
    true = truth.frames.ball_position[_rows(log, truth), :2]
    on_field = (true[:, 0] > 0) & (true[:, 0] < truth.table.length)
    return np.hypot(*(log.frames.ball_position[:, :2] - true)[on_field].T)


def slide_errors(log, truth):
    apart = log.frames.rod_position - truth.frames.rod_position[_rows(log, truth)]
    return np.abs(apart) * [rod.travel for rod in truth.table.rods]


def angle_errors(log, truth):
    return np.abs(wrap_angle(log.frames.rod_angle - truth.frames.rod_angle[_rows(log, truth)]))


def goals_called(log, truth):
    """The true goals that were called, for the right team and within a second."""
    called, true = ([event for event in one.events if event.call is Call.GOAL] for one in (log, truth))
    return sum(any(ours.team is goal.team and abs(ours.time - goal.time) < 1 for ours in called) for goal in true)
