"""Tables, frames and scoreboards as the page's script reads them. Lengths are in mm."""

import math
from typing import Any

from fuzbai_app.core.rules.referee import Scoreboard
from fuzbai_app.core.table.frames import Frame
from fuzbai_app.core.table.rod import ROD_ROLES, ROD_TEAMS
from fuzbai_app.core.table.table import Table
from fuzbai_app.runtime.wording import counted

Json = dict[str, Any]
Row = list[int | None]
_COUNT_FROM = 8.0  # s of possession left; a ball that only passes by starts no countdown
_FIGURE = "shoulder_width", "shoulder_depth", "leg_width", "foot_bottom", "foot_width", "foot_depth", "head_top"


def _mm(metres: float) -> float:
    return round(metres * 1000, 1)


def geometry(table: Table) -> Json:
    sizes = {key: _mm(getattr(table, key)) for key in ("length", "width", "goal_width", "ball_radius", "rod_radius")}
    rods = [
        {"team": rod.team, "figures": rod.figures}
        | {key: _mm(getattr(rod, key)) for key in ("x", "first", "spacing", "travel")}
        for rod in table.rods
    ]
    return sizes | {"rods": rods, "figure": {key: _mm(getattr(table.figure, key)) for key in _FIGURE}}


def frame_row(seconds: float, frame: Frame) -> Row:
    """In thousandths: the time, the ball's x, y and z, the rods' positions and their angles. None is unknown."""
    values = [seconds, *frame.ball_position.tolist(), *frame.rod_position.tolist(), *frame.rod_angle.tolist()]
    return [round(value * 1000) if math.isfinite(value) else None for value in values]


def scoreboard(board: Scoreboard) -> Json:
    notes = [[counted(fouls, "foul")] if fouls else [] for fouls in board.fouls]
    if board.holder is not None and board.possession_left <= _COUNT_FROM:
        notes[ROD_TEAMS[board.holder]].append(
            f"{ROD_ROLES[board.holder].label} has {math.ceil(board.possession_left)} s"
        )
    return {
        "score": board.score,
        "clock": board.clock_text,
        "mode": board.mode,
        "state": board.under_clock,
        "notes": [" · ".join(parts) for parts in notes],
    }
