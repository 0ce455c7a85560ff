"""Brings settings that an earlier release wrote up to date, once, when they are loaded."""

from contextlib import suppress

import pydantic

from fuzbai_app.controllers.bindings import DEFAULT_KEYS, PAD_BUTTONS, Bindings
from fuzbai_app.controllers.settings import Settings
from fuzbai_app.play.profiles.store import Profiles
from fuzbai_app.runtime.errors import FuzbaiError

_SPARE_KEYS = "ZVGRTYHUIOPL./;1234567890"
_ATTEMPTS = 10  # in each round of that release's drills
_BESTS = pydantic.TypeAdapter(dict[str, dict[str, int]])  # by name, then by drill and table


def migrate(settings: Settings, profiles: Profiles) -> None:
    _give_new_actions_spare_keys(settings)
    unknown = settings.model_extra or {}
    if "drill_bests" in unknown:
        with suppress(FuzbaiError, pydantic.ValidationError):  # they stay in the settings until they can be moved
            _move_drill_bests(_BESTS.validate_python(unknown["drill_bests"]), profiles)
            del unknown["drill_bests"]


def _give_new_actions_spare_keys(settings: Settings) -> None:
    """A person may have given away the key or button that a later action, such as Stop, has by default."""
    taken = {key for binding, (key, _) in settings.keys.items() if binding in DEFAULT_KEYS}
    spare = (key for key in _SPARE_KEYS if key not in taken)
    for binding, usual in DEFAULT_KEYS.items():
        if binding not in settings.keys and usual in taken:
            key = next(spare, usual)
            settings.keys[binding] = key, key
    buttons = Bindings(settings).buttons()
    if buttons.pop("stop") in buttons.values():
        settings.pad_buttons["stop"] = next(button for button in PAD_BUTTONS if button not in buttons.values())


def _move_drill_bests(bests: dict[str, dict[str, int]], profiles: Profiles) -> None:
    for name, scores in bests.items():
        for drill, score in scores.items():
            if (best := profiles.best(name, drill)) is None or score > best:
                profiles.add_round(name, drill, score, _ATTEMPTS)
