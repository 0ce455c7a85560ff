"""What is drawn over a video, in its own pixels."""

import math
from typing import NamedTuple

import numpy as np

from fuzbai_app.core.table.frames import Floats
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Team
from fuzbai_app.importing.video.geometry.camera import Camera, floor_corners
from fuzbai_app.present.scene import MARK, TEAM_COLOURS
from fuzbai_app.recording.log import MatchLog

_LINES = "#ffffff"
_REVIEWED = "#ffffff"  # the ball in Review, where yellow is the better play
_TRAIL = 0.6  # s
_CIRCLE = np.column_stack([np.cos(np.linspace(0, math.tau, 41)), np.sin(np.linspace(0, math.tau, 41))])
_CENTRE_CIRCLE = 0.13  # of the width


class Stroke(NamedTuple):
    points: Floats  # (n, 2); NaN lifts the pen
    colour: str
    width: float = 1.5  # on the screen


def table_strokes(camera: Camera) -> list[Stroke]:
    """The floor's edge and lines, the goals, and the rods at their height."""
    table = camera.table
    centre = np.array([table.length / 2, table.middle])
    lines = (
        floor_corners(table)[[0, 1, 2, 3, 0]],
        np.array([[centre[0], 0], [centre[0], table.width]]),
        centre + _CIRCLE * _CENTRE_CIRCLE * table.width,
    )
    strokes = [Stroke(camera.to_pixel(line), _LINES) for line in lines]
    for rod in table.rods:
        ends = camera.to_pixel([[rod.x, 0], [rod.x, table.width]], table.rod_height)
        strokes.append(Stroke(ends, TEAM_COLOURS[rod.team]))
    return strokes + goal_strokes(camera)


def goal_strokes(camera: Camera) -> list[Stroke]:
    """Each goal's mouth has the colour of the side that defends it."""
    table = camera.table
    posts = table.middle - table.goal_width / 2, table.middle + table.goal_width / 2
    mouths = ([(table.goal_line(team.opponent), y) for y in posts] for team in Team)
    return [Stroke(camera.to_pixel(mouth), colour, 5.0) for mouth, colour in zip(mouths, TEAM_COLOURS, strict=True)]


def tracked_strokes(log: MatchLog, frame: int) -> list[Stroke]:
    """The ball as a log has it in this frame of its video, with the way that it came."""
    if (video := log.video) is None or frame >= len(video.time):
        return []
    path = video.ball_pixel[video.index_at(video.time[frame] - _TRAIL) : frame + 1]
    return ball_strokes(path, video.ball_pixel[frame], video.corners[frame], log.table, _REVIEWED)


def ball_strokes(path: Floats, ball: Floats, corners: Floats, table: Table, colour: str = MARK) -> list[Stroke]:
    """A path, and a ring wide enough to leave the ball itself in sight."""
    long_side = float(np.linalg.norm(corners[[1, 2]] - corners[[0, 3]], axis=1).mean())
    radius = 1.7 * table.ball_radius * long_side / table.length
    return [Stroke(path, colour), Stroke(ball + _CIRCLE * radius, colour, 2.0)]
