"""The parameters that can be fitted, and how finely."""

import math
from typing import NamedTuple

from fuzbai_app.calibration.segments.camera_faults import DROPPED, JITTER, OFFSET_X, OFFSET_Y
from fuzbai_app.calibration.segments.noise import NOISE_KEYS
from fuzbai_app.core.config.params import Limits
from fuzbai_app.core.table.teams import Role
from fuzbai_app.runtime.errors import FuzbaiError


class Fittable(NamedTuple):
    step: float  # by which it is varied
    widest: float  # the widest half-interval that still determines it, unless that is under 30% of its value
    least: float  # the narrowest that is claimed: the method's own error
    experiment: str  # that would settle it
    likely: tuple[float, float] = (-math.inf, math.inf)  # on any table; our own guess, made generous


_ROLLS = "Roll the ball 20 times for a second or more, at several speeds and in several directions."
_SLIDES = "Kick the ball hard 20 times along a free lane, so that it slides before it rolls."
_HOPS = "Shoot the ball over a side ramp 20 times, at 2 m/s or more. Without ramps it can't be measured."
_BOUNCES = "Roll the ball 20 times against a side wall, with the rods out of its way."
_GLANCES = "Roll the ball 20 times against a side wall at a slant, between 30 and 70 degrees from head-on."
_FEET = "With the rods recorded, kick a resting ball 20 times along a free lane, and roll it 20 times at a still foot."
_GRAZES = "With the rods recorded, roll the ball 20 times at a slant against the flat of a foot that stands still."
_MOVES = "Run the rod steps at a speed cap of 100%: on the Live table screen, or with fuzbai steps."
_CAMERAS = "Record the table itself, so that the log has both cameras' frames."
_STEADY = "Record a briskly rolling ball with every frame that the cameras give, each at its own time."
_DRIVE_STEPS = dict(zip(Limits.model_fields, (0.01, 0.05, 1.0, 20.0), strict=True))

FITTABLE = {
    "floor.rolling_deceleration": Fittable(0.01, 0.06, 0.0006, _ROLLS, (0.0, 0.5)),
    "floor.drag": Fittable(0.02, 0.15, 0.0025, _ROLLS, (0.0, 1.0)),
    "table.tilt_x": Fittable(0.001, 0.004, 2e-5, _ROLLS, (-0.02, 0.02)),
    "table.tilt_y": Fittable(0.001, 0.004, 2e-5, _ROLLS, (-0.02, 0.02)),
    "floor.friction": Fittable(0.02, 0.06, 0.006, _SLIDES, (0.06, 0.9)),
    "floor.restitution": Fittable(0.1, 0.15, 0.06, _HOPS),
    "wall.restitution": Fittable(0.04, 0.12, 0.005, _BOUNCES, (0.25, 0.97)),
    "wall.friction": Fittable(0.03, 0.08, 0.01, _GLANCES, (0.0, 1.0)),
    "figure.restitution": Fittable(0.05, 0.1, 0.025, _FEET, (0.05, 0.97)),
    "figure.friction": Fittable(0.05, 0.1, 0.05, _GRAZES),
    "cameras.delay": Fittable(0.001, 0.01, 0.0004, _MOVES, (0.0, 0.25)),
    JITTER: Fittable(0, 0.002, 0.0003, _STEADY),
    DROPPED: Fittable(0, 0.05, 0.002, _STEADY),
    **dict.fromkeys(
        (OFFSET_X, OFFSET_Y), Fittable(0, 0.002, 0.0001, f"{_CAMERAS} Let the ball roll where both see it.")
    ),
    **dict.fromkeys(NOISE_KEYS[:1], Fittable(0, 0, 0, _ROLLS)),
    **dict.fromkeys(NOISE_KEYS[1:], Fittable(0, 0, 0, _CAMERAS)),
    **{
        f"drives.{role.label}.{name}": Fittable(step, 0.0, step * (1.25 if "turn" in name else 0.35), _MOVES)
        for role in Role
        for name, step in _DRIVE_STEPS.items()
    },
}


def chosen_keys(text: str | None) -> list[str]:
    """Reads keys and groups with commas between them. None chooses all keys."""
    keys = []
    for name in text.lower().replace(" ", "").split(",") if text else ():
        if not (found := [key for key in FITTABLE if f"{key}.".startswith(f"{name}.")]):
            others = ", ".join(key for key in FITTABLE if not key.startswith("drives."))
            raise FuzbaiError(f"{name!r} can't be fitted. Choose from {others} and drives.")
        keys += found
    return keys or list(FITTABLE)
