"""A table that one camera of ours tracks, in the words of the real table and its two cameras."""

from dataclasses import dataclass, replace

import numpy as np

from fuzbai_app.core.table.frames import CLEAR_VIEW, Floats, Frame, Observation
from fuzbai_app.core.table.mirror import Mirror
from fuzbai_app.core.table.rod import OWN_INDICES
from fuzbai_app.network.wire import state
from fuzbai_app.network.wire.replies import Score

_UNSEEN_BALL = -0.001, -0.001, 0.0, 0.0, 0.0  # −1 mm on the wire, with size 0


@dataclass(frozen=True, slots=True)
class TrackedState:
    """Agents calculate with every number, so a rod that isn't seen repeats its last reading. `measured` tells which."""

    frame: Frame  # NaN for what this picture doesn't show
    latest: Frame  # with each rod's last reading
    table_seen: bool
    score: Score

    def without_picture(self) -> "TrackedState":
        return replace(self, frame=Frame.unknown(self.frame.time), table_seen=False)

    def mirrored(self, mirror: Mirror) -> "TrackedState":
        return TrackedState(mirror.frame(self.frame), mirror.frame(self.latest), self.table_seen, self.score[::-1])

    def camera_state(self) -> state.Json:
        """Returns the reply to `/Camera/State`."""
        return state.camera_state(self._seen(), self.score) | {"camDataOK": [self.table_seen] * 2} | self._extras()

    def full_state(self) -> state.Json:
        """Returns the reply to `/State`. The encoders are the camera's readings."""
        encoders = [(float(self.latest.rod_position[rod]), float(self.latest.rod_angle[rod])) for rod in OWN_INDICES]
        # Agents don't read a state without motorsReady. One that then sends a command is told that there are no motors.
        reply = state.full_state(self._seen(), encoders, motors_ready=self.table_seen)
        for camera in reply["camData"]:
            camera["dataValid"] = self.table_seen
        return reply | {"score": list(self.score)} | self._extras()

    def _seen(self) -> Observation:
        place, velocity = self.frame.ball_position[:2], np.nan_to_num(self.frame.ball_velocity[:2])
        ball = (*place, *velocity, CLEAR_VIEW) if np.isfinite(place).all() else _UNSEEN_BALL
        row = np.concatenate([ball, self.latest.rod_position, self.latest.rod_angle])
        return Observation(self.frame.time, np.array([row, row]))

    def _extras(self) -> state.Json:
        frame = self.frame
        measured = {
            "table": self.table_seen,
            "ball_velocity": bool(np.isfinite(frame.ball_velocity[:2]).all()),
            "rod_position": np.isfinite(frame.rod_position).tolist(),
            "rod_angle": np.isfinite(frame.rod_angle).tolist(),
        }
        return {"timestamp": frame.time, "measured": measured}


def with_last_rods(frame: Frame, before: Frame) -> Frame:
    """Returns the frame with the rods of `before` where it has no reading."""

    def filled(new: Floats, old: Floats) -> Floats:
        return np.where(np.isnan(new), old, new)

    position, angle = filled(frame.rod_position, before.rod_position), filled(frame.rod_angle, before.rod_angle)
    return replace(frame, rod_position=position, rod_angle=angle)
