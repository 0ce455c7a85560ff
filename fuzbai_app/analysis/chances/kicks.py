"""A moment of a log, as the twin needs it to play a shot from there."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from fuzbai_app.core.config.params import Params, specs
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Floats, Frame
from fuzbai_app.core.table.teams import Team
from fuzbai_app.core.tracking.touches import MAX_FRAME_GAP
from fuzbai_app.recording.log import MatchLog, ParameterChange
from fuzbai_app.runtime.errors import FuzbaiError


@dataclass(frozen=True)
class ShotSetup:
    """It is in the shooter's own view, so the shooter is red and shoots toward +x. Unknown rod values are NaN."""

    params: Params
    against_person: bool
    frame: Frame  # with the ball just leaving the foot
    rolled: Floats  # the ball's velocity before the kick, whose spin it still has
    slide_speeds: Floats  # shares of travel a second
    turn_speeds: Floats
    scatter: float = 1.0  # times the usual
    standing: int = -1  # a rod that stays where it is

    def aimed(self, angle: float, speed: float) -> "ShotSetup":
        velocity = np.array([speed * math.cos(angle), speed * math.sin(angle), 0.0])
        return replace(self, frame=replace(self.frame, ball_velocity=velocity))


def is_person(log: MatchLog, team: Team) -> bool:
    """A video is taken to show people."""
    return log.header.is_person(team) or log.video is not None


@lru_cache(8)
def _params(text: str, changes: tuple[ParameterChange, ...], team: Team) -> Params:
    params = Params()
    with suppress(FuzbaiError):
        params = Params.from_toml(text)
        known = specs()
        params = params.changed(
            {c.key: bool(c.value) if known[c.key].is_switch else c.value for c in changes if c.key in known}
        )
    tilts = {key: params.get(key) * team.forward for key in ("table.tilt_x", "table.tilt_y")}
    return params.changed(tilts)


def kick_at(log: MatchLog, team: Team, first: int, last: int) -> ShotSetup:
    """Returns the kick that took the frames after `first` up to `last`. No later frame is read."""
    before, previous, frame = (log.table.view(team, log.frames[row]) for row in (first, max(0, last - 1), last))
    seconds = frame.time - previous.time
    # A video's rods jitter too much to tell their speed from two frames.
    rate = 1 / seconds if 0 < seconds <= MAX_FRAME_GAP and log.video is None else 0.0
    changes = tuple(change for change in log.changes if change.time <= frame.time)
    return ShotSetup(
        params=_params(log.header.params, changes, team),
        against_person=is_person(log, team.opponent),
        frame=frame,
        rolled=np.nan_to_num(before.ball_velocity[:2]),
        slide_speeds=np.nan_to_num((frame.rod_position - previous.rod_position) * rate),
        turn_speeds=np.nan_to_num(wrap_angle(frame.rod_angle - previous.rod_angle) * rate),
    )
