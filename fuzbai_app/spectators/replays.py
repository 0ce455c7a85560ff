"""Cutting a goal's replay from a table's recent frames."""

import math
from collections.abc import Sequence
from itertools import pairwise, takewhile

from fuzbai_app.core.rules.goal import SETTLE
from fuzbai_app.core.table.events import Event
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team

_BEFORE_LINE, _AFTER_LINE = 1.2, 0.2  # s of play
_LATEST_CALL = 12.0  # s by which a live table's score may follow the ball
_NEAR_GOAL = 0.25  # of the field's length, within which a camera may lose a shot


def goal_clip(frames: Sequence[Frame], goal: Event, table: Table) -> list[Frame]:
    """Empty if the ball was never seen in it."""
    line, crossed = table.goal_line(Team(goal.team or 0)), goal.time - SETTLE
    recent = [frame for frame in frames if goal.time - _LATEST_CALL <= frame.time <= goal.time]
    for before, after in pairwise(recent):
        near = abs(before.ball_position[0] - line) < _NEAR_GOAL * table.length
        if near and _on_field(before, table) and not _on_field(after, table):
            crossed = after.time
    clip = [frame for frame in frames if crossed - _BEFORE_LINE <= frame.time <= crossed + _AFTER_LINE]
    if not any(_on_field(frame, table) for frame in clip):
        return []
    unserved = list(takewhile(lambda frame: math.isnan(frame.ball_position[0]), clip))
    return clip[len(unserved) :]


def _on_field(frame: Frame, table: Table) -> bool:
    return bool(0 <= frame.ball_position[0] <= table.length)
