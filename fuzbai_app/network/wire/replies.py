"""Reading what a real table answers, whatever its quirks. What is missing or senseless becomes NaN."""

import json
import math
from typing import Any, NamedTuple

import numpy as np

from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.network.wire.state import ANGLE_UNITS, Json
from fuzbai_app.runtime.errors import FuzbaiError

Score = tuple[int, int]
_MAX_MAGNITUDE = 1e5  # in any of the wire's units; a larger number is nonsense


class Reading(NamedTuple):
    rows: Floats  # as an observation's
    score: Score | None
    motors_ready: bool
    time: float = math.nan  # s, the frame's own. Only `fuzbai camera` gives it in a known unit
    table_seen: bool = False  # it says so, though it may show no rod


def _object(body: bytes) -> Json:
    if not body.strip():
        raise FuzbaiError("The table sent an empty reply.")
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        raise FuzbaiError("The reply is not JSON. Is this a table's address?") from None
    if not isinstance(reply, dict):
        raise FuzbaiError("The reply is not a table's state.")
    return reply


def _number(value: Any) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan
    return number if abs(number) < _MAX_MAGNITUDE else math.nan


def _padded(value: Any, length: int) -> list[Any]:
    return ((value if isinstance(value, list) else []) + [None] * length)[:length]


def _row(camera: Any, working: Any) -> list[float]:
    if not isinstance(camera, dict) or working is False or camera.get("dataValid") is False:
        camera = {}
    x, y, vx, vy, size = (_number(camera.get(f"ball_{part}")) for part in ("x", "y", "vx", "vy", "size"))
    # A ball in a goal's mouth has a negative x, but none has a negative y.
    seen = size > 0 and y >= 0 and x != -1 and math.isfinite(x)
    ball = [x / 1000, y / 1000, vx, vy, size] if seen else [math.nan] * 4 + [0.0]
    if "rods" in camera:
        rods = [rod if isinstance(rod, dict) else {} for rod in _padded(camera["rods"], 8)]
        positions, angles = ([rod.get(item) for rod in rods] for item in ("Item1", "Item2"))
    else:
        positions, angles = (_padded(camera.get(key), 8) for key in ("rod_position_calib", "rod_angle"))
    return ball + [_number(p) for p in positions] + [_number(a) / ANGLE_UNITS for a in angles]


def _score(values: list[Any]) -> Score | None:
    own, other = map(_number, values)
    return (int(own), int(other)) if own >= 0 and other >= 0 else None


def camera_rows(reply: Json) -> Floats:
    return np.array(list(map(_row, _padded(reply["camData"], 2), _padded(reply.get("camDataOK"), 2))))


def read_state(body: bytes) -> Reading:
    """Reads the reply to `/State` or to `/Camera/State`. Encoders are left unread, since their units vary."""
    reply = _object(body)
    if not isinstance(reply.get("camData"), list):
        raise FuzbaiError("The reply has no camData. Is this a table's team port?")
    score, ready = _score(_padded(reply.get("score"), 2)), reply.get("motorsReady", True) in (True, 1)
    if isinstance(measured := reply.get("measured"), dict):
        rows, time = _only_measured(camera_rows(reply), measured), _seconds(reply.get("timestamp"))
        return Reading(rows, score, ready, time, measured.get("table") is True)
    return Reading(camera_rows(reply), score, ready)


def _only_measured(rows: Floats, measured: Json) -> Floats:
    """`fuzbai camera` repeats a rod's last reading for the sake of agents, and marks it as not measured."""
    if measured.get("ball_velocity") is False:
        rows[:, at.SEEN_BALL_VELOCITY] = np.nan
    flags = _padded(measured.get("rod_position"), at.ROD_COUNT) + _padded(measured.get("rod_angle"), at.ROD_COUNT)
    rows[:, at.SEEN_RODS] = np.where([flag is False for flag in flags], np.nan, rows[:, at.SEEN_RODS])
    return rows


def _seconds(value: Any) -> float:
    return value if isinstance(value, float) and math.isfinite(value) else math.nan


def read_score(body: bytes) -> Score | None:
    """Reads the reply to `/Competition`."""
    reply = _object(body)
    return _score([reply.get("scoreFuzbAI"), reply.get("scorePlayer")])
