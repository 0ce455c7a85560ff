"""The parameters that can be fitted, and how finely."""

from typing import NamedTuple

from fuzbai_app.calibration.noise import NOISE_KEYS
from fuzbai_app.runtime.errors import FuzbaiError
from fuzbai_app.table.params import Limits
from fuzbai_app.table.teams import Role


class Fittable(NamedTuple):
    step: float  # by which it is varied
    loosest: float  # the widest half-interval that still determines it, unless that is under 30% of its value
    least: float  # the narrowest that is claimed: the method's own error
    needs: str


_ROLLS = "free rolls at several speeds and in several directions"
_BOUNCES = "clean wall bounces"
_MOVES = "commanded rod moves: run the rod steps on the Live table screen"
_DRIVE_STEPS = dict(zip(Limits.model_fields, (0.01, 0.05, 1.0, 20.0), strict=True))

FITTABLE = {
    "floor.rolling_deceleration": Fittable(0.01, 0.06, 0.0003, _ROLLS),
    "floor.drag": Fittable(0.02, 0.15, 0.001, _ROLLS),
    "table.tilt_x": Fittable(0.001, 0.004, 2e-5, _ROLLS),
    "table.tilt_y": Fittable(0.001, 0.004, 2e-5, _ROLLS),
    "floor.friction": Fittable(0.015, 0.06, 0.003, "slides of the ball, after kicks or bounces"),
    "floor.restitution": Fittable(0.1, 0.15, 0.1, "fast bounces over the ramps"),
    "wall.restitution": Fittable(0.05, 0.1, 0.01, _BOUNCES),
    "wall.friction": Fittable(0.04, 0.08, 0.04, _BOUNCES),
    "figure.restitution": Fittable(0.06, 0.1, 0.02, "rolls against still figures, with the rods recorded"),
    "cameras.delay": Fittable(0.001, 0.005, 0.0004, _MOVES),
    **dict.fromkeys(NOISE_KEYS[:1], Fittable(0, 0, 0, "free rolls in clear view")),
    **dict.fromkeys(NOISE_KEYS[1:], Fittable(0, 0, 0, "frames from both cameras")),
    **{
        f"drives.{role.label}.{name}": Fittable(step, 0.0, step * (1.0 if "turn" in name else 0.35), _MOVES)
        for role in Role
        for name, step in _DRIVE_STEPS.items()
    },
}


def chosen_keys(text: str | None) -> list[str]:
    """From keys and groups with commas between them. None is all."""
    keys = []
    for name in text.lower().replace(" ", "").split(",") if text else ():
        if not (found := [key for key in FITTABLE if f"{key}.".startswith(f"{name}.")]):
            raise FuzbaiError(f"{name!r} can't be fitted. Choose from {', '.join(list(FITTABLE)[:14])} and drives.")
        keys += found
    return keys or list(FITTABLE)
