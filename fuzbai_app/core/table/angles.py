"""Angles within one turn."""

import math
from typing import Any, TypeVar

from numpy.typing import NDArray

_Angle = TypeVar("_Angle", float, NDArray[Any])


def wrap_angle(angle: _Angle) -> _Angle:
    """From −π up to π, for a number or an array."""
    wrapped: _Angle = (angle + math.pi) % math.tau - math.pi
    return wrapped


def turn_between(start: float, end: float) -> float:
    """The shortest turn from one angle to another. Most need no wrapping, which is slow."""
    turn = end - start
    return turn if -math.pi <= turn < math.pi else wrap_angle(turn)
