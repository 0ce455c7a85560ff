"""How to do each step of the lesson, in the words of the keys, mouse or gamepad that the player has."""

from enum import StrEnum

from fuzbai_app.controllers.bindings import PAD_BUTTONS, Bindings


class Device(StrEnum):
    KEYS = "keys"
    MOUSE = "mouse"
    GAMEPAD = "gamepad"


TITLES = {
    "slide": "Slide",
    "kick": "Kick",
    "block": "Block",
    "stop": "Stop and hold",
    "move": "Move the ball",
    "aim": "Aim",
    "power": "Power",
    "pass": "Pass",
    "shoot": "Shoot",
}
_HOW = {
    "slide": "You hold the rod marked in yellow. Slide it with {slide}.",
    "kick": "Press {kick}. A kick at nothing leaves your feet up for a moment, so wait for the ball.",
    "block": "Slide level with the ring using {slide}, and don't kick.",
    "stop": "Hold {stop} as the ball comes. Once it lies still, it is yours until you play it.",
    "move": "Hold {stop}, and keep it down while you slide with {slide}.",
    "aim": "Hold {stop} a moment to take the ball. Swing the marker into the goal with {slide}, then press {kick}.",
    "power": "Hold {stop} a moment to take the ball. Keep {kick} down to wind up, and let go to shoot.",
    "pass": "Hold {stop} a moment to take the ball. Then pass along the marker with {pass}.",
    "shoot": "Stop the ball with {stop}. Aim beside the goalkeeper with {slide}, and wind up with {kick}.",
}
_BUTTONS = ("kick", "pass", "stop")
_MOUSE = {"slide": "the mouse", "kick": "the left button", "pass": "a short right-click", "stop": "the right button"}


def how_to(step: str, device: Device, bindings: Bindings, end_on: bool = False) -> str:
    """Seen `end_on`, the rods lie across the screen."""
    if device is Device.MOUSE:
        words = _MOUSE
    elif device is Device.GAMEPAD:
        words = {action: PAD_BUTTONS[bindings.buttons()[action]] for action in _BUTTONS} | {"slide": "the stick"}
    else:
        slide = ("left", "right") if end_on else ("up", "down")
        words = {action: bindings.label(f"left.{action}") for action in _BUTTONS}
        words["slide"] = " and ".join(bindings.label(f"left.{way}") for way in slide)
    return _HOW[step].format_map(words)
