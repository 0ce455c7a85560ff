"""What gamepads mean in a menu."""

import time
from collections.abc import Mapping
from enum import Enum, auto

from fuzbai_app.controllers.router import PadState

_PUSHED = 0.5  # share of a stick's travel
FIRST_REPEAT, _NEXT_REPEAT = 0.45, 0.12  # s for which a direction is held before it counts again


class MenuKey(Enum):
    LEFT = auto()
    RIGHT = auto()
    UP = auto()
    DOWN = auto()
    CHOOSE = auto()
    BACK = auto()
    HOME = auto()


_BUTTONS = {"a": MenuKey.CHOOSE, "b": MenuKey.BACK, "back": MenuKey.HOME}  # whatever they are bound to in play


class MenuPad:
    def __init__(self) -> None:
        self._repeats_at: dict[tuple[int, MenuKey], float] = {}  # for each key that is held on each pad

    def keys(self, states: Mapping[int, PadState]) -> list[tuple[int, MenuKey]]:
        """The presses since the last call, each with its pad. A direction that is held repeats."""
        now, before = time.perf_counter(), self._repeats_at
        held = [(pad, key) for pad, state in states.items() for key in _held(state)]
        self._repeats_at = {each: before.get(each, now + FIRST_REPEAT) for each in held}
        repeated = [each for each in held if each[1] not in _BUTTONS.values() and now >= self._repeats_at[each]]
        self._repeats_at |= dict.fromkeys(repeated, now + _NEXT_REPEAT)
        return [each for each in held if each not in before or each in repeated]


def _held(state: PadState) -> list[MenuKey]:
    keys = [key for button, key in _BUTTONS.items() if button in state.buttons]
    right, down = state.sticks[0]
    if abs(right) >= max(_PUSHED, abs(down)):
        keys.append(MenuKey.RIGHT if right > 0 else MenuKey.LEFT)
    elif abs(down) >= _PUSHED:
        keys.append(MenuKey.DOWN if down > 0 else MenuKey.UP)
    return keys
