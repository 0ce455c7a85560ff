"""A model of how rods move after a kick, the same for every player. See docs/explanation/expected-goals.md."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.core.table.angles import wrap_angle
from fuzbai_app.core.table.frames import Floats, Frame
from fuzbai_app.core.table.rod import OWN_INDICES, RIVAL_INDICES, Rod
from fuzbai_app.core.table.table import Table
from fuzbai_app.core.table.teams import Role

MOTOR_REACTION, PERSON_REACTION = 0.06, 0.2  # s from a kick until the quickest defender answers it
LATER = 0.2  # s by which a defender may be slower than that
LAPSES = 0.15  # share of the tries in which no rod answers at all
MISJUDGED = 0.012  # m, the deviation of a defender's idea of the ball's line
MISJUDGED_AHEAD = 0.05  # and more, for each metre that the ball still has to come
# m, that of an unseen defender's place
UNSEEN = {Role.GOALKEEPER: 0.025, Role.DEFENCE: 0.05, Role.MIDFIELD: 0.035, Role.ATTACK: 0.035}
NEAR = 0.2  # m from the ball, within which an unseen rod is the one that the shooter looked past
GAPS, GAP = 0.15, 0.035  # share of the tries in which that rod is clear of the shot's line, and by how many m
GOING_ON = 0.16  # s of its present speed that a slide may still have before it; from none up to this
SWINGING_ON = 0.03  # likewise for a turn
LIFTED = 1.4  # rad


def positions_for(rod: Rod, y: Floats, position: Floats) -> Floats:
    """Works like `Rod.position_for`, for many tables at once."""
    wanted = (y[:, None] - rod.first - rod.spacing * np.arange(rod.figures)) / rod.travel
    held = wanted.clip(0, 1)
    cost = np.abs(held - position[:, None]) + 12.0 * np.abs(wanted - held)
    return np.asarray(held[np.arange(len(y)), cost.argmin(axis=1)])


def _line_at(table: Table, y: Floats, slope: Floats, way: Floats) -> Floats:
    """Returns the ball's y after `way` along the table, off a side wall too."""
    return np.asarray(table.width - np.abs(table.width - np.abs(y + slope * way)))


def _unseen_y(table: Table, rod: Rod, ball: Frame, errors: Floats, gaps: NDArray[np.bool_]) -> Floats:
    """A near rod faces the ball, unless the shooter saw a gap in it. The others cover the way to the goal's middle."""
    (x, y, _), (vx, vy, _) = ball.ball_position.T, ball.ball_velocity.T
    way = rod.x - x
    near = (way < NEAR) & (rod.role is not Role.GOALKEEPER)
    share = np.where(near, 0.0, way / (table.length - x)).clip(0, 1)
    place = y + (table.middle - y) * share + UNSEEN[rod.role] * errors
    line = _line_at(table, y, vy / np.maximum(vx, 0.1), way)
    aside = np.copysign(np.maximum(GAP, np.abs(place - line)), place - line)
    return np.asarray(np.where(near & gaps, line + aside, place))


def fill_unseen(
    table: Table, ball: Frame, positions: Floats, angles: Floats, errors: Floats, gaps: NDArray[np.bool_]
) -> None:
    """Unseen defenders stand upright, and the shooter's rods are out of the way."""
    for index, error in zip(RIVAL_INDICES, errors.T, strict=True):
        rod, unseen = table.rods[index], ~np.isfinite(positions[:, index])
        if unseen.any():
            guess = positions_for(rod, _unseen_y(table, rod, ball, error, gaps), np.full(len(error), 0.5))
            positions[unseen, index] = guess[unseen]
    positions[~np.isfinite(positions)] = 0.5
    usual = np.where(np.isin(np.arange(len(table.rods)), OWN_INDICES), LIFTED, 0.0)
    angles[:] = np.where(np.isfinite(angles), angles, usual)


@dataclass
class RodResponse:
    """Every rod's targets on every table, in the shooter's view."""

    table: Table
    positions: Floats
    angles: Floats
    reactions: Floats  # s; infinite for a rod that stands
    errors: Floats  # for each defending rod, in deviations

    def only(self, rows: NDArray[np.intp]) -> "RodResponse":
        return RodResponse(self.table, self.positions[rows], self.angles[rows], self.reactions[rows], self.errors[rows])

    def update(self, time: float, ball: Floats, velocity: Floats, present: Floats) -> NDArray[np.intp]:
        """Rods that have noticed the shot and still have it before them block it, or make way for it.

        Returns the tables on which a target may have changed.
        """
        table, (x, y), (vx, vy) = self.table, ball[:, :2].T, velocity[:, :2].T
        coming = np.flatnonzero(vx > 0.05)
        before = (time >= self.reactions[coming]) & (x[coming, None] < [rod.x for rod in table.rods])
        for index in np.flatnonzero(before.any(axis=0)):
            rod, rows = table.rods[index], coming[before[:, index]]
            angles = self.angles[rows, rod.index]
            if rod.index in OWN_INDICES:
                down = (np.abs(wrap_angle(angles)) < 1.0) & (x[rows] < rod.x - 2 * rod.reach)
                self.angles[rows, rod.index] = np.where(down, angles - wrap_angle(angles) + LIFTED, angles)
                continue
            way = np.maximum(0.0, rod.x - table.ball_radius - x[rows])
            line = _line_at(table, y[rows], vy[rows] / vx[rows], way)
            line += (MISJUDGED + MISJUDGED_AHEAD * way) * self.errors[rows, RIVAL_INDICES.index(rod.index)]
            self.positions[rows, rod.index] = positions_for(rod, line, present[rows, rod.index])
            raised = np.abs(wrap_angle(angles)) > 0.7
            self.angles[rows, rod.index] = np.where(raised, angles - wrap_angle(angles), angles)
        return np.asarray(coming[before.any(axis=1)])
