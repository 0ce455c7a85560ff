"""Gamepads through SDL, which may come and go at any time."""

import math
from typing import Any

from fuzbai_app.controllers.bindings import PAD_BUTTONS
from fuzbai_app.controllers.router import PadState
from fuzbai_app.ui.devices.sdl import sdl2

DEAD_ZONE = 0.18  # share of an axis's travel, as are the next two
_TRIGGER_PULLED = 0.6
_DPAD_PUSH = 0.6
_BUTTONS = {name: sdl2.SDL_GameControllerGetButtonFromString(name.encode()) for name in PAD_BUTTONS}
_DPAD = tuple(sdl2.SDL_GameControllerGetButtonFromString(n) for n in (b"dpleft", b"dpright", b"dpup", b"dpdown"))


def _axis_value(pad: Any, axis: int) -> float:
    """Each axis has its own dead zone, so that a slide doesn't also turn the rod."""
    raw = sdl2.SDL_GameControllerGetAxis(pad, axis)
    return math.copysign(max(0.0, min(1.0, abs(raw) / 32767) - DEAD_ZONE) / (1 - DEAD_ZONE), raw)


class Gamepads:
    """Poll from the main thread."""

    def __init__(self) -> None:
        self._started = sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER) == 0
        self._open: dict[int, Any] = {}

    def names(self) -> list[str]:
        return [
            (sdl2.SDL_GameControllerName(pad) or b"Gamepad").decode(errors="replace") for pad in self._open.values()
        ]

    def poll(self) -> dict[int, PadState]:
        """The state of each pad that is plugged in, oldest first."""
        if not self._started:
            return {}
        sdl2.SDL_PumpEvents()
        sdl2.SDL_FlushEvents(sdl2.SDL_FIRSTEVENT, sdl2.SDL_LASTEVENT)
        for number, pad in list(self._open.items()):
            if not sdl2.SDL_GameControllerGetAttached(pad):
                sdl2.SDL_GameControllerClose(self._open.pop(number))
        for index in range(sdl2.SDL_NumJoysticks()):
            number = sdl2.SDL_JoystickGetDeviceInstanceID(index)
            is_new = number not in self._open and sdl2.SDL_IsGameController(index)
            if is_new and (pad := sdl2.SDL_GameControllerOpen(index)):
                self._open[number] = pad
        return {number: _read(pad) for number, pad in self._open.items()}

    def close(self) -> None:
        while self._open:
            sdl2.SDL_GameControllerClose(self._open.popitem()[1])
        if self._started:
            sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER)
            self._started = False


def _read(pad: Any) -> PadState:
    x0, y0, x1, y1, left_trigger, right_trigger = (_axis_value(pad, axis) for axis in range(6))
    left, right, up, down = (_DPAD_PUSH * sdl2.SDL_GameControllerGetButton(pad, button) for button in _DPAD)
    return PadState(
        ((x0 or right - left, y0 or down - up), (x1, y1)),
        (left_trigger > _TRIGGER_PULLED, right_trigger > _TRIGGER_PULLED),
        frozenset(name for name, button in _BUTTONS.items() if sdl2.SDL_GameControllerGetButton(pad, button)),
    )
