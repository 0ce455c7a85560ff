"""What an agent orders: positions from 0 to 1, and angles in turns."""

import math
import reprlib
from collections.abc import Iterable
from typing import TypeVar

import pydantic

from fuzbai_app.core.table.commands import Command
from fuzbai_app.network.wire.state import Json
from fuzbai_app.runtime.errors import FuzbaiError

_Model = TypeVar("_Model", bound=pydantic.BaseModel)


class DriveCommand(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(allow_inf_nan=False)

    driveID: int = pydantic.Field(ge=1, le=4, description="1 goalkeeper, 2 defence, 3 midfield, 4 attack")
    translationTargetPosition: float = pydantic.Field(description="0 to 1 of the rod's travel")
    translationVelocity: float = pydantic.Field(description="0 to 1 of the top speed")
    rotationTargetPosition: float = pydantic.Field(description="−1 to 1 turns; a kick goes toward negative")
    rotationVelocity: float = pydantic.Field(description="0 to 1 of the top speed")


class CommandList(pydantic.BaseModel):
    commands: list[DriveCommand] = pydantic.Field(fail_fast=True)


def checked_body(model: type[_Model], body: object) -> _Model:
    """Validates a body, which may be JSON bytes or Python's own values."""
    try:
        return model.model_validate_json(body) if isinstance(body, bytes) else model.model_validate(body)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "The body"
        if fault["type"] == "json_invalid":
            raise FuzbaiError(f"{fault['msg']}.") from None
        if fault["type"] == "missing":
            raise FuzbaiError(f"{where} is missing.") from None
        reason = "unknown drive; drives are 1 to 4" if where.endswith("driveID") else fault["msg"].lower()
        raise FuzbaiError(f"{where} is {reprlib.repr(fault['input'])}: {reason}.") from None


def _clamped(value: float, low: float = 0.0) -> float:
    return min(1.0, max(low, value))


def read_commands(body: object) -> list[Command]:
    """Values out of range are clamped. One bad command voids them all."""
    return [
        Command(
            c.driveID,
            _clamped(c.translationTargetPosition),
            _clamped(c.rotationTargetPosition, -1.0) * math.tau,
            _clamped(c.translationVelocity),
            _clamped(c.rotationVelocity),
        )
        for c in checked_body(CommandList, body).commands
    ]


def write_commands(commands: Iterable[Command]) -> Json:
    return {
        "commands": [
            {
                "driveID": int(c.drive),
                "translationTargetPosition": _clamped(c.position),
                "translationVelocity": _clamped(c.slide_speed),
                "rotationTargetPosition": _clamped(c.angle / math.tau, -1.0),
                "rotationVelocity": _clamped(c.turn_speed),
            }
            for c in commands
        ]
    }
