"""Which key and which gamepad button does what."""

from fuzbai_app.controllers.settings import Settings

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
