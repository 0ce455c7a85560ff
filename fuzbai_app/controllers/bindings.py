"""Which key and which gamepad button does what."""

from enum import StrEnum
from typing import NamedTuple

from fuzbai_app.controllers.settings import Settings


class InputDevice(StrEnum):
    KEYS = "left keys"
    RIGHT_KEYS = "right keys"
    MOUSE = "mouse"
    GAMEPAD = "gamepad"


class Controller(NamedTuple):
    """What one person plays with."""

    device: InputDevice
    pad: int | None = None  # which gamepad


# Directions are those on the screen. Along the rods they slide, and across them they turn.
ACTIONS = {
    "up": "Slide up",
    "down": "Slide down",
    "left": "Turn feet left",
    "right": "Turn feet right",
    "kick": "Kick",
    "pass": "Soft pass",
    "stop": "Stop the ball",
    "lift": "Lift",
    "rod_left": "Rod to the left",
    "rod_right": "Rod to the right",
}
SHARED = {"start": "Start or resume", "pause": "Pause"}
SIDES = ("left", "right")  # of the keyboard
KEY_SETS = {InputDevice.KEYS: "left", InputDevice.RIGHT_KEYS: "right"}
_PAIRS = {"slide": ("up", "down"), "turn": ("left", "right"), "rod": ("rod_left", "rod_right")}
_MOUSE = {"slide": "Point", "kick": "Click", "pass": "Right-click", "stop": "Right button", "rod": "Wheel"}

DEFAULT_KEYS = {
    f"{side}.{action}": key
    for side, keys in zip(
        SIDES,
        (
            ("W", "S", "A", "D", "Space", "C", "X", "F", "Q", "E"),
            ("Up", "Down", "Left", "Right", "M", "N", ",", "B", "J", "K"),
        ),
        strict=True,
    )
    for action, key in zip(ACTIONS, keys, strict=True)
} | {"start": "Enter", "pause": "Esc"}

# By SDL's names, which follow an Xbox pad.
PAD_BUTTONS = {
    "a": "A",
    "b": "B",
    "x": "X",
    "y": "Y",
    "leftshoulder": "Left bumper",
    "rightshoulder": "Right bumper",
    "leftstick": "Left stick press",
    "rightstick": "Right stick press",
    "back": "Back",
    "start": "Start",
}
_BUTTONS = {
    "kick": "a",
    "pass": "b",
    "stop": "y",
    "lift": "x",
    "rod_left": "leftshoulder",
    "rod_right": "rightshoulder",
    "start": "start",
}


class Bindings:
    """Giving a key or button to one action hands that action's old one to whichever had it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def key(self, binding: str) -> tuple[str, str]:
        """The physical key and its label."""
        return self._settings.keys.get(binding) or (DEFAULT_KEYS[binding], DEFAULT_KEYS[binding])

    def label(self, binding: str) -> str:
        return self.key(binding)[1]

    def caps(self, action: str, device: InputDevice, end_on: bool = False) -> list[str]:
        """What to press for an action, or for `slide`, `turn` or `rod`. Seen `end_on`, rods lie across the screen."""
        if device is InputDevice.MOUSE:
            return [_MOUSE[action]] if action in _MOUSE else []
        if end_on:
            action = {"slide": "turn", "turn": "slide"}.get(action, action)
        actions = _PAIRS.get(action, (action,))
        if device is not InputDevice.GAMEPAD:
            return [self.label(f"{KEY_SETS[device]}.{each}") for each in actions]
        buttons = self.buttons()
        if actions[0] not in buttons:
            return ["Stick ↕" if action == "slide" else "Stick ↔"]
        return [PAD_BUTTONS[buttons[each]] for each in actions]

    def binding_of(self, key: str) -> str | None:
        return next((binding for binding in DEFAULT_KEYS if self.key(binding)[0] == key), None)

    def bind(self, binding: str, key: str, label: str) -> None:
        if other := self.binding_of(key):
            self._settings.keys[other] = self.key(binding)
        self._settings.keys[binding] = key, label

    def buttons(self) -> dict[str, str]:
        chosen = self._settings.pad_buttons
        return {
            action: chosen[action] if chosen.get(action) in PAD_BUTTONS else usual for action, usual in _BUTTONS.items()
        }

    def bind_button(self, action: str, button: str) -> None:
        buttons = self.buttons()
        swapped = {other: buttons[action] for other, held in buttons.items() if held == button}
        self._settings.pad_buttons = buttons | swapped | {action: button}

    def reset(self) -> None:
        self._settings.keys, self._settings.pad_buttons = {}, {}
