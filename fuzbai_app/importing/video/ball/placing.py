"""From where a ball shows to where it is. One that is higher or lower than on the floor shows elsewhere."""

import numpy as np

from fuzbai_app.core.rules.goal_inference import goal_depth, in_goal
from fuzbai_app.core.table.frames import Floats
from fuzbai_app.importing.video.geometry.camera import Camera

_DROPPED_AFTER = 0.1  # s in a goal, after which a ball has dropped below the floor


def at_height(camera: Camera, places: Floats, was: float, height: float) -> Floats:
    """Moves places along their lines of sight, from one height above the floor to another."""
    eye = camera.position
    return np.asarray(eye[:2] + (places - eye[:2]) * ((eye[2] - height) / (eye[2] - was)))


def _resting_place(camera: Camera, place: Floats) -> Floats:
    """Returns a candidate's place once a ramp's height is allowed for."""
    table, height = camera.table, camera.table.ball_radius
    for _ in range(3):
        x, y = place.tolist()
        resting = table.resting_height(min(max(x, 0.0), table.length), min(max(y, 0.0), table.width))
        if (resting := min(resting, 3 * table.ball_radius)) == height:
            break
        place, height = at_height(camera, place, height, resting), resting
    return place


class Placer:
    """Is given the ball's sightings in the order of their times."""

    def __init__(self) -> None:
        self._in_goal_since = np.inf

    def place(self, camera: Camera, place: Floats, time: float) -> Floats:
        """Returns NaN for a ball that lies in a goal, and only shows on this side of the line because it is lower."""
        table, (x, y) = camera.table, place.tolist()
        if in_goal(table, x, y):
            self._in_goal_since = min(self._in_goal_since, time)
        elif time - self._in_goal_since > _DROPPED_AFTER and goal_depth(table, x) > -table.ball_radius:
            return np.full(2, np.nan)
        else:
            self._in_goal_since = np.inf
        return _resting_place(camera, place)
