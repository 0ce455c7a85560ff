"""From keys, mouse and gamepads to people's hands, in the directions that the screen shows. No Qt here."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from fuzbai_app.controllers.bindings import KEY_SETS, SIDES, Bindings, Controller, InputDevice
from fuzbai_app.controllers.viewpoint import Viewpoint
from fuzbai_app.core.table.teams import Team
from fuzbai_app.play.seats.person.hand import Grip
from fuzbai_app.play.seats.person.seat import Input, Press

Limb = tuple[Team, int]  # one hand of one team's person
Stick = tuple[float, float]  # right, down
_KEY_DEVICES = {side: device for device, side in KEY_SETS.items()}
_NOTCH = 120
_CLICK = 0.2  # s; the right button passes if it is let go sooner, and is Stop for as long as it is down


@dataclass(frozen=True)
class PadState:
    sticks: tuple[Stick, Stick] = ((0.0, 0.0), (0.0, 0.0))
    triggers: tuple[bool, bool] = (False, False)
    buttons: frozenset[str] = frozenset()


class Router:
    """One person has all the devices. Of two, each has the one that they joined with.

    Failing that, red has the left keys, and blue the right keys and the mouse.
    """

    def __init__(self, bindings: Bindings, viewpoint: Viewpoint, send: Callable[[Team, Input], None]) -> None:
        self._bindings, self._viewpoint, self._send = bindings, viewpoint, send
        self._people: Sequence[Team] = ()
        self._two_handed = False
        self._keys: set[str] = set()
        self._pads: Mapping[int, PadState] = {}
        self._focused = True
        self._point: float | None = None
        self._wheel = 0
        self._left_down = False
        self._right_down_at: float | None = None
        self._grips: dict[Limb, Grip] = {}
        self._owners: dict[Controller, Team] = {}
        self._last_used: dict[Team, InputDevice] = {}

    def device_of(self, team: Team) -> InputDevice:
        """The one that this team's person last played with, or is likeliest to."""
        if team in self._last_used:
            return self._last_used[team]
        if any(self._pad(order, 1)[0] is team for order in range(len(self._pads))):
            return InputDevice.GAMEPAD
        return InputDevice.KEYS if team is self._people[0] else InputDevice.RIGHT_KEYS

    def seat(self, people: Sequence[Team], two_handed: bool, joined: Mapping[Team, Controller] | None = None) -> None:
        if people != self._people or len(people) > 1:
            self._last_used = {team: controller.device for team, controller in (joined or {}).items()}
        self._owners = {controller: team for team, controller in (joined or {}).items()}
        self._people, self._two_handed, self._grips = people, two_handed, {}
        self._point = None
        self._update()

    def release_all(self) -> None:
        self._keys.clear()
        self._point = self._right_down_at = None
        self._left_down = False
        self._update()

    def key(self, binding: str, down: bool) -> None:
        side, action = binding.split(".")
        (self._keys.add if down else self._keys.discard)(binding)
        pressed = down and bool(self._people)
        if pressed and action in ("up", "down", "left", "right") and self._keyboard(side) == self._mouse():
            self._point = None
        self._update()  # first, so that a kick knows that its key is still down
        if pressed:
            self._last_used[self._keyboard(side)[0]] = _KEY_DEVICES[side]
            self._press(self._keyboard(side), action)

    def point(self, y: float) -> None:
        self._point = y
        self._update()

    def button(self, right: bool, down: bool) -> None:
        """A mouse button."""
        now, since = time.perf_counter(), self._right_down_at
        if right:
            self._right_down_at = now if down else None
        else:
            self._left_down = down
        self._update()
        if self._people and down:
            self._last_used[self._mouse()[0]] = InputDevice.MOUSE
        if self._people and down and not right:
            self._press(self._mouse(), "kick")
        elif self._people and right and not down and since is not None and now - since < _CLICK:
            self._press(self._mouse(), "pass")

    def scroll(self, turned: int) -> None:
        self._wheel += turned
        if abs(self._wheel) >= _NOTCH and self._people:
            team, hand = self._mouse()
            self._send(team, Input(hand, Press.ROD_FORWARD if self._wheel > 0 else Press.ROD_BACK))
            self._wheel = 0

    def pads(self, states: Mapping[int, PadState], focused: bool) -> set[str]:
        """Take in the pads' states, which move rods only if the window is `focused`.

        Returns what concerns the game itself: `start`, `plugged`, `unplugged`.
        """
        if states == self._pads and focused == self._focused:
            return set()
        before, self._pads, self._focused = self._pads, states, focused
        news = {"unplugged"} if before.keys() - states.keys() else set()
        buttons = self._bindings.buttons()
        self._update()
        for order, (number, state) in enumerate(states.items()):
            if (old := before.get(number)) is None:
                news.add("plugged")
                continue
            pressed = [action for action, name in buttons.items() if name in state.buttons - old.buttons]
            news |= {"start"} & set(pressed)
            if self._people and focused:
                pulled = [now and not was for now, was in zip(state.triggers, old.triggers, strict=True)]
                self._press_pad(order, pressed, pulled)
        return news

    def _press_pad(self, order: int, pressed: list[str], pulled: list[bool]) -> None:
        if pressed or any(pulled):
            self._last_used[self._pad(order, 1)[0]] = InputDevice.GAMEPAD
        for action in pressed:
            if self._two_handed and action.startswith("rod_"):  # each bumper swaps its own hand's rod
                team, hand = self._pad(order, int(action == "rod_right"))
                self._send(team, Input(hand, Press.ROD_SWAP))
            else:
                self._press(self._pad(order, 1), action)
        for side in (0, 1):
            if pulled[side]:
                self._press(self._pad(order, side), "kick" if side or self._two_handed else "pass")

    def _limb(self, team: Team, side: int) -> Limb:
        """Of two hands, the left one holds the rod that is further left on the screen."""
        rear_is_left = sum(self._viewpoint.push(1, 0)) * team.forward > 0
        return team, int(self._two_handed and bool(side) == rear_is_left)

    def _keyboard(self, side: str) -> Limb:
        team = self._owners.get(Controller(_KEY_DEVICES[side]), self._people[-SIDES.index(side)])
        return self._limb(team, SIDES.index(side))

    def _mouse(self) -> Limb:
        return self._limb(self._owners.get(Controller(InputDevice.MOUSE), self._people[-1]), 1)

    def _pad(self, order: int, side: int) -> Limb:
        """A gamepad that is plugged in again has a new number, and serves whoever lost theirs."""
        without = [team for each, team in self._owners.items() if each.pad is not None and each.pad not in self._pads]
        usual = without[0] if without else self._people[-1 - order % len(self._people)]
        return self._limb(self._owners.get(Controller(InputDevice.GAMEPAD, list(self._pads)[order]), usual), side)

    def _press(self, limb: Limb, action: str) -> None:
        team, hand = limb
        if action in ("kick", "pass"):
            self._send(team, Input(hand, Press.KICK if action == "kick" else Press.PASS))
        elif action in ("rod_left", "rod_right"):
            x, _ = self._viewpoint.push(1, 0)
            rightward = x * team.forward >= 0  # seen end on, right is toward the attack
            forward = (action == "rod_right") == rightward
            self._send(team, Input(hand, Press.ROD_FORWARD if forward else Press.ROD_BACK))

    def _update(self) -> None:
        for limb in {self._limb(team, side) for team in self._people for side in (0, 1)}:
            if (grip := self._grip(limb)) != self._grips.get(limb, Grip()):
                self._grips[limb] = grip
                self._send(limb[0], Input(limb[1], grip))

    def _grip(self, limb: Limb) -> Grip:
        held = {key.split(".")[1] for key in self._keys if self._keyboard(key.split(".")[0]) == limb}
        push: Stick = ("right" in held) - ("left" in held), ("down" in held) - ("up" in held)
        analogue = False
        pads = list(self._pads.values()) if self._focused else []
        for order, pad in enumerate(pads):
            held |= self._held_on_pad(limb, order, pad)
            for side, stick in enumerate(pad.sticks):
                if self._pad(order, side) == limb and any(stick):
                    push, analogue = (push[0] or stick[0], push[1] or stick[1]), True
        x, y = self._viewpoint.push(*push)
        team, point = limb[0], None
        if limb == self._mouse() and analogue:
            self._point = None
        if limb == self._mouse() and self._point is not None:
            point = self._point if team is Team.RED else self._viewpoint.table.mirror.point(0.0, self._point)[1]
        stop = "stop" in held or (limb == self._mouse() and self._right_down_at is not None)
        wind = "kick" in held or (limb == self._mouse() and self._left_down)
        return Grip(y * team.forward, x * team.forward, "lift" in held, analogue, point, stop, wind)

    def _held_on_pad(self, limb: Limb, order: int, pad: PadState) -> set[str]:
        """The buttons are the right hand's, but Stop is for both."""
        down = {action for action, name in self._bindings.buttons().items() if name in pad.buttons}
        left, right = (self._pad(order, side) == limb for side in (0, 1))
        held = down if right else down & {"stop"} if left else set()
        if (right and pad.triggers[1]) or (left and self._two_handed and pad.triggers[0]):
            held.add("kick")
        return held
