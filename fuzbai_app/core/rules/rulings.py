"""What the rules decide about a frame, as numbers that compiled code can hold."""

from enum import IntEnum
from typing import NamedTuple

NOBODY = -1  # for a team or a rod


class Decision(IntEnum):
    PLAY_ON = 0
    BOUNCED_OUT = 1  # of the goal, so play goes on
    # Each of the rest stops play.
    GOAL = 2
    OUT = 3
    DEAD_BALL = 4
    AT_REST = 5
    # Each of the rest is a foul.
    HELD_TOO_LONG = 6
    SPUN_BEFORE = 7
    SPUN_AFTER = 8


class Ruling(NamedTuple):
    decision: Decision
    team: int  # that scored, or fouled
    rod: int
    cancels_goal: bool


PLAY_ON = Ruling(Decision.PLAY_ON, NOBODY, NOBODY, False)


def stops_play(decision: int) -> bool:
    return decision >= Decision.GOAL


def is_foul(decision: int) -> bool:
    return decision >= Decision.HELD_TOO_LONG
