"""How much a person is helped."""

from enum import StrEnum
from typing import NamedTuple


class Assist(StrEnum):
    MUCH = "much"
    SOME = "some"
    LITTLE = "little"
    NONE = "none"


DEFAULT_ASSIST = Assist.SOME


class AssistSettings(NamedTuple):
    kick_snap: float  # m beside the ball, within which a kick lines itself up
    stop_snap: float  # the same for a stop
    early: float  # s by which a kick may be pressed too soon
    calm: int  # ticks since the last press, without which a kick is not well timed
    aims: bool  # whether a first-time kick goes for the goal
    receives: bool  # whether the next rod stops a pass
    recovery: int  # ticks for which a kick at nothing leaves the feet up
    holds: bool = True  # whether a stopped ball is kept by small touches


ASSIST_SETTINGS = {
    Assist.MUCH: AssistSettings(0.05, 0.08, 0.4, 0, True, True, 30),
    Assist.SOME: AssistSettings(0.035, 0.06, 0.22, 30, False, True, 55),
    Assist.LITTLE: AssistSettings(0.022, 0.035, 0.12, 30, False, True, 55),
    Assist.NONE: AssistSettings(0.0, 0.0, 0.0, 0, False, False, 55),
}
