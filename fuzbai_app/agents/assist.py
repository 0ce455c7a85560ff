"""How much a person is helped."""

from enum import StrEnum


class Assist(StrEnum):
    MUCH = "much"
    SOME = "some"
    LITTLE = "little"
    NONE = "none"


DEFAULT_ASSIST = Assist.SOME
