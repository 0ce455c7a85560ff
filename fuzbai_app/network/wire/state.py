"""What the table tells an agent: millimetres, and angles at 64 units a turn."""

import math
from typing import Any

from fuzbai_app.core.rules.rule_sets import PlayMode
from fuzbai_app.core.table import rows as at
from fuzbai_app.core.table.frames import Observation

ANGLE_UNITS = 64 / math.tau
_MIN_SPEED = 1e-9  # m/s, sent in place of 0, since agents divide by the velocity
_OUT_OF_PLAY_SIZE = 35.0
_STATES = {PlayMode.WAITING: 0, PlayMode.SERVE: 1, PlayMode.PAUSED: 1, PlayMode.PLAYING: 2, PlayMode.FINISHED: 3}

Json = dict[str, Any]


def _cameras(seen: Observation) -> list[tuple[Json, list[float], list[float]]]:
    """Returns each camera's ball, rod positions and rod angles."""
    rows = seen.rows.tolist()
    no_ball = _OUT_OF_PLAY_SIZE if all(math.isnan(row[0]) for row in rows) else 0.0
    cameras = []
    for row in rows:
        x, y, vx, vy, size = (
            (-1.0, -1.0, 0, 0, no_ball)
            if math.isnan(row[0])
            else (row[0] * 1000, row[1] * 1000, *row[at.SEEN_BALL][2:])
        )
        ball = {"ball_x": x, "ball_y": y, "ball_vx": vx or _MIN_SPEED, "ball_vy": vy or _MIN_SPEED, "ball_size": size}
        cameras.append((ball, row[at.SEEN_ROD_POSITION], [angle * ANGLE_UNITS for angle in row[at.SEEN_ROD_ANGLE]]))
    return cameras


def camera_state(seen: Observation, score: tuple[int, int]) -> Json:
    """Returns the reply to `/Camera/State`, which is also what an agent file is handed."""
    data = [
        {"cameraID": number, **ball, "rod_position_calib": positions, "rod_angle": angles}
        for number, (ball, positions, angles) in enumerate(_cameras(seen))
    ]
    return {"camData": data, "camDataOK": [True, True], "score": list(score)}


def full_state(seen: Observation, encoders: list[tuple[float, float]], motors_ready: bool) -> Json:
    """Returns the reply to `/State`. `encoders` has the position and angle of each of the caller's drives."""
    data = [
        {"rods": [{"Item1": p, "Item2": a} for p, a in zip(positions, angles, strict=True)], **ball}
        for ball, positions, angles in _cameras(seen)
    ]
    drives = [
        {"translation": {"axisEncoderPosition": position}, "rotation": {"axisEncoderPosition": angle * ANGLE_UNITS}}
        for position, angle in encoders
    ]
    return {"motorsReady": motors_ready, "camData": data, "drivesStates": {"drives": drives}}


def competition_state(mode: PlayMode, left: float, opponent: str, score: tuple[int, int]) -> Json:
    """Returns the reply to `/Competition`."""
    return {
        "state": _STATES[mode],
        "time": math.ceil(left),
        "playerName": opponent,
        "scoreFuzbAI": score[0],
        "scorePlayer": score[1],
        "level": 100,
        "results": [],
    }
