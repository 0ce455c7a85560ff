"""What a player orders."""

from typing import NamedTuple


class Command(NamedTuple):
    """Targets for one drive, in its team's own view. The speeds scale the drive's limits, 0 to 1."""

    drive: int  # 1 to 4: goalkeeper, defence, midfield, attack
    position: float
    angle: float
    slide_speed: float = 1.0
    turn_speed: float = 1.0
