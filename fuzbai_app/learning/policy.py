"""Observations and actions as flat arrays, the same in training and at the table. It needs neither extra."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.commands import Command
from fuzbai_app.core.table.frames import CLEAR_VIEW, Floats
from fuzbai_app.network.wire.commands import write_commands
from fuzbai_app.network.wire.replies import camera_rows
from fuzbai_app.runtime.errors import FuzbaiError

Vector = NDArray[np.float32]
ACTIONS = 16
READY = np.tile([0.0, 0.0, 1.0, 1.0], 4)  # the action while the ball is out of play: upright, in the middle
# For each camera: the ball's x, y, vx, vy and visibility, 8 rod positions and 8 angles.
HIGHEST = np.array(([2, 2, 30, 30, 2] + [2] * 8 + [math.pi] * 8) * 2, np.float32)


def observation_of(rows: Floats) -> Vector:
    """A ball that a camera doesn't see is all zeros, and angles are within half a turn."""
    rows = rows.copy()
    rows[~(rows[..., at.SEEN_BALL_SIZE] > 0), at.SEEN_BALL] = 0.0
    rows[..., at.SEEN_BALL_SIZE] /= CLEAR_VIEW
    rows[..., at.SEEN_ROD_ANGLE] = wrap_angle(rows[..., at.SEEN_ROD_ANGLE])
    rows[np.isnan(rows)] = 0.0
    return np.clip(rows.reshape(*rows.shape[:-2], -1).astype(np.float32), -HIGHEST, HIGHEST)


def commands_of(action: ArrayLike) -> list[Command]:
    """An action has four numbers from −1 to 1 for each drive: position, angle in turns, slide speed and turn speed."""
    values = np.asarray(action, float)
    if values.size != ACTIONS or not np.isfinite(values).all():
        raise FuzbaiError(f"An action is {ACTIONS} finite numbers: four for each drive.")
    return [
        Command(drive, (position + 1) / 2, angle * math.tau, (slide + 1) / 2, (turn + 1) / 2)
        for drive, (position, angle, slide, turn) in enumerate(values.clip(-1, 1).reshape(4, 4).tolist(), 1)
    ]


def targets_of(actions: ArrayLike, count: int) -> Floats:
    """Works like `commands_of` for that many actions, in the form that `BatchSimulator.command` takes."""
    values = np.asarray(actions, float)
    if values.shape != (count, ACTIONS) or not np.isfinite(values).all():
        raise FuzbaiError(f"Actions are {count} rows of {ACTIONS} finite numbers: four for each drive.")
    targets: Floats = values.clip(-1, 1).reshape(count, 4, 4) * (0.5, math.tau, 0.5, 0.5) + (0.5, 0.0, 0.5, 0.5)
    return targets


class PolicyAgent:
    """Name a subclass `PlayerAgent` in an agent file, and give it `policy`."""

    def policy(self, observation: Vector) -> ArrayLike:
        raise NotImplementedError

    def process_data(self, camera: dict[str, Any]) -> Any:
        return write_commands(commands_of(self.policy(observation_of(camera_rows(camera)))))["commands"]
