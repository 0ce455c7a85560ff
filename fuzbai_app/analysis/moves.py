"""Passes and turnovers: the ball going from one rod's play to another's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from fuzbai_app.analysis.shots import LEAST_SPEED, Shot
from fuzbai_app.analysis.touches import Touch
from fuzbai_app.core.table.rod import ROD_ROLES
from fuzbai_app.core.table.teams import Role

_REBOUND_SPEED = 0.5  # m/s; a ball that leaves a figure slower than this was stopped by it


@dataclass(frozen=True, slots=True)
class BallMove:
    start: Touch
    end: Touch

    @property
    def time(self) -> float:
        return self.start.time

    @property
    def is_pass(self) -> bool:
        return self.start.team is self.end.team


def played_touches(touches: Sequence[Touch]) -> list[Touch]:
    """A fast ball that merely bounces off a figure was never that rod's to pass or to lose, unless the rod keeps it."""
    return [
        touch
        for touch, following in zip_longest(touches, touches[1:])
        if not _is_rebound(touch) or (following and (following.rod, following.rally) == (touch.rod, touch.rally))
    ]


def _is_rebound(touch: Touch) -> bool:
    return not touch.struck and math.hypot(*touch.before) > LEAST_SPEED and touch.speed > _REBOUND_SPEED


def is_pass_attempt(touch: Touch) -> bool:
    """A pass attempt is a stroke forward that is no shot, by a rod with a team-mate ahead."""
    if touch.rod is None or touch.team is None or ROD_ROLES[touch.rod] is Role.ATTACK:
        return False
    return touch.struck and touch.after[0] * touch.team.forward > abs(touch.after[1]) / 2


def _is_sent(start: Touch, end: Touch) -> bool:
    """Returns whether a stroke took the ball there, and no ramp, wall or rival turned it back on the way."""
    way = end.x - start.x
    return start.struck and start.after[0] * way > 0 and end.before[0] * way > 0


def find_moves(touches: Sequence[Touch], shots: Sequence[Shot]) -> list[BallMove]:
    """A hard pass is fast enough to be taken for a shot, until a rod of its own team catches it."""
    stoppers = {shot.touch: shot.stopped_by for shot in shots}
    moves = (BallMove(a, b) for a, b in pairwise(played_touches(touches)) if a.rally == b.rally and a.rod != b.rod)
    moves = (one for one in moves if one.start not in stoppers or (one.is_pass and stoppers[one.start] == one.end.rod))
    return [move for move in moves if not move.is_pass or _is_sent(move.start, move.end)]
